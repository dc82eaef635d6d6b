import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { applyTextEdits } from '../../src/core/config/jsonc/text';
import { parseConfig, spanOf } from '../../src/core/config/entries/parse';
import { type Span } from '../../src/core/config/jsonc/text';
import { fileOf, source, summary } from './lint-setting';

const parse = (text: string) => parseConfig(text, source);
const entryOf = (value: unknown) => parse(fileOf(value)).entries[0].entry;
const marks = (text: string) => summary(text, parse(text).problems);
const cut = (text: string, { offset, length }: Span) => text.slice(offset, offset + length);
const node = { type: 'stdio', command: 'node', args: [], env: {} };
const url = 'https://example.com/mcp';

describe('files as people write them', () => {
  it.each([
    [
      'comments',
      '{ // c\r\n"mcpServers": { /* d */ "a": { "command": "node" } } }',
      ['warning syntax.comment // c', 'warning syntax.comment /* d */'],
    ],
    ['a trailing comma', '{"mcpServers":{"a":{"command":"node",}}}', ['warning syntax.trailing-comma ,']],
    ['a byte order mark', '\uFEFF{"mcpServers":{"a":{"command":"node"}}}', ['warning syntax.bom \uFEFF']],
    ['a flat map', '{"$schema":"x","a":{"command":"node"}}', ['warning file.flat "a"']],
    ['servers', '{"inputs":[],"servers":{"a":{"command":"node"}}}', ['warning file.wrapper "servers"']],
    ['a misspelt wrapper', '{"mcp_server":{"a":{"command":"node"}}}', ['warning file.wrapper "mcp_server"']],
    ['a remark among the servers', '{"mcpServers":{"_comment":"x","a":{"command":"node"}}}', []],
    [
      'the same servers for two clients',
      '{"servers":{"a":{"command":"x"}},"mcpServers":{"a":{"command":"node"}}}',
      [],
    ],
    [
      'a duplicate',
      '{"mcpServers":{"a":{"command":"old"},"a":{"command":"node"}}}',
      ['warning key.duplicate "a"'],
    ],
    [
      'an entry outside the map',
      '{"mcpServers":{"a":{"command":"node"}},"b":{"command":"x"}}',
      ['warning file.misplaced-entry "b"'],
    ],
    [
      'a file pasted into the map',
      '{"mcpServers":{"a":{"command":"node"},"mcpServers":{"b":{"command":"x"}}}}',
      ['error file.wrapper "mcpServers"'],
    ],
  ])('reads %s', (_, text, problems) => {
    expect(parse(text).entries.map(({ name, entry }) => [name, entry])).toEqual([['a', node]]);
    expect(marks(text)).toEqual(problems);
  });

  it.each(['', ' \n', '{}', '[]', 'null', '{"mcpServers":[]}'])('finds no servers in %j', (text) => {
    expect(parse(text)).toMatchObject({ broken: false, entries: [] });
  });

  it('takes __proto__ as a name like any other', () => {
    const [parsed] = parse(
      '{"mcpServers":{"a":{"command":"x","env":{"__proto__":"1"}},"__proto__":{}}}',
    ).entries;
    expect(JSON.stringify(parsed.entry)).toContain('"env":{"__proto__":"1"}');
  });

  it('says where a file breaks', () => {
    expect(parse('\uFEFF{\r\n  "a": 1\r\n  "b": 2 }')).toMatchObject({
      broken: true,
      fault: 'Syntax error at 3:3. A comma is missing before this.',
    });
  });

  it.each([
    ['{"a":1 "b":2}', { a: 1, b: 2 }],
    [String.raw`{"a":"C:\Users\new\\tools"}`, { a: String.raw`C:\Users\new\tools` }],
    ['{\u00A0\u00A0"a":1}', { a: 1 }],
  ])('repairs %s', (text, meant) => {
    const [fix] = parse(text).problems[0].fixes;
    expect(JSON.parse(applyTextEdits(text, 'edits' in fix ? fix.edits : []))).toEqual(meant);
  });

  it('refuses bottomless nesting, also outside the MCP part', () => {
    const document = parseConfig(`{"x":${'['.repeat(100_000)}`, { ...source, format: 'claude-state' });
    expect(document).toMatchObject({ broken: true, problems: [{ code: 'file.limit' }] });
  });
});

describe('entries', () => {
  it('gives equal entries for equal meanings', () => {
    for (const value of [
      { command: 'node' },
      { type: 'STDIO', Command: 'node', args: [], env: null, disabled: false, alwaysLoad: false, cwd: '' },
      { command: ['node'], timeout: 30, description: 'x', headers: {} },
    ])
      expect(entryOf(value)).toStrictEqual(node);
    for (const value of [
      { type: 'streamable-http', url },
      { transport: 'streamableHttp', serverUrl: url, oauth: {} },
      { httpUrl: url },
    ])
      expect(entryOf(value)).toStrictEqual({ type: 'http', url, headers: {} });
  });

  it('keeps numbers as they are written', () => {
    const { entries } = parse(
      '{"mcpServers":{"a":{"command":"x","args":[1.10],"env":{"N":12345678901234567890}}}}',
    );
    expect(entries[0].entry).toMatchObject({ args: ['1.10'], env: { N: '12345678901234567890' } });
  });

  it.each([
    ['npx -y pkg', 'npx', ['-y', 'pkg']],
    ['mytool serve', 'mytool', ['serve']],
    ['/usr/bin/node dist/server.js', '/usr/bin/node', ['dist/server.js']],
    [
      String.raw`"C:\Program Files\node.exe" C:\x\a.js`,
      String.raw`C:\Program Files\node.exe`,
      [String.raw`C:\x\a.js`],
    ],
  ])('splits the command line %s', (line, command, args) => {
    expect(entryOf({ command: line })).toMatchObject({ command, args });
  });

  it.each([
    String.raw`C:\Program Files\nodejs\node.exe`,
    '/Applications/My App.app/Contents/MacOS/My App',
    '/opt/node 20/bin/server',
    'My Tools/server',
    String.raw`C:\OneDrive - Firm\server.exe`,
    '${TOOL:-a b}',
  ])('leaves the path %s whole', (command) => {
    expect(entryOf({ command })).toMatchObject({ command, args: [] });
  });

  it.each([
    [{}, 'entry.incomplete "a"'],
    [{ type: 'http' }, 'entry.incomplete "a"'],
    [{ comand: 'node' }, 'key.misspelt "comand"'],
    [{ type: 'http', ulr: url }, 'key.misspelt "ulr"'],
    [{ type: 'htpp', url }, 'type.unknown "htpp"'],
    [{ type: 'stdio', url }, 'type.mismatch "stdio"'],
    [{ type: 'http', url: 'example.com/mcp' }, 'url.invalid "example.com/mcp"'],
    [{ type: 'http', url: 'http://host:port' }, 'url.invalid "http://host:port"'],
    [{ type: 'http', url, headers: { 'Key:': 'x' } }, 'header.invalid "Key:"'],
    [{ type: 'http', url, oauth: { callbackPort: 70000 } }, 'value.type 70000'],
    [{ command: 'cd x && node a.js' }, 'command.line "cd x && node a.js"'],
    [{ command: 'node', args: [null] }, 'value.type null'],
    ['node', 'value.type "node"'],
  ])('reports %j once and loads its neighbour', (value, problem) => {
    const text = JSON.stringify({ mcpServers: { a: value, b: node } });
    expect(marks(text)).toEqual([`error ${problem}`]);
    expect(parse(text).entries.map(({ entry }) => entry)).toEqual([undefined, node]);
  });

  it('finds a field whatever its spelling', () => {
    const text = JSON.stringify({
      mcpServers: { a: { command: 'npx -y', args: ['p'] }, b: { serverUrl: url } },
    });
    const [a, b] = parse(text).entries;
    const spans = [
      spanOf(a, ['args', 0]),
      spanOf(a, ['args', 1]),
      spanOf(a, ['env', 'X']),
      spanOf(b, ['url']),
    ];
    expect(spans.map((span) => cut(text, span))).toEqual(['"npx -y"', '"p"', '"a"', `"${url}"`]);
  });
});

describe('other formats', () => {
  const state = { format: 'claude-state', pointer: ['projects', '/p', 'mcpServers'] } as const;

  it('reads and reports only what the pointer names', () => {
    const text = `{"x":1,"x":{"command":"y"}, // c
      "projects":{"/q":{"mcpServers":{"q":1}},"/p":{"h":[{"a":[]}],"mcpServers":{"a":{"command":"node"}}},}}`;
    expect(parseConfig(text, state)).toMatchObject({ entries: [{ name: 'a', entry: node }], problems: [] });
  });

  it('leaves syntax errors to the editor', () => {
    expect(parseConfig('{"a"', state)).toMatchObject({ broken: true, problems: [] });
  });

  it("does not speak of Claude Code in the editor's settings", () => {
    const text = JSON.stringify({ 'patchbay.servers': { a: { url, disabled: true } } });
    const document = parseConfig(text, { format: 'editor-settings', pointer: ['patchbay.servers'] });
    expect(document).toMatchObject({ entries: [{ entry: { type: 'auto', disabled: true } }], problems: [] });
  });
});

describe('any input', () => {
  const keys = fc.constantFrom(
    ...'type command args env url headers oauth timeout disabled cwd Url arg scopes'.split(' '),
  );
  const values = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom('http', 'node a.js', url, 'stdio'));
  const files = fc
    .dictionary(fc.string(), fc.dictionary(keys, values, { maxKeys: 4 }), { maxKeys: 3 })
    .map((mcpServers) => JSON.stringify({ mcpServers }, null, 1));
  const damaged = fc
    .tuple(files, fc.nat(), fc.nat(3), fc.string({ maxLength: 2 }))
    .map(
      ([text, at, length, noise]) =>
        text.slice(0, at % text.length) + noise + text.slice((at % text.length) + length),
    );

  it('gives spans within the text, and an entry exactly where there is no error', () => {
    fc.assert(
      fc.property(fc.oneof(files, damaged, fc.string({ unit: 'binary' }), fc.json()), (text) => {
        const { entries, problems } = parse(text);
        for (const { span, fixes } of problems) {
          expect(span.offset >= 0 && span.offset + span.length <= text.length).toBe(true);
          for (const fix of fixes) if ('edits' in fix) applyTextEdits(text, fix.edits);
        }
        for (const { name, entry, fault } of entries) {
          const hasError = problems.some(({ server, severity }) => server === name && severity === 'error');
          expect([entry === undefined, fault !== undefined]).toEqual([hasError, hasError]);
        }
      }),
      { numRuns: 2000 },
    );
  });

  it('agrees with JSON.parse on what is strict JSON', () => {
    fc.assert(
      fc.property(damaged, (text) => {
        const strict = !parse(text).problems.some(({ code }) => code.startsWith('syntax.'));
        if (strict) expect(() => JSON.parse(text)).not.toThrow();
        else expect(() => JSON.parse(text)).toThrow();
      }),
      { numRuns: 1000 },
    );
  });
});
