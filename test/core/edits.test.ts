import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { describe, expect, it } from 'vitest';
import {
  appendToList,
  rawEntry,
  removeFromList,
  removeServer,
  setServer,
  setValue,
} from '../../src/core/config/entries/edits';
import { applyTextEdits } from '../../src/core/config/jsonc/text';

const source = { format: 'mcp-json', pointer: ['mcpServers'] } as const;
const set = (text: string, name: string, value: Record<string, unknown>) =>
  applyTextEdits(text, setServer(text, source, name, value));
const remove = (text: string, name: string) => applyTextEdits(text, removeServer(text, source, name));
const x = { command: 'x' };

describe('servers', () => {
  const commented = `{
  "mcpServers": {
    // about a
    "a": {"command":"a"}, // after a
    // about b
    "b": {"command":"b"} // after b
  }
}`;

  it('adds one without touching its neighbours', () => {
    expect(set(commented, 'c', x)).toBe(
      commented.replace('} // after b', '}, // after b\n    "c": {\n      "command": "x"\n    }'),
    );
  });

  it('removes one with its comments, and keeps those of its neighbour', () => {
    expect(remove(commented, 'a')).toBe(commented.replace(/ *\/\/ about a\n.*\n/, ''));
    expect(remove(commented, 'b')).toBe(
      commented.replace(/ *\/\/ about b\n.*\n/, '').replace('"a"},', '"a"}'),
    );
  });

  it('keeps a heading, and an entry that was commented out, above one that it removes', () => {
    const above = (lines: string) => `{ "mcpServers": {\n${lines}  "b": {}\n} }`;
    for (const kept of ['  // Databases\n\n', '  // "old": {\n  //   "command": "x"\n  // },\n'])
      expect(remove(above(`${kept}  // about a\n  "a": {},\n`), 'a')).toBe(above(kept));
  });

  it('keeps tabs, CRLF and a byte order mark', () => {
    const text = '\uFEFF{\r\n\t"mcpServers": {}\r\n}\r\n';
    const added = set(text, 'a', x);
    expect(added).toBe(
      '\uFEFF{\r\n\t"mcpServers": {\r\n\t\t"a": {\r\n\t\t\t"command": "x"\r\n\t\t}\r\n\t}\r\n}\r\n',
    );
    expect(remove(added, 'a')).toBe(text);
  });

  it('replaces one field by field', () => {
    const text = '{"mcpServers":{"a":{ /* why */ "command":"old",  "args":["1"]}}}';
    expect(set(text, 'a', { command: 'new', args: ['1'] })).toBe(text.replace('old', 'new'));
  });

  it.each([
    ['', { mcpServers: { a: x } }],
    ['// only a comment', { mcpServers: { a: x } }],
    ['{"mcpServers":null}', { mcpServers: { a: x } }],
    ['{"b":{"url":""}}', { b: { url: '' }, a: x }],
    ['{"servers":{}}', { servers: { a: x } }],
  ])('adds one to %j', (text, expected) => {
    expect(parse(set(text, 'a', x))).toEqual(expected);
  });

  it('removes every duplicate, so that no earlier one takes over', () => {
    expect(remove('{"mcpServers":{"a":{},"b":{},"a":{}}}', 'a')).toBe('{"mcpServers":{"b":{}}}');
  });

  it('creates the way to a project in .claude.json', () => {
    const text = '{"projects":{"/q":{"history":[1]}}}';
    const state = { format: 'claude-state', pointer: ['projects', '/p', 'mcpServers'] } as const;
    const result = applyTextEdits(text, setServer(text, state, 'a', { ...x, extra: [{}] }));
    expect(JSON.parse(result).projects['/q']).toEqual({ history: [1] });
    expect(rawEntry(result, state, 'a')).toEqual({ ...x, extra: [{}] });
    expect(rawEntry(result, state, 'toString')).toBeUndefined();
  });

  it('refuses a text that does not parse, or holds something else there', () => {
    expect(() => set('{\n"a" 1}', 'a', x)).toThrow(/syntax error at 2:5/);
    expect(() => set('{"mcpServers":[1]}', 'a', x)).toThrow(
      /"mcpServers" is a list where an object is expected/,
    );
  });
});

describe('lists', () => {
  const path = ['permissions', 'allow'];
  const append = (text: string, item: string) => applyTextEdits(text, appendToList(text, path, item));

  it('creates, extends and empties a list', () => {
    const text = append(append(append('{}', 'a'), 'b'), 'a');
    expect(text).toBe('{\n  "permissions": {\n    "allow": ["a", "b"]\n  }\n}');
    expect(applyTextEdits(text, removeFromList(text, path, 'a'))).toContain('["b"]');
    expect(removeFromList(text, path, 'c')).toEqual([]);
  });

  it('keeps a lone string as the first item', () => {
    expect(append('{"permissions":{"allow":"a"}}', 'b')).toBe('{"permissions":{"allow":["a", "b"]}}');
  });
});

describe('any layout', () => {
  const gaps = fc.array(
    fc.constantFrom('', '', ' ', '\n', '\n  ', '\n\t', ' /*N*/ ', ' //N\n', '\n  //N\n  '),
    { minLength: 40, maxLength: 40 },
  );
  const keys = fc.constantFrom('a', 'b', 'c', 'd "😀');
  const values = fc.constantFrom<unknown>(1, 's', null, [], ['x', 'y'], {}, { k: { l: [{}] } });

  it('changes one value, and keeps each comment and line ending', () => {
    fc.assert(
      fc.property(
        fc.dictionary(keys, values, { noNullPrototype: true }),
        gaps,
        fc.boolean(),
        fc.boolean(),
        keys,
        fc.option(values, { nil: undefined }),
        (map, spaces, trailing, crlf, key, value) => {
          let count = 0;
          const gap = () => spaces[count++].replace('N', `#${count}#`);
          const members = Object.entries(map).map(
            ([name, item]) => `${gap()}${JSON.stringify(name)}: ${JSON.stringify(item)}${gap()}`,
          );
          const comma = trailing && members.length > 0 ? ',' : '';
          const text = `\n{${gap()}"m":${gap()}{${members.join(',')}${comma}${gap()}}${gap()}}`.replaceAll(
            '\n',
            crlf ? '\r\n' : '\n',
          );

          const result = applyTextEdits(text, setValue(text, ['m', key], value));
          const errors: [] = [];
          expect(parse(result, errors, { allowTrailingComma: comma !== '' })).toEqual({
            m: { ...map, [key]: value },
          });
          expect(errors).toEqual([]);
          expect(result.match(/#\d+#/g)).toEqual(text.match(/#\d+#/g));
          expect(result).not.toMatch(crlf ? /(?<!\r)\n|\r(?!\n)/ : /\r/);
          for (const [name, item] of Object.entries(map))
            if (name !== key) expect(result).toContain(`${JSON.stringify(name)}: ${JSON.stringify(item)}`);
        },
      ),
      { numRuns: 3000 },
    );
  });
});
