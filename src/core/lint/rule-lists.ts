import { createScanner, getLocation } from 'jsonc-parser';
import type { Config } from '../config/assemble';
import { endOf, type Span } from '../config/jsonc/text';
import { isSamePath } from '../config/sources/file-paths';
import type { Verdict } from '../permissions/rule';
import { ruleListsOf, type RuleList } from '../permissions/rules';

/** The rule lists that a file can hold. */
export function ruleListsIn(path: string, config: Config): RuleList[] {
  return ruleListsOf(config).filter(({ origin }) => isSamePath(origin.path, path));
}

/** The rule list at the offset, and the span of the string there, quotes included. The text need not parse. */
export function ruleListAt(
  path: string,
  text: string,
  offset: number,
  config: Config,
): { list: Verdict; span: Span | undefined } | undefined {
  const lists = ruleListsIn(path, config);
  if (lists.length === 0) return undefined;
  const plain = text.replace(/^\uFEFF/, ' ');
  const steps = getLocation(plain, offset).path;
  const found = lists.find(
    ({ origin: { pointer } }) =>
      steps.length === pointer.length + 1 &&
      typeof steps.at(-1) === 'number' &&
      pointer.every((key, index) => key === steps[index]),
  );
  if (!found) return undefined;

  const token = tokenAt(plain, offset);
  const written = plain.slice(token.offset, endOf(token));
  if (written.startsWith('/') && !(written.endsWith('*/') && offset === endOf(token))) return undefined;
  if (!written.startsWith('"')) return { list: found.list, span: undefined };
  // An unclosed string runs to the end of its line, so end the span at the cursor, or a completion would replace
  // the brackets after it.
  const isClosed = /^"(?:[^"\\]|\\.)*"$/.test(written) && !/,\s*"$/.test(plain.slice(offset, endOf(token)));
  return {
    list: found.list,
    span: isClosed ? token : { offset: token.offset, length: offset - token.offset },
  };
}

/** The token that holds the character before the offset. */
function tokenAt(text: string, offset: number): Span {
  const scanner = createScanner(text);
  do scanner.scan();
  while (scanner.getPosition() < Math.min(offset, text.length));
  return { offset: scanner.getTokenOffset(), length: scanner.getTokenLength() };
}
