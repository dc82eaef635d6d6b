import { askText } from './ask-text';

export const whereKept = "It is kept in the editor's secret storage, for this entry.";

export function valueTitle(server: string, variable: string): string {
  return `${server} needs a value for \${${variable}}`;
}

/** Opens a password box at once. Resolves with undefined when it is dismissed, and never with an empty value. */
export function askValue(
  server: string,
  variable: string,
  withdrawn?: AbortSignal,
): Promise<string | undefined> {
  const check = (text: string): string | undefined =>
    text === '' ? 'Type the value, or press Escape.' : undefined;
  return askText(
    { title: valueTitle(server, variable), prompt: whereKept, password: true, check },
    withdrawn,
  );
}
