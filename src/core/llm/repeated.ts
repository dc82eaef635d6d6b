import { isDeepStrictEqual } from 'node:util';
import type { ContentBlock } from '@modelcontextprotocol/client';
import { isObject } from '../json';
import { parseTagged, untagNumbersIn } from '../numbers/tagged';
import { isSmall, jsonPiecesOf, slicesOf } from '../json-steps';
import { placeholder } from './result-images';
import type { Steps } from '../steps';

const maxParsedSize = 300_000;
/** What differs between JSON, indented JSON, and a list that is written as one block for each item. */
const layout = /[\s",[\]]+/g;

/**
 * Whether the text content already holds the structured content. SDKs wrap a non-object value in an object with
 * one key, such as `{ "result": 5 }`, and that counts too.
 */
export function* isRepeated(structured: unknown, content: ContentBlock[]): Steps<boolean> {
  if (content.length === 0) return false;
  const values = isObject(structured) ? Object.values(structured) : [];
  const wrapped = values.length === 1 ? values : [];
  const texts = content.filter((block) => block.type === 'text').map(({ text }) => text);
  if (wrapped.includes(placeholder) || texts.some((text) => text === structured || wrapped.includes(text)))
    return true;

  if (isSmall([structured, texts], maxParsedSize)) {
    const parsed = texts.map(parseTagged);
    const holds = (forms: unknown[], value: unknown): boolean =>
      forms.some((form) => isDeepStrictEqual(form, value));
    return (
      holds(parsed, structured) ||
      wrapped.some((value) => holds([...parsed, texts, parsed, content, content.map(withPlaceholder)], value))
    );
  }
  // A large text is not parsed, which cannot be done in steps. In doubt the model gets both.
  for (const value of [structured, ...wrapped]) {
    if (yield* readAlike(piecesOf(texts), jsonPiecesOf(value))) return true;
  }
  return false;
}

function withPlaceholder(block: ContentBlock): ContentBlock {
  if ('data' in block) return { ...block, data: placeholder };
  if (block.type !== 'resource' || !('blob' in block.resource)) return block;
  return { ...block, resource: { ...block.resource, blob: placeholder } };
}

function* piecesOf(texts: string[]): Generator<string> {
  for (const text of texts) yield* slicesOf(text);
}

function* readAlike(text: Iterator<string, unknown>, json: Iterable<string>): Steps<boolean> {
  let ahead = '';
  function* readAhead(length: number): Steps {
    for (let next; ahead.length < length && !(next = text.next()).done; yield)
      ahead += next.value.replace(layout, '');
  }
  for (const piece of json) {
    const expected = untagNumbersIn(piece).replace(layout, '');
    yield* readAhead(expected.length);
    if (!ahead.startsWith(expected)) return false;
    ahead = ahead.slice(expected.length);
    yield;
  }
  yield* readAhead(1);
  return ahead === '';
}
