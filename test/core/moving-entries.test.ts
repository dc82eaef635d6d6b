import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, it } from 'vitest';
import { applyTextEdits } from '../../src/core/config/jsonc/text';
import { removeServer } from '../../src/core/config/entries/edits';
import {
  asStrictJson,
  type EntryText,
  putEntryText,
  readEntryText,
  takesComments,
} from '../../src/core/config/entries/entry-text';
import { parseConfig } from '../../src/core/config/entries/parse';

const source = { format: 'mcp-json', pointer: ['mcpServers'] } as const;
const take = (text: string, name: string) => readEntryText(text, source.pointer, name)!;
const put = (text: string, name: string, entry: EntryText) =>
  applyTextEdits(text, putEntryText(text, source.pointer, name, entry));
const remove = (text: string, name: string) => applyTextEdits(text, removeServer(text, source, name));

const commented = `{
  "mcpServers": {
    // The staging database
    "db": {
      // Pinned until the next release
      "command": "db",
      "args": [12345678901234567890], /* the tenant */
    }, // ask Kim
    // about other
    "other": { "command": "other" }
  }
}`;

it('moves an entry with its comments, in the layout of its new file', () => {
  const target = '// Ours\r\n{\r\n\t"mcpServers": {\r\n\t\t"first": {} // about first\r\n\t}\r\n}';
  expect(put(target, 'db', take(commented, 'db')).split('\r\n')).toEqual([
    '// Ours',
    '{',
    '\t"mcpServers": {',
    '\t\t"first": {}, // about first',
    '\t\t// The staging database',
    '\t\t"db": {',
    '\t\t\t// Pinned until the next release',
    '\t\t\t"command": "db",',
    '\t\t\t"args": [12345678901234567890], /* the tenant */',
    '\t\t} // ask Kim',
    '\t}',
    '}',
  ]);
});

it('keeps what the comments say, and every digit, where only strict JSON will do', () => {
  expect(put('', 'db', asStrictJson(take(commented, 'db')))).toBe(`{
  "mcpServers": {
    "db": {
      "command": "db",
      "args": [12345678901234567890],
      "_comment": [
        "The staging database",
        "command: Pinned until the next release",
        "args: the tenant",
        "ask Kim"
      ]
    }
  }
}
`);
});

it('puts no first comment into a file that Claude Code reads', () => {
  expect([takesComments('{}', source), takesComments('{} // Ours', source)]).toEqual([false, true]);
  expect(takesComments('{} // Ours', { ...source, format: 'claude-state' })).toBe(false);
});

it('takes the comments along in the quick fix for a misplaced entry', () => {
  const text = '{\n  "mcpServers": {},\n  // above\n  "a": { /* inside */ "command": "a" }\n}';
  const [fix] = parseConfig(text, source).problems.find(({ code }) => code === 'file.misplaced-entry')!.fixes;
  expect(fix.kind === 'edit' && applyTextEdits(text, fix.edits)).toBe(
    '{\n  "mcpServers": {\n    // above\n    "a": { /* inside */ "command": "a" }\n  }\n}',
  );
});

const names = ['a', 'b', 'c "😀'];
const remark = fc.constantFrom('', '', '/* N */', '// N\n', '/*\n * N\n */');
const entry = fc.record({
  above: remark,
  afterName: remark,
  inside: remark,
  inList: remark,
  beside: fc.constantFrom('', '/* N */', '// N', '/* N */ // N'),
  comma: fc.constantFrom('', ','),
});
const file = fc.record({
  entries: fc.dictionary(fc.constantFrom(...names), entry, { noNullPrototype: true }),
  eol: fc.constantFrom('\n', '\r\n'),
  unit: fc.constantFrom('  ', '    ', '\t'),
  mark: fc.constantFrom('', '\uFEFF'),
  hasTrailingComma: fc.boolean(),
  isOneLine: fc.boolean(),
});
type File = typeof file extends fc.Arbitrary<infer Value> ? Value : never;

/** Each comment reads `<file:entry:number>`, which says whose it is. */
function textOf({ entries, eol, unit, mark, hasTrailingComma, isOneLine }: File, label: string) {
  let count = 0;
  const members = Object.entries(entries).map(([name, parts], index, all) => {
    const comma = hasTrailingComma || index < all.length - 1 ? ',' : '';
    const value = `{ ${parts.inside} "command": "${label}", "args": [${parts.inList} "// x"${parts.comma}]${parts.comma} }`;
    const written = `${parts.above} ${JSON.stringify(name)}: ${parts.afterName} ${value}${comma}`;
    return (
      isOneLine
        ? written.replace(/\/\/ N\n/g, '/* N */').replaceAll('\n', '')
        : `\n${unit}${unit}${written} ${parts.beside}`
    ).replaceAll('N', () => `<${label}:${name[0]}:${count++}>`);
  });
  const end = isOneLine ? '' : '\n';
  return `${mark}{\n${unit}"mcpServers": {${members.join('')}${end}}\n}\n`.replaceAll('\n', eol);
}

const commentsIn = (text: string): string[] => text.match(/<\w+:\w:\d+>/g) ?? [];

function serversOf(text: string) {
  const errors: [] = [];
  const { mcpServers } = parse(text.replace(/^\uFEFF/, ''), errors, { allowTrailingComma: true });
  expect(errors).toEqual([]);
  return mcpServers;
}

it('moves one entry and exactly its comments between any two layouts', () => {
  fc.assert(
    fc.property(file, file, fc.constantFrom(...names), fc.boolean(), (from, to, name, isStrict) => {
      fc.pre(name in from.entries);
      const [origin, target] = [textOf(from, 'from'), textOf(to, 'to')];
      const taken = take(origin, name);
      const [left, filled] = [
        remove(origin, name),
        put(target, name, isStrict ? asStrictJson(taken) : taken),
      ];
      const isOwn = (comment: string) => comment.includes(`:${name[0]}:`);
      const others = (text: string) => commentsIn(text).filter((comment) => !isOwn(comment));

      const { [name]: moved, ...rest } = serversOf(origin);
      expect(serversOf(left)).toEqual(rest);
      const arrived = serversOf(filled);
      if (isStrict) delete arrived[name]._comment;
      expect(arrived).toEqual({ ...serversOf(target), [name]: moved });

      expect(commentsIn(left)).toEqual(others(origin));
      expect(others(filled)).toEqual(others(target));
      expect(commentsIn(filled).filter(isOwn)).toEqual(commentsIn(origin).filter(isOwn));
      for (const [text, { eol, mark }] of [
        [left, from],
        [filled, to],
      ] as const) {
        expect(text.startsWith(`${mark}{`)).toBe(true);
        expect(text.replaceAll(eol, '')).not.toMatch(/[\r\n]/);
      }
      if (isStrict)
        expect(commentsIn(JSON.stringify(JSON.parse(put('', name, asStrictJson(taken)))))).toEqual(
          commentsIn(origin).filter(isOwn),
        );
    }),
    { numRuns: 1500 },
  );
});
