/** A range of a text. Offsets count a byte order mark too. */
export interface Span {
  offset: number;
  length: number;
}

export interface TextEdit extends Span {
  content: string;
}

export function endOf(span: Span): number {
  return span.offset + span.length;
}

export function replace({ offset, length }: Span, content: string): TextEdit {
  return { offset, length, content };
}

export function insert(offset: number, content: string): TextEdit {
  return { offset, length: 0, content };
}

/** The edits all refer to `text`, and must not overlap. */
export function applyTextEdits(text: string, edits: readonly TextEdit[]): string {
  let result = '';
  let position = 0;
  for (const edit of edits.toSorted((a, b) => a.offset - b.offset || a.length - b.length)) {
    if (edit.offset < position || endOf(edit) > text.length)
      throw new Error('The edits overlap, or were made for another text. Compute them again.');
    result += text.slice(position, edit.offset) + edit.content;
    position = endOf(edit);
  }
  return result + text.slice(position);
}

/** Combines several steps into one edit. Each step sees the text as the previous step left it. */
export function inSteps(text: string, steps: readonly ((text: string) => TextEdit[])[]): TextEdit[] {
  const result = steps.reduce((current, step) => applyTextEdits(current, step(current)), text);
  if (result === text) return [];
  const shorter = Math.min(text.length, result.length);
  let head = 0;
  while (head < shorter && text[head] === result[head]) head++;
  // An editor has no position inside a line break or a surrogate pair.
  if (/[\r\uD800-\uDBFF]/.test(text.charAt(head - 1))) head--;
  let tail = 0;
  while (tail < shorter - head && text.at(-1 - tail) === result.at(-1 - tail)) tail++;
  if (tail > 0 && /[\n\uDC00-\uDFFF]/.test(text.charAt(text.length - tail))) tail--;
  const content = result.slice(head, result.length - tail);
  return [{ offset: head, length: text.length - tail - head, content }];
}

/** Both counted from 1. */
export function lineAndColumn(text: string, offset: number): [line: number, column: number] {
  const lines = text.slice(text.startsWith('\uFEFF') ? 1 : 0, offset).split(/\r\n|\r|\n/);
  return [lines.length, (lines.at(-1)?.length ?? 0) + 1];
}

/** As `line:column`. */
export function positionOf(text: string, offset: number): string {
  return lineAndColumn(text, offset).join(':');
}
