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

/** The variable to suggest for a value, given the variable, header or flag that holds it. */
export function suggestVariable(server: string, field: string, label: string): string {
  if (field === 'env' && /^[A-Za-z_]\w*$/.test(label)) return label;
  return variableName(server, /^authorization$/i.test(label) ? 'token' : label.replace(/^x-/i, ''));
}
