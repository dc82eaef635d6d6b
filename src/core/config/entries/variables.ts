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

const reference =
  /\$\{(?:(env:|input:|user_config\.)([^{}]+?)|([A-Za-z_]\w*|\/))(?::-((?:[^{}]|\{[^{}]*\})*))?\}/g;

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

export function findVariables(text: string): VariableReference[] {
  if (!text.includes('${')) return [];
  return [...text.matchAll(reference)].map((match) => {
    const [whole, prefix, prefixedName, bareName, fallback] = match;
    const name = prefixedName ?? bareName ?? '';
    const bareForm = editorVariables.has(name) ? 'editor' : 'plain';
    const form = prefix === undefined ? bareForm : prefix === 'env:' ? 'env' : 'input';
    return { text: whole, index: match.index, form, name, fallback };
  });
}

export interface VariableValue {
  /** `guarded` is a credential of the environment that reads as empty in a remote entry. */
  origin: 'place' | 'environment' | 'guarded' | 'default';
  value: string;
}

/** A variable's value from everywhere but the user's stored values. Undefined when it is unset. */
export function lookUpVariable(
  { form, name, fallback }: VariableReference,
  { places, env, remote }: { places: Places; env: Environment; remote: boolean },
): VariableValue | undefined {
  const place = form === 'editor' ? editorVariables.get(name)?.(places) : undefined;
  if (place !== undefined) return { origin: 'place', value: place };
  if (form !== 'input') {
    if (name === 'CLAUDE_PROJECT_DIR') return { origin: 'place', value: places.folder };
    if (name === 'CLAUDE_PLUGIN_ROOT') return { origin: 'place', value: places.fileFolder };
    if (remote && guardedCredentials.has(name)) return { origin: 'guarded', value: '' };
    const value = env[name];
    if (typeof value === 'string') return { origin: 'environment', value };
  }
  if (fallback === undefined) return undefined;
  const value = replaceVariables(fallback, (inner) => lookUpVariable(inner, { places, env, remote })?.value);
  return { origin: 'default', value };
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
