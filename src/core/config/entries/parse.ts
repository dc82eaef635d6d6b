import { editFix, problemOf, quoted, type Problem } from '../../lint/problem';
import { renameKey } from '../jsonc/node-edits';
import { childOf, nodeAt, propertyOf, type JsonNode, type ObjectNode, type Property } from '../jsonc/nodes';
import { checkStrictJson, describeFault } from '../jsonc/syntax';
import { positionOf, type Span } from '../jsonc/text';
import { readTree, SyntaxFault } from '../jsonc/tree';
import { maxBytesOf } from '../limits';
import type { Entry, FieldPath } from './entry';
import { isFileSandbox, readFileSandbox } from './file-sandbox';
import { serverNameFault } from './names';
import { ParseContext } from './parse-context';
import { readEntry } from './read-entry';
import { checkNestedWrapper, checkRoot } from './read-root';
import type { ParsedSandbox } from './read-sandbox';
import { writtenSandboxOf } from './read-sandbox-lists';
import { findServerMap, focusOf, isServer, type SourceForm } from './server-map';

export interface ConfigDocument {
  text: string;
  /** The text has a syntax error or passes a limit, so it gives no entries. */
  broken: boolean;
  /** Why it is broken, with the line and column. */
  fault?: string;
  entries: ParsedEntry[];
  problems: Problem[];
  /** The key that holds the servers. A flat map has none. */
  wrapperSpan?: Span;
  /** The `sandbox` at the root, whose lists are part of each entry that turns the sandbox on. */
  sandbox?: ParsedSandbox;
}

export interface ParsedEntry {
  name: string;
  /** With its quotes. */
  nameSpan: Span;
  /** From the name to the end of the value. */
  span: Span;
  entry: Entry | undefined;
  /** Like `entry`, but also set when only the name is invalid, so that all problems can be shown at once. */
  content: Entry | undefined;
  /** Why it cannot load, exactly when `entry` is undefined. */
  fault?: string;
  /** The entry's own `description`, which no client acts on. */
  description?: string;
  /** The fields as written, by their portable names. */
  fields: ReadonlyMap<string, Property>;
  /** What the entry itself says of its sandbox. */
  sandbox?: ParsedSandbox;
}

/** Reads the servers of a text. It never throws; limits.ts bounds the size and the nesting. */
export function parseConfig(text: string, source: SourceForm): ConfigDocument {
  const isOwnFile = source.format === 'mcp-json';
  const tree = readTree(text, focusOf(source), maxBytesOf(source.format));
  if (tree instanceof SyntaxFault) {
    const finding = describeFault(text, tree);
    const fault = `Syntax error at ${positionOf(text, finding.at.offset)}. ${finding.message}`;
    // In the other formats the editor's own JSON checks show syntax errors.
    const problems = isOwnFile || finding.code === 'file.limit' ? [problemOf(finding)] : [];
    return { text, broken: true, fault, entries: [], problems };
  }

  const problems: Problem[] = [];
  const contextFor = (server?: string): ParseContext =>
    new ParseContext(text, source.format, (finding) => problems.push(problemOf(finding, server)));
  const context = contextFor();
  const map = findServerMap(tree.root, source);
  if (isOwnFile) checkStrictJson(text, tree, (finding) => context.report(finding));
  if (isOwnFile && tree.root) checkRoot(tree.root, map, context);

  const entries: ParsedEntry[] = [];
  const wrapper = propertyOf(nodeAt(tree.root, map.path.slice(0, -1)), map.path.at(-1) ?? '');
  if (map.node?.type === 'object') {
    for (const property of context.propertiesOf(map.node)) {
      if (!isServer(property, map.path.length === 0)) continue;
      if (isOwnFile && isFileSandbox(property, map.path.length === 0)) continue;
      if (checkNestedWrapper(map.node, property, map, context)) continue;
      entries.push(parseEntry(property, map.node, contextFor(property.key.value)));
    }
  } else if (map.node && wrapper)
    context.wrongType(quoted(wrapper.key.value), map.node, 'an object that holds the servers by name');

  const rootContext = contextFor();
  const isOn = entries.some(({ sandbox }) => sandbox?.isOn);
  const sandbox = isOwnFile ? readFileSandbox(tree.root, map.node, isOn, rootContext) : undefined;
  for (const parsed of entries) applySandbox(parsed, sandbox, rootContext.fault);
  return { text, broken: false, entries, problems, wrapperSpan: wrapper && bare(wrapper.key), sandbox };
}

function applySandbox(parsed: ParsedEntry, ofFile: ParsedSandbox | undefined, fileFault?: string): void {
  const { content, sandbox: own } = parsed;
  if (!own || content?.type !== 'stdio') return;
  if (own.isOn && fileFault !== undefined) {
    parsed.entry = parsed.content = undefined;
    parsed.fault ??= `The file's "sandbox" cannot be read. ${fileFault}`;
    return;
  }
  const sandbox = writtenSandboxOf(own.isOn && ofFile ? [...ofFile.items, ...own.items] : own.items);
  if (own.isOn) content.sandboxEnabled = true;
  if (sandbox) content.sandbox = sandbox;
}

function parseEntry(property: Property, map: ObjectNode, context: ParseContext): ParsedEntry {
  const { key, value } = property;
  if (value.type !== 'object')
    context.wrongType(quoted(key.value), value, 'an object with "command" or "url"');
  const read = value.type === 'object' ? readEntry(value, key, context) : undefined;
  const content = context.fault === undefined ? read?.entry : undefined;
  const nameFault = serverNameFault(key.value);
  if (nameFault !== undefined) {
    const meant = key.value.replace(/_{2,}/g, '_');
    context.fail('name.invalid', key, `${nameFault} Rename it.`, () =>
      propertyOf(map, meant) ? [] : [editFix(`Rename to ${quoted(meant)}`, [renameKey(property, meant)])],
    );
  }
  const description = childOf(value, 'description');
  return {
    name: key.value,
    description: description?.type === 'string' ? description.value : undefined,
    nameSpan: bare(key),
    span: bare(property),
    entry: nameFault === undefined ? content : undefined,
    content,
    fault: context.fault,
    fields: read?.fields ?? new Map<string, Property>(),
    sandbox: read?.sandbox,
  };
}

function bare({ offset, length }: Span): Span {
  return { offset, length };
}

/**
 * The span of a field's value, however its key is spelt. Falls back to the enclosing value, then to the server's
 * name.
 */
export function spanOf(parsed: ParsedEntry, path: FieldPath): Span {
  const [field, ...steps] = path;
  let node: JsonNode | undefined = parsed.fields.get(String(field))?.value;
  const [index] = steps;
  if (
    field === 'args' &&
    typeof index === 'number' &&
    parsed.entry?.type === 'stdio' &&
    node?.type !== 'string'
  ) {
    // The arguments that were written in "command" come first.
    const own = index - parsed.entry.args.length + (node?.type === 'array' ? node.members.length : 0);
    if (own < 0) return spanOf(parsed, ['command']);
    steps[0] = own;
  }
  for (const step of steps) node = childOf(node, step) ?? node;
  return node ? bare(node) : parsed.nameSpan;
}
