import { type ParseError, printParseErrorCode, parseTree, visit } from 'jsonc-parser';
import { log, numberFaultIn } from '../../core/for-webview';

export type Parsed = { value: unknown } | { error: string; isJson: boolean };

/** Also refuses valid JSON that would lose something in parsing: a long number or a repeated key. */
export function parseJson(text: string): Parsed {
  try {
    const value: unknown = JSON.parse(text);
    const error = numberFaultIn(text) ?? repeatedKeyFault(text);
    return error === undefined ? { value } : { error, isJson: true };
    // eslint-disable-next-line no-restricted-syntax -- The user is shown what is wrong with the text.
  } catch {
    return { error: `Not valid JSON${explanation(text)}.`, isJson: false };
  }
}

function repeatedKeyFault(text: string): string | undefined {
  const open: Set<string>[] = [];
  let fault: string | undefined;
  visit(text, {
    onObjectBegin: () => void open.push(new Set()),
    onObjectEnd: () => void open.pop(),
    onObjectProperty(key, _offset, _length, line) {
      if (open.at(-1)?.has(key))
        fault ??= `${JSON.stringify(key)} is written again at line ${line + 1}. Keep one.`;
      open.at(-1)?.add(key);
    },
  });
  return fault;
}

/** Browsers differ in what they say about bad JSON, and some leave out where it is. */
function explanation(text: string): string {
  const errors: ParseError[] = [];
  try {
    parseTree(text, errors, { disallowComments: true });
  } catch (error) {
    log.debug('The place of a mistake in the JSON was not found', error);
    return '';
  }
  const [first] = errors;
  if (!first) return '';
  const lines = text.slice(0, first.offset).split('\n');
  const cause = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
  return `: ${cause.toLowerCase()} at line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
}
