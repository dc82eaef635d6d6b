import { isArray, isObject } from '../../json';
import { endOf, type Span, type TextEdit } from './text';

/** How a text is laid out, so that what is added looks like the rest. */
export interface Layout {
  eol: string;
  /** One level of indentation. */
  unit: string;
}

export function layoutOf(text: string): Layout {
  return { eol: /\r\n|\r|\n/.exec(text)?.[0] ?? '\n', unit: /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ' };
}

const isBlank = (character: string | undefined): boolean => character === ' ' || character === '\t';
const isBreak = (character: string | undefined): boolean => character === '\n' || character === '\r';

function blanksBefore(text: string, offset: number): number {
  let start = offset;
  while (isBlank(text[start - 1])) start--;
  return start;
}

function blanksAfter(text: string, offset: number): number {
  let end = offset;
  while (isBlank(text[end])) end++;
  return end;
}

export function startsLine(text: string, offset: number): boolean {
  const start = blanksBefore(text, offset);
  return start === 0 || isBreak(text[start - 1]);
}

/** The indentation of the line that holds the offset. */
export function indentAt(text: string, offset: number): string {
  let start = offset;
  while (start > 0 && !isBreak(text[start - 1])) start--;
  return text.slice(start, blanksAfter(text, start));
}

export function formatInline(value: unknown): string {
  if (isArray(value)) return `[${value.map(formatInline).join(', ')}]`;
  if (!isObject(value)) return JSON.stringify(value ?? null);
  const members = definedEntries(value).map(([key, item]) => `${JSON.stringify(key)}: ${formatInline(item)}`);
  return members.length > 0 ? `{ ${members.join(', ')} }` : '{}';
}

/** A value on as many lines as it needs, for a place on a line with the given indentation. */
export function formatBlock(value: unknown, layout: Layout, indent: string): string {
  const inner = indent + layout.unit;
  const lines = (members: string[]): string =>
    members.map((member) => layout.eol + inner + member).join(',') + layout.eol + indent;
  if (isArray(value)) {
    const inline = formatInline(value);
    if (inline.length <= 80 && value.every((item) => typeof item !== 'object')) return inline;
    return `[${lines(value.map((item) => formatBlock(item, layout, inner)))}]`;
  }
  const members = (isObject(value) ? definedEntries(value) : []).map(
    ([key, item]) => `${JSON.stringify(key)}: ${formatBlock(item, layout, inner)}`,
  );
  return members.length > 0 ? `{${lines(members)}}` : formatInline(value);
}

function definedEntries(value: object): [string, unknown][] {
  return Object.entries(value).filter(([, item]) => item !== undefined);
}

/** Deletes the spans, along with the spaces and empty lines that they would leave behind. */
export function erase(text: string, spans: readonly Span[]): TextEdit[] {
  const runs: { start: number; end: number }[] = [];
  for (const span of spans.toSorted((a, b) => a.offset - b.offset)) {
    const last = runs.at(-1);
    if (last && blanksAfter(text, last.end) >= span.offset) last.end = endOf(span);
    else runs.push({ start: span.offset, end: endOf(span) });
  }
  return runs.map(({ start, end }) => {
    const [before, after] = [blanksBefore(text, start), blanksAfter(text, end)];
    const endsLine = after === text.length || isBreak(text[after]);
    const cut = (from: number, to: number): TextEdit => ({ offset: from, length: to - from, content: '' });
    if (!endsLine) return cut(start, text[start] === ',' ? end : after);
    if (!startsLine(text, start) || after === text.length) return cut(before, after);
    return cut(before, after + (text.startsWith('\r\n', after) ? 2 : 1));
  });
}
