/** The text, cut to `length` characters with an ellipsis where it is longer. */
export function shorten(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

/** The start of a text on one line, free of the control characters that could disguise it. */
export function oneLine(text: string, length: number): string {
  const start = shorten(text, length * 4).replace(/[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, ' ');
  return shorten(start.trim(), length);
}

/**
 * Replaces invisible and reordering characters with escapes such as `\u{202e}`, so the user sees what they agree
 * to.
 */
export function revealHidden(text: string): string {
  return text.replace(
    /[^\P{C}\n\t]|[\u2028\u2029\p{Default_Ignorable_Code_Point}]/gu,
    (found) => `\\u{${found.codePointAt(0)?.toString(16) ?? ''}}`,
  );
}

/** Turns indentation and repeated spaces into non-breaking spaces, which dialogs and chats do not collapse. */
export function keepSpaces(text: string): string {
  return text.replace(/(?<=^| ) /gm, '\u00a0');
}

/** "1 tool", "2,000 tools". */
export function count(amount: number, noun: string): string {
  return `${String(amount).replace(/\B(?=(\d{3})+$)/g, ',')} ${noun}${amount === 1 ? '' : 's'}`;
}

/** Quotes a value that has line breaks, so that it cannot pose as further lines of a dialog. */
export function quoteLineBreaks(text: string): string {
  return /[\r\n]/.test(text) ? JSON.stringify(text) : text;
}
