import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { toClaudeCommand } from '../../src/core/authoring/claude-command';
import { importLocations, importServers } from '../../src/core/authoring/import';
import { readServerInput } from '../../src/core/authoring/read-input';
import { fillTemplate, templates } from '../../src/core/authoring/templates';
import type { Entry } from '../../src/core/config/entries/entry';
import { parseConfig } from '../../src/core/config/entries/parse';
import { homeVariable } from '../../src/core/config/entries/portable-variables';
import { check, fileOf, source, token } from './lint-setting';

const url = 'https://mcp.example.com/mcp';
const npx = { type: 'stdio', command: 'npx', args: ['-y', 'pkg'] };
const http = { type: 'http', url };

describe('what a user types or pastes', () => {
  it.each([
    ['npx -y pkg', 'pkg', npx],
    ['$ A=1 npx -y pkg # why', 'pkg', { ...npx, env: { A: '1' } }],
    [url, 'example', http],
    ['localhost:3000/sse', 'local', { type: 'sse', url: 'http://localhost:3000/sse' }],
    [`\`\`\`json\n${fileOf(npx)}\n\`\`\``, 'a', npx],
    [JSON.stringify({ a: http }), 'a', http],
    [JSON.stringify({ url }), 'example', http],
    [`"a": ${JSON.stringify(npx)},`, 'a', npx],
    [`"mcp": { "servers": { "a": ${JSON.stringify(npx)} } }`, 'a', npx],
    ['claude mcp add a -- npx -y pkg', 'a', npx],
    ['claude mcp add a npx -y pkg', 'a', npx],
    ['claude mcp add a npx -- -y pkg', 'a', npx],
    ['claude mcp add -e A=1 B=$B a \\\r\n  -- npx -y pkg', 'a', { ...npx, env: { A: '1', B: '${B}' } }],
    ['claude mcp add a ^\n --env=A=1 `\n -- npx \\   -y pkg', 'a', { ...npx, env: { A: '1' } }],
    [
      'claude mcp add a npx -y pkg --transport stdio',
      'a',
      { ...npx, args: ['-y', 'pkg', '--transport', 'stdio'] },
    ],
    [
      'claude mcp add a docker run -e A=1 i',
      'a',
      { type: 'stdio', command: 'docker', args: ['run', '-e', 'A=1', 'i'] },
    ],
    [`claude mcp add -t http a ${url} -H "X-Key: $KEY"`, 'a', { ...http, headers: { 'X-Key': '${KEY}' } }],
    [
      `claude mcp add a ${url}?a=1&b=2 --callback-port 80`,
      'a',
      { ...http, url: `${url}?a=1&b=2`, oauth: { callbackPort: 80 } },
    ],
    [`claude mcp add-json a '${JSON.stringify(http, null, 2)}'`, 'a', http],
    [`claude mcp add-json a ${JSON.stringify(JSON.stringify(http))}`, 'a', http],
  ])('reads %s', (text, name, value) => {
    const { drafts, faults } = readServerInput(text);
    expect([faults, drafts.map((draft) => [draft.name, draft.value])]).toEqual([[], [[name, value]]]);
  });

  it('keeps Windows paths, and turns what a shell would expand into variables', () => {
    const line = String.raw`"C:\Program Files\x.exe" C:\a\b \\host\share ~/x $(pwd) %APPDATA% '$KEPT' "C:\data\"`;
    expect(readServerInput(line).drafts[0].value).toMatchObject({
      command: 'C:\\Program Files\\x.exe',
      args: [
        'C:\\a\\b',
        '\\\\host\\share',
        `${homeVariable}/x`,
        '${CLAUDE_PROJECT_DIR:-.}',
        '${APPDATA}',
        '$KEPT',
        'C:\\data\\',
      ],
    });
  });

  it('reads several lines, with their scopes', () => {
    const { drafts } = readServerInput(
      '# one\nclaude mcp add -s user a -- x\nclaude mcp add b y --scope project\nclaude mcp list',
    );
    expect(drafts).toMatchObject([
      { name: 'a', scope: 'user' },
      { name: 'b', scope: 'project', value: { command: 'y' } },
    ]);
  });

  it.each([
    ['npx -y @modelcontextprotocol/server-filesystem@1.0.0 .', 'filesystem'],
    ['npx @playwright/mcp@latest', 'playwright'],
    ['uvx mcp-server-git==1.0', 'git'],
    ['docker run -i -v /a:/b ghcr.io/github/github-mcp-server:v1', 'github'],
    ['node weather/dist/index.js', 'weather'],
    ['npx mcp-remote https://mcp.linear.app/sse', 'linear'],
  ])('suggests a name for %s', (text, name) => {
    expect(readServerInput(text).drafts[0].name).toBe(name);
  });

  it.each([
    ['', /Enter a command/],
    ['cd x && node a.js', /"&&" needs a shell/],
    ['claude mcp add a -e "T=$(cat t)" -- x', /needs a shell/],
    ['node "a.js', /never closed/],
    ['cd server\nnode a.js', /several commands/],
    ['claude mcp add a', /needs a name, then a command/],
    ['claude mcp add -s team a x', /not a scope/],
    ['claude mcp add --wat a x', /not an option/],
    ['claude mcp list', /Only "claude mcp add"/],
    ['{"a": ', /Syntax error at 1:/],
  ])('says what is wrong with %j', (text, fault) => {
    expect(readServerInput(text)).toEqual({ drafts: [], faults: [expect.stringMatching(fault)] });
  });

  it('gives a draft that loads, or a reason, for anything', () => {
    const words = fc.constantFrom(
      'claude mcp add',
      'a',
      '--',
      '-e',
      'A=1',
      '-t',
      'http',
      url,
      '"',
      "'",
      '\\',
      '{',
      '}',
      '\n',
      '$X',
    );
    const lines = fc.array(fc.oneof(words, fc.string())).map((parts) => parts.join(' '));
    fc.assert(
      fc.property(fc.oneof(lines, fc.json()), (text) => {
        const { drafts, faults } = readServerInput(text);
        expect(drafts.length + faults.length).toBeGreaterThan(0);
        for (const { value } of drafts)
          expect(parseConfig(fileOf(value), source).entries[0].fault).toBeUndefined();
      }),
      { numRuns: 2000 },
    );
  });
});

describe('importing', () => {
  it('converts to the portable form, and says what changed', () => {
    const { drafts, faults } = importServers(`\uFEFF{ // VS Code
      "servers": {
        "a": { "command": "node", "args": ["\${workspaceFolder}/a.js"], "dev": {}, "timeout": 60,
          "env": { "A": "\${input:api-key}", "B": "\${env:B}", "C": "${token}" } },
        "b__c": { "serverUrl": "${url}", "description": "kept" },
        "d": { "type": "http" },
      } }`);
    expect(drafts.map(({ name, value }) => [name, value])).toEqual([
      [
        'a',
        {
          type: 'stdio',
          command: 'node',
          args: ['${CLAUDE_PROJECT_DIR:-.}/a.js'],
          env: { A: '${MCP_INPUT_A_API_KEY}', B: '${B}', C: token },
          timeout: 60_000,
        },
      ],
      ['b_c', { ...http, description: 'kept' }],
    ]);
    expect(drafts[0].notes.join('\n')).toMatch(
      /"dev" was dropped.*\n.*"api-key".*\n"C" holds a secret.*\n.*60 seconds/,
    );
    expect(faults).toEqual(['"d": A server of type "http" needs "url". Add it.']);
  });

  it.each([
    ['linux', '/h', { XDG_CONFIG_HOME: '/x' }, '/x/Code/User/mcp.json'],
    ['darwin', '/h', {}, '/h/Library/Application Support/Claude/claude_desktop_config.json'],
    ['win32', 'C:\\h', { APPDATA: 'D:\\r' }, 'D:\\r\\Claude\\claude_desktop_config.json'],
  ])('knows where to look on %s', (platform, home, env, path) => {
    expect(importLocations({ folders: [], home, env, platform }).map((location) => location.path)).toContain(
      path,
    );
  });
});

describe('copying as claude mcp add', () => {
  it('writes the short form where it can', () => {
    const entry: Entry = { type: 'stdio', command: 'npx', args: ['-y', 'a b'], env: { T: '${env:T}' } };
    expect(toClaudeCommand('a', entry, 'user')).toBe(
      "claude mcp add --scope user a --env 'T=${T}' -- npx -y 'a b'",
    );
  });

  it('comes back as the same entry', () => {
    const text = fc.oneof(
      fc.string(),
      fc.constantFrom('${A}', '$A', '--', '-s', "it's", 'a\nclaude mcp add b', '~', '```', 'A=1'),
    );
    const option = <T>(arbitrary: fc.Arbitrary<T>) => fc.option(arbitrary, { nil: undefined, freq: 2 });
    const values = fc.oneof(
      fc.record({
        command: fc.constantFrom('npx', 'C:\\a b\\c.exe'),
        args: fc.array(text),
        env: fc.dictionary(fc.constantFrom('A', 'b c'), text, { maxKeys: 1 }),
        timeout: option(fc.constant(5000)),
      }),
      fc.record({
        type: fc.constantFrom('http', 'sse'),
        url: fc.constantFrom(url, `${url}?a=1&b=2`, '${URL}', ''),
        headers: fc.dictionary(fc.constantFrom('A', 'X-B'), fc.string()),
        oauth: option(
          fc.record({ clientId: text, callbackPort: fc.constant(80), scopes: option(fc.constant('a b')) }),
        ),
      }),
    );
    const entryOf = (value: unknown) => parseConfig(fileOf(value), source).entries[0].entry!;
    fc.assert(
      fc.property(fc.constantFrom('a', 'my server', '-x', 'A=1'), values, (name, value) => {
        const { drafts, faults } = readServerInput(toClaudeCommand(name, entryOf(value), 'project'));
        expect([faults, drafts]).toMatchObject([[], [{ name, scope: 'project' }]]);
        expect(entryOf(drafts[0].value)).toEqual(entryOf(value));
      }),
      { numRuns: 2000 },
    );
  });
});

describe('templates', () => {
  it.each(templates)('$label raises no diagnostic once it is filled in', (template) => {
    expect(check(fileOf(fillTemplate(template, {}), template.name), { isStored: () => true })).toEqual([]);
  });

  it.each([
    ['data.db', 'sqlite:///./data.db'],
    ['../data/a b.db', 'sqlite:///../data/a b.db'],
    ['.cache/50%?.db', 'sqlite:///./.cache/50%25%3F.db'],
    ['/srv/data.db', 'sqlite:////srv/data.db'],
    ['~/data.db', 'sqlite:///~/data.db'],
    ['${HOME}/data.db', 'sqlite:///${HOME}/data.db'],
    ['C:\\"a" $&', 'sqlite:///C:\\"a" $&'],
  ])('names the SQLite file %s as DBHub reads it', (answer, dsn) => {
    const sqlite = templates.find(({ label }) => label === 'SQLite')!;
    expect(fillTemplate(sqlite, { '<file>': answer }).args).toContain(dsn);
  });
});
