import type { VariableReference } from './variables';

export const homeVariable = process.platform === 'win32' ? '${USERPROFILE}' : '${HOME}';

/** Outside a plugin, Claude Code expands this variable only when it has a default. */
export const projectVariable = '${CLAUDE_PROJECT_DIR:-.}';

/** A name in the form of an environment variable: `github` and `api-key` give `GITHUB_API_KEY`. */
export function variableName(...parts: string[]): string {
  const name = parts
    .join('_')
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .toUpperCase()
    .replace(/[^A-Z0-9]+/g, '_')
    .replace(/^_|_$/g, '');
  return /^[A-Z]/.test(name) ? name : `MCP_${name}`;
}

/** The variable that stands for a server's `${input:id}`. Without the prefix, the input `path` would read `PATH`. */
export function inputVariableName(server: string, id: string): string {
  return variableName('MCP_INPUT', server, id);
}

/** What Claude Code needs in place of another client's variable, where there is such a form. */
export function portableForm(
  { form, name, fallback }: VariableReference,
  server: string,
): string | undefined {
  const tail = fallback === undefined ? '' : `:-${fallback}`;
  if (form === 'input') return `\${${inputVariableName(server, name)}${tail}}`;
  if (form === 'env' && name !== 'CLAUDE_PROJECT_DIR')
    return /^[A-Za-z_]\w*$/.test(name) ? `\${${name}${tail}}` : undefined;
  if (name === 'userHome') return homeVariable;
  if (name === 'pathSeparator' || name === '/') return '/';
  return name === 'workspaceFolderBasename' ? undefined : projectVariable;
}
