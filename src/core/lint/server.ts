import type { Entry } from '../config/entries/entry';
import type { ParsedEntry } from '../config/entries/parse';
import {
  allVariables,
  lookUpVariable,
  expandVariables,
  type VariableScope,
  type VariableReference,
  type VariableValue,
} from '../config/entries/variables';
import { replaceInString } from '../config/jsonc/node-edits';
import { spanWithin, type StringNode } from '../config/jsonc/nodes';
import type { Span } from '../config/jsonc/text';
import { scopeOfEntry } from '../config/variable-scope';
import type { LintedFile } from './context';
import { editFix, type Finding, type Fix } from './problem';

/** A string of an entry in which variables expand. */
export interface Value {
  field: string;
  /** For a value in `env` or `headers`, its key. */
  label: string | undefined;
  /** The node of that key. */
  key: StringNode | undefined;
  /** For an item of `args`, the item before it. */
  previous: string | undefined;
  node: StringNode;
  text: string;
  /** Each is followed by those in its default. */
  variables: readonly VariableReference[];
  /** Set once a lint rule has reported why this value will not work, so that later rules skip the consequences. */
  explained: boolean;
}

const textFields = new Set(['command', 'args', 'env', 'cwd', 'envFile', 'url', 'headers']);

function valuesOf({ fields }: ParsedEntry): Value[] {
  const values: Value[] = [];
  const add = (field: string, node: StringNode, key?: StringNode, previous?: string): void => {
    const text = node.value;
    values.push({
      field,
      label: key?.value,
      key,
      previous,
      node,
      text,
      variables: allVariables(text),
      explained: false,
    });
  };
  for (const [field, { value: holder }] of fields) {
    if (!textFields.has(field)) continue;
    if (holder.type === 'string') add(field, holder);
    else if (holder.type === 'object') {
      for (const { key, value } of holder.members) if (value.type === 'string') add(field, value, key);
    } else if (holder.type === 'array') {
      let previous: string | undefined;
      for (const item of holder.members) {
        if (item.type === 'string') add(field, item, undefined, previous);
        previous = item.type === 'string' ? item.value : undefined;
      }
    }
  }
  return values;
}

/** One server as the rules see it. It has values even when its entry cannot load. */
export class LintedServer {
  readonly name: string;
  readonly entry: Entry | undefined;
  readonly values: readonly Value[];
  private knownScope: VariableScope | undefined;

  constructor(
    readonly parsed: ParsedEntry,
    readonly file: LintedFile,
  ) {
    this.name = parsed.name;
    this.entry = parsed.content;
    this.values = valuesOf(parsed);
  }

  /** Whether the server can be started or called. If not, missing commands, paths and variables do not matter. */
  get active(): boolean {
    const { entry } = this;
    return entry !== undefined && !entry.disabled && (entry.type === 'stdio' || entry.url !== '');
  }

  report(finding: Finding): void {
    this.file.report(finding, this.name);
  }

  spanIn({ node }: Value, index: number, length: number): Span {
    return spanWithin(this.file.document.text, node, index, length);
  }

  get scope(): VariableScope {
    const { context } = this.file;
    return (this.knownScope ??= scopeOfEntry(
      this.entry && (context.withRepositoryEnv?.(this.entry) ?? this.entry),
      context.places,
      context.env,
    ));
  }

  lookUp(variable: VariableReference): VariableValue | undefined {
    return lookUpVariable(variable, this.scope);
  }

  isStored(variable: string): boolean {
    return this.file.context.isStored(this.name, variable);
  }

  /** The text with its variables expanded. Undefined if a variable is unset, or has a value in secret storage. */
  expand(text: string): string | undefined {
    if (!text.includes('${')) return text;
    if (allVariables(text).some(({ name }) => this.isStored(name))) return undefined;
    const expanded = expandVariables(text, this.scope);
    return expanded.includes('${') ? undefined : expanded;
  }
}

/** The fix that replaces a part of a string. */
export function rewrite(span: Span, content: string): Fix {
  return editFix(`Change to ${content}`, [replaceInString(span, content)]);
}
