import { type ParseError, printParseErrorCode, parseTree } from 'jsonc-parser';

export type Parsed = { value: unknown } | { error: string };

export function parseJson(text: string): Parsed {
  try {
    return { value: JSON.parse(text) };
  } catch {
    return { error: `Not valid JSON${explanation(text)}.` };
  }
}

/** Browsers differ in what they say about bad JSON, and some leave out where it is. */
function explanation(text: string): string {
  const errors: ParseError[] = [];
  try {
    parseTree(text, errors, { disallowComments: true });
  } catch {
    return '';
  }
  const [first] = errors;
  if (!first) return '';
  const lines = text.slice(0, first.offset).split('\n');
  const cause = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
  return `: ${cause.toLowerCase()} at line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
}
