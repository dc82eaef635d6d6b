import { isObject } from '../json';
import { revealHidden } from '../text';

/** The columns that fit in one side of a diff editor on a laptop. */
const width = 48;
const pieces = new RegExp(`.{1,${width}}(?:\\s|$)|.{${width}}`, 'gu');

/** A line for each sentence, so that a change to one leaves the lines of the others as they are. */
function wrap(line: string): string[] {
  const indent = /^ */.exec(line)?.[0] ?? '';
  const sentences = line.slice(indent.length).split(/(?<=[.!?] )/);
  return sentences
    .flatMap((sentence) => sentence.match(pieces) ?? [''])
    .map((piece) => `${indent.slice(0, width / 4)}${piece}`.trimEnd());
}

/** A version of a tool, for a diff. Its lines are short, since a change far to the right would go unseen. */
export function toolText(name: string, version: unknown): string {
  const { description, ...rest } = isObject(version) ? version : {};
  const text = `Tool: ${name}\n\n${typeof description === 'string' ? description : ''}\n\n${JSON.stringify(rest, null, 2)}\n`;
  return revealHidden(text).split('\n').flatMap(wrap).join('\n');
}
