import { basename, sep } from 'node:path';

/** One `${…}` in a text. */
export interface VariableReference {
  /** As written, with its braces. */
  text: string;
  /** Where `text` starts. */
  index: number;
  /**
   * `plain` is `${X}` and `${X:-default}`, the only form that Claude Code expands. `env` is `${env:X}`,
   * `input` is `${input:x}` or a plugin's `${user_config.x}`, and `editor` is `${workspaceFolder}` and the like.
   */
  form: 'plain' | 'env' | 'input' | 'editor';
  name: string;
  fallback?: string;
  /** How many defaults it stands in. */
  depth?: number;
}

/** The places that variables can name. */
export interface Places {
  /** The workspace folder that the entry belongs to. */
  folder: string;
  home: string;
  /** The folder of the file that holds the entry, which is the root of a plugin. */
  fileFolder: string;
}

export type Environment = Readonly<Record<string, string | undefined>>;

/** Where variables get their values, in the order in which those count. */
export interface VariableScope {
  stored?: ReadonlyMap<string, string>;
  places: Places;
  env: Environment;
  envFile?: Environment;
  remote: boolean;
}

/** How many defaults may stand inside each other. */
export const maxVariableDepth = 32;

/** A reference up to its end, or up to its default. */
const opening = /\$\{(?:(env:|input:|user_config\.)([^{}]+?)|([A-Za-z_]\w*|\/))(\}|:-)/g;

const editorVariables = new Map<string, (places: Places) => string>([
  ['workspaceFolder', (places) => places.folder],
  ['workspaceRoot', (places) => places.folder],
  ['workspaceFolderBasename', (places) => basename(places.folder)],
  ['userHome', (places) => places.home],
  ['pathSeparator', () => sep],
  ['/', () => sep],
]);

/** Claude Code never expands these for a remote server, so that a project's file cannot leak them. */
const guardedCredentials = new Set([
  'ANTHROPIC_API_KEY',
  'ANTHROPIC_AUTH_TOKEN',
  'AWS_BEARER_TOKEN_BEDROCK',
  'NPM_TOKEN',
  'HTTPS_PROXY',
]);

/** Windows ignores the letter case of names in `process.env`, and a copy would not, so the lower one is asked too. */
export function overlay(lower: Environment, higher: Environment = {}): Environment {
  if (Object.keys(higher).length === 0) return lower;
  return new Proxy(
    { ...lower, ...higher },
    { get: (merged, name) => (typeof name === 'string' ? (merged[name] ?? lower[name]) : undefined) },
  );
}

/** The place of the brace that closes each opening one. */
function closingBraces(text: string): Map<number, number> {
  const closing = new Map<number, number>();
  const open: number[] = [];
  for (const { 0: brace, index } of text.matchAll(/[{}]/g)) {
    if (brace === '{') open.push(index);
    else closing.set(open.pop() ?? -1, index);
  }
  return closing;
}

/** The variables of a text, without those that stand in another's default. */
export function findVariables(text: string): VariableReference[] {
  if (!text.includes('${')) return [];
  const variables: VariableReference[] = [];
  let closing: Map<number, number> | undefined;
  let position = 0;
  // `matchAll` would copy the pattern at each call, which costs more than the search.
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const { 0: head, 1: prefix, 2: prefixedName, 3: bareName, 4: ending, index } = match;
    const headEnd = index + head.length;
    const close = ending === '}' ? headEnd - 1 : (closing ??= closingBraces(text)).get(index + 1);
    if (index < position || close === undefined) continue;
    position = close + 1;
    const name = prefixedName ?? bareName ?? '';
    const bareForm = editorVariables.has(name) ? 'editor' : 'plain';
    const form = prefix === undefined ? bareForm : prefix === 'env:' ? 'env' : 'input';
    const fallback = ending === '}' ? undefined : text.slice(headEnd, close);
    variables.push({ text: text.slice(index, position), index, form, name, fallback });
  }
  return variables;
}

/** Those in a variable's default, with their places in the variable's own text. */
function variablesInDefault({ fallback, text, index, depth = 0 }: VariableReference): VariableReference[] {
  if (fallback === undefined || depth >= maxVariableDepth) return [];
  const start = index + text.length - fallback.length - 1;
  return findVariables(fallback).map((inner) => ({ ...inner, index: start + inner.index, depth: depth + 1 }));
}

function withInner(
  variables: VariableReference[],
  opens: (variable: VariableReference) => boolean,
): VariableReference[] {
  if (variables.every(({ fallback }) => fallback === undefined)) return variables;
  return variables.flatMap((variable) =>
    opens(variable) ? [variable, ...withInner(variablesInDefault(variable), opens)] : variable,
  );
}

/** The variables of a text, each followed by those in its default. */
export function allVariables(text: string): VariableReference[] {
  return withInner(findVariables(text), () => true);
}

/** The variables that keep a text from being expanded. Those in a default count only where that is used. */
export function unsetVariables(text: string, scope: VariableScope): VariableReference[] {
  const isUnset = (variable: VariableReference): boolean => !givenValue(variable, scope);
  return withInner(findVariables(text), isUnset).filter(
    (each) => each.fallback === undefined && isUnset(each),
  );
}

export interface VariableValue {
  /** `guarded` is a credential of the environment that reads as empty in a remote entry. */
  origin: 'stored' | 'place' | 'environment' | 'env-file' | 'guarded' | 'default';
  value: string;
}

function givenValue(
  { form, name }: VariableReference,
  { stored, places, env, envFile, remote }: VariableScope,
): VariableValue | undefined {
  const from = (origin: VariableValue['origin'], value: unknown): VariableValue | undefined =>
    typeof value === 'string' ? { origin, value } : undefined;
  const own =
    from('stored', stored?.get(name)) ??
    from('place', form === 'editor' ? editorVariables.get(name)?.(places) : undefined);
  if (own || form === 'input') return own;
  if (name === 'CLAUDE_PROJECT_DIR') return from('place', places.folder);
  if (name === 'CLAUDE_PLUGIN_ROOT') return from('place', places.fileFolder);
  if (remote && guardedCredentials.has(name)) return from('guarded', '');
  return from('environment', env[name]) ?? from('env-file', envFile?.[name]);
}

/** Undefined when the variable is unset and has no default. */
export function lookUpVariable(variable: VariableReference, scope: VariableScope): VariableValue | undefined {
  const { fallback, depth = 0 } = variable;
  const given = givenValue(variable, scope);
  if (given || fallback === undefined || depth >= maxVariableDepth) return given;
  const valueOf = (inner: VariableReference): string | undefined =>
    lookUpVariable({ ...inner, depth: depth + 1 }, scope)?.value;
  return { origin: 'default', value: replaceVariables(fallback, valueOf) };
}

/** A variable that is unset stays as written. */
export function expandVariables(text: string, scope: VariableScope): string {
  return replaceVariables(text, (variable) => lookUpVariable(variable, scope)?.value);
}

/** Replaces each variable in one pass, so a value is never expanded again. One with no value stays as written. */
export function replaceVariables(
  text: string,
  valueOf: (variable: VariableReference) => string | undefined,
): string {
  let result = '';
  let position = 0;
  for (const variable of findVariables(text)) {
    result += text.slice(position, variable.index) + (valueOf(variable) ?? variable.text);
    position = variable.index + variable.text.length;
  }
  return result + text.slice(position);
}
