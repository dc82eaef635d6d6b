import { editFix, type Finding, type Fix, type Report } from '../../lint/problem';
import { maxFileBytes, maxStateBytes, tooDeep } from '../limits';
import { erase } from './layout';
import { insertRoot } from './node-edits';
import { endOf, insert, replace } from './text';
import type { SyntaxFault, Tree } from './tree';

const backslash = 'A backslash in a string must be doubled, as in "C:\\\\tools".';
const badNumber = 'This is not a number. Correct it, or put it in double quotes.';

const causes: Record<SyntaxFault['kind'], string> = {
  InvalidSymbol: 'This is not JSON. Put keys and text in straight double quotes.',
  InvalidNumberFormat: badNumber,
  UnexpectedEndOfNumber: badNumber,
  PropertyNameExpected: 'A key in double quotes is expected here.',
  ValueExpected: 'A value is expected here.',
  ColonExpected: 'A colon is missing before this.',
  CommaExpected: 'A comma is missing before this.',
  CloseBraceExpected: 'A closing "}" is missing.',
  CloseBracketExpected: 'A closing "]" is missing.',
  EndOfFileExpected: 'Text follows the end of the JSON value. Check the braces before this.',
  InvalidCommentToken: 'A comment cannot stand here. Remove it.',
  UnexpectedEndOfComment: 'This comment is never closed. End it with "*/".',
  UnexpectedEndOfString: 'This string is not closed on its line. End it with a double quote.',
  InvalidUnicode: backslash,
  InvalidEscapeCharacter: backslash,
  InvalidCharacter: 'This string holds a tab or another control character. Remove it, or write its escape.',
  '<unknown ParseErrorCode>': 'This is not JSON.',
  TooLong: `The file is larger than ${maxFileBytes / 2 ** 20} MB, or ${maxStateBytes / 2 ** 20} MB for .claude.json. Make it smaller.`,
  TooDeep: tooDeep,
};

const oddSpaces = /[\u00A0\u2000-\u200B\u202F\u3000]/g;

export function describeFault(text: string, fault: SyntaxFault): Finding {
  const { kind, span } = fault;
  const written = text.slice(span.offset, endOf(span));
  // A fault at the end of the text has no width, and so could not be seen.
  const at = span.length > 0 ? span : { offset: Math.max(0, text.trimEnd().length - 1), length: 1 };
  let message = causes[kind];
  let fixes: Fix[] = [];
  if (kind === 'CommaExpected') fixes = [editFix('Add the comma', [insert(fault.previousEnd, ',')])];
  else if (message === backslash) {
    const doubled = written.replace(/\\\\?(?!"(?!$))/g, '\\\\');
    fixes = [editFix('Double the backslashes', [replace(span, doubled)])];
  } else if (kind === 'InvalidSymbol' && written.includes('\0'))
    message = 'The file seems to be in UTF-16. Save it as UTF-8.';
  else if (kind === 'InvalidSymbol' && written.search(oddSpaces) === 0) {
    message = 'This is a no-break or other special space, as web pages hold. Use a plain space.';
    fixes = [editFix('Use plain spaces', [replace(span, written.replace(oddSpaces, ' '))])];
  }
  const code = kind === 'TooLong' || kind === 'TooDeep' ? 'file.limit' : 'syntax.invalid';
  return { code, severity: 'error', message, at, fixes: () => fixes };
}

/** Reports syntax that Patchbay accepts and the strict JSON parsers of Claude Code and Copilot do not. */
export function checkStrictJson(text: string, tree: Tree, report: Report): void {
  const effect = 'Claude Code and Copilot cannot read a file with';
  if (text.startsWith('\uFEFF')) {
    const at = { offset: 0, length: 1 };
    report({
      code: 'syntax.bom',
      severity: 'warning',
      message: `${effect} a byte order mark. Save it as UTF-8 without one.`,
      at,
      fixes: () => [editFix('Remove the byte order mark', [replace(at, '')])],
    });
  }
  for (const at of tree.comments) {
    report({
      code: 'syntax.comment',
      severity: 'warning',
      message: `${effect} comments. Remove this one, or move it to a "description" key.`,
      at,
      fixes: () => [
        editFix('Remove the comment', erase(text, [at])),
        ...(tree.comments.length > 1 ? [editFix('Remove all comments', erase(text, tree.comments))] : []),
      ],
    });
  }
  for (const at of tree.trailingCommas) {
    report({
      code: 'syntax.trailing-comma',
      severity: 'warning',
      message: `${effect} a trailing comma. Remove it.`,
      at,
      fixes: () => [editFix('Remove the comma', erase(text, [at]))],
    });
  }
  if (!tree.root) {
    report({
      code: 'file.empty',
      severity: 'information',
      message: 'The file is empty. Servers go under "mcpServers".',
      at: { offset: 0, length: 0 },
      fixes: () => [editFix('Add "mcpServers"', [insertRoot(text, { mcpServers: {} })])],
    });
  }
}
