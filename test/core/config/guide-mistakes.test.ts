import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { importServers } from '../../../src/core/authoring/import';
import { parseConfig } from '../../../src/core/config/entries/parse';
import { applyTextEdits } from '../../../src/core/config/jsonc/text';
import { callText } from '../../support/core';
import { PlainEndpoint } from '../../support/http-server';
import { openWith, serve, trustingHost } from '../connections/setting';
import { check, fileOf, source, summary } from '../lint-setting';

const entryIn = (text: string) => parseConfig(text, source).entries[0].entry;

/** The text after each problem of these codes has had its first fix. */
function fixed(text: string, codes: RegExp): string {
  const fix = check(text).find(({ code }) => codes.test(code))?.fixes[0];
  return fix && 'edits' in fix ? fixed(applyTextEdits(text, fix.edits), codes) : text;
}

describe('a container', () => {
  const runs = (line: string, env = {}) => {
    const [command, ...args] = line.split(' ');
    return fileOf({ command, args, env });
  };
  const warnings = (text: string) => summary(text, check(text)).filter((line) => line.includes('container.'));
  const lineIn = (text: string) => {
    const { command, args } = entryIn(text) as { command: string; args: string[] };
    return [command, ...args].join(' ');
  };

  it.each([
    ['docker run --rm img', '"run"', 'docker run -i --rm img'],
    ['/usr/bin/podman run img -i', '"run"', '/usr/bin/podman run -i img -i'],
    ['docker -H x container run --name -i img', '"run"', 'docker -H x container run -i --name -i img'],
    ['docker exec box serve', '"exec"', 'docker exec -i box serve'],
    ['docker run --interactive=false img', '"--interactive=false"', 'docker run --interactive img'],
    ['cmd /c docker.exe run -it img', '"-it"', 'cmd /c docker.exe run -i img'],
    ['docker run -die A=b img', '"-die"', 'docker run -ie A=b img'],
    ['docker run -i --detach img', '"--detach"', 'docker run -i img'],
    ['docker compose -f a.yml run -d db', '"-d"', 'docker compose -f a.yml run db'],
  ])('gets a warning and a fix for %s', (line, marked, meant) => {
    expect(warnings(runs(line))).toEqual([`warning container.stdio ${marked}`]);
    expect(lineIn(fixed(runs(line), /^container/))).toBe(meant);
  });

  it.each(['docker run -i img', 'docker run -i img -e KEY', 'podman run -i -e KEYS img'])(
    'is not given the variable KEY by %s',
    (line) => {
      const text = runs(line, { KEY: '1' });
      expect(warnings(text)).toEqual(['warning container.env "KEY"']);
      expect(lineIn(fixed(text, /^container/))).toBe(line.replace('run', 'run -e KEY'));
    },
  );

  it.each([
    'docker run -i --rm -e KEY img -t -d',
    'docker run --interactive --tty=false --env=KEY img',
    'docker run -v /data:/data -ieKEY img',
    'docker run -i --env-file .env img',
    'podman run -i -e K* img',
    'podman run -i --env-host img',
    'docker run ${SET} -i -e KEY img',
    'docker compose run --rm db',
    'docker mcp gateway run',
    'node docker run',
  ])('needs no warning for %s', (line) => {
    expect(warnings(runs(line, { KEY: '1', DOCKER_HOST: 'x' }))).toEqual([]);
  });

  it('is put right by its fixes in any mix of options, also within "command"', () => {
    const options = fc.shuffledSubarray(['-i', '-t', '-dit', '--rm', '-e A', '--env=B=1', '-p 1:1', '--tty']);
    fc.assert(
      fc.property(options, fc.boolean(), (given, isOneString) => {
        const [line, env] = [['docker run', ...given, 'img -t'].join(' '), { A: '1', B: '2' }];
        const text = fixed(isOneString ? fileOf({ command: line, env }) : runs(line, env), /^container/);
        expect(warnings(text)).toEqual([]);
        expect(lineIn(text)).toMatch(/^docker run (?=.*-i )(?=.*-e A )(?!.*(?:-d|-i?t |--tty)).*img -t$/);
      }),
      { numRuns: 60 },
    );
  });
});

describe('a nested "transport"', () => {
  const transport = { type: 'http', url: 'https://a.example/mcp' };

  it('connects', async () => {
    const endpoint = new PlainEndpoint();
    const { url } = await serve(endpoint.handle);
    const entry = { transport: { type: 'streamable-http', url, headers: { 'X-Team': 'red' } } };
    await callText((await openWith(trustingHost(), entry)).bay, 'mcp__srv__echo');
    expect(endpoint.requests.at(-1)?.headers['x-team']).toBe('red');
  });

  it.each([
    [{ transport }, transport],
    [
      { command: 'node', transport: { type: 'stdio' }, timeout: 5000 },
      { command: 'node', type: 'stdio', timeout: 5000 },
    ],
    [{ type: 'http', transport: { ...transport, type: 'sse' } }, transport],
    [{ url: transport.url, transport: { url: 'https://b.example' } }, { url: transport.url }],
  ])('loads %j, and its fix writes the plain form', (entry, plain) => {
    const text = fileOf(entry);
    expect(summary(text, check(text))).toContain('warning key.nested "transport"');
    expect(entryIn(text)).toEqual(entryIn(fileOf(plain)));
    expect(fixed(text, /nested/)).toBe(fileOf(plain));
  });

  it('keeps its comments through the fix', () => {
    const text =
      '{"mcpServers": {"a": {"transport": /* a: */ { // b\n "command": "node", // c\n }, "args": []}}}';
    const after = fixed(text, /nested/);
    expect(after.match(/\/\* a: \*\/|\/\/ [bc]|transport/g)).toEqual(['/* a: */', '// b', '// c']);
    expect(entryIn(after)).toMatchObject({ command: 'node' });
  });

  it('is ignored in an entry that is complete without it', () => {
    const plain = { type: 'stdio', command: 'node' };
    expect(entryIn(fileOf({ ...plain, transport: { args: ['a'] } }))).toEqual(entryIn(fileOf(plain)));
  });

  it('is imported with or without a wrapper or a name', () => {
    for (const pasted of [
      { mcpServers: { a: { transport } } },
      { a: { transport } },
      { name: 'a', transport },
    ])
      expect(importServers(JSON.stringify(pasted)).drafts).toMatchObject([{ name: 'a', value: transport }]);
  });
});

it.each([
  ['ghp_xxx', true],
  ['Bearer token_xxx', true],
  ['sk-XXX', true],
  ['xoxb-xxx-xxx', true],
  ['ghp_***', true],
  ['INSERT_API_KEY', true],
  ['Bearer ${SET}', false],
  ['maxxx', false],
  ['size-xxl', false],
  ['src/**', false],
])('takes %s for a placeholder: %s', (value, isPlaceholder) => {
  const codes = check(fileOf({ command: 'node', env: { API_TOKEN: value } })).map(({ code }) => code);
  expect(codes).toEqual(isPlaceholder ? ['value.placeholder'] : []);
});

it('points an entry of type "sdk" to the in-process API', () => {
  expect(check(fileOf({ type: 'sdk' }))).toMatchObject([
    { severity: 'error', message: expect.stringContaining('in-process API, registerServer'), fixes: [] },
  ]);
});
