import { variableName } from '../config/entries/portable-variables';

/** The variable to suggest for a value, given the variable, header or flag that holds it. */
export function suggestVariable(server: string, field: string, label: string): string {
  if (field === 'env' && /^[A-Za-z_]\w*$/.test(label)) return label;
  return variableName(server, /^authorization$/i.test(label) ? 'token' : label.replace(/^x-/i, ''));
}
