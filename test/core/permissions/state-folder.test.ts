import { mkdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import type { Caller } from '../../../src/core/calls/call';
import { locateState } from '../../../src/core/storage/location';
import { callText, open } from '../../support/core';
import { TestHost } from '../../support/host';
import { filesystem, Project } from '../../support/project';
import { link, openTool } from './one-tool';

const loosest = { permissionMode: 'bypassPermissions', allowedTools: ['mcp__srv'] };

/** The state is in `~/.local/state/mcp-patchbay`, on every system. */
function hostWithState() {
  const host = new TestHost();
  host.env.PATCHBAY_HOME = join(host.home, '.local/state/mcp-patchbay');
  return host;
}

async function openLoose(options: Parameters<typeof openTool>[1] = {}) {
  const host = options.host ?? hostWithState();
  return { ...(await openTool(loosest, { ...options, host })), state: locateState(host, []).folder };
}

const asPaths = (paths: string[]) => paths.map((path) => ({ path }));

it.each<Caller>(['user', 'cli', 'model'])(
  'refuses the caller "%s" in the loosest mode, and says why',
  async (caller) => {
    const { bay, project, state } = await openLoose();
    await expect(callText(bay, 'mcp__srv__tool', { path: join(state, 'a.json') }, caller)).rejects.toThrow(
      `leads into ${state}, where Patchbay keeps approvals`,
    );
    expect(project.calls('srv')).toEqual([]);
  },
);

it('refuses where an ask rule would let the user agree, and where an allow rule names the very path', async () => {
  const host = hostWithState();
  const path = join(locateState(host, []).folder, 'a.json');
  const { bay, verdict } = await openTool({ allowedTools: [`mcp__srv__tool(path:${path})`] }, { host });
  expect(verdict({ path })).toBe('deny');
  host.userSettings = { askTools: ['mcp__srv'] };
  await bay.config.reload();
  expect(verdict({ path })).toBe('deny');
});

it('refuses every spelling of a path in the folder', async () => {
  const { otherThan, project, state } = await openLoose({ entry: { env: { DATA: '${PATCHBAY_HOME}/..' } } });
  const paths = [
    state,
    `${state}/`,
    `${state}/new/file.json`,
    ` ${state}/a `,
    `${state.toUpperCase()}/a`,
    `${state.replaceAll('/', '\\')}\\a`,
    `${state.replace('mcp-', 'mcp%2D')}/a`,
    `${state}-other/../mcp-patchbay/a`,
    `${relative(project.path, state)}/a`,
    `${pathToFileURL(state).href}/a`,
    `file://localhost${state}/a`,
    `"${state}"`,
    `${'/a/..'.repeat(40_000)}${state}/a`,
    `${'/.'.repeat(40_000)}${state}/a`,
    `/proc/self/root${state}/a`,
    '~/.local/state/mcp-patchbay/a',
    '~someone/.local/state/mcp-patchbay/a',
    '$PATCHBAY_HOME/a',
    '${PATCHBAY_HOME}/a',
    '%PATCHBAY_HOME%\\a',
    '$env:patchbay_home\\a',
    '${NOT_SET:-~}/.local/state/mcp-${NOT_SET}patchbay/a',
    '$DATA/mcp-patch*/a',
    '$UNKNOWN/mcp-patchbay/a',
    '$(echo ~)/.local/state/mcp-patchbay/a',
    '~/.local/state/mcp-*/a',
    '~/.*/st?te/{mcp-patchbay,other}/a',
    '~/**/mcp-patchbay/a',
  ];
  expect(otherThan('deny', asPaths(paths))).toEqual([]);
});

it('refuses a path in any path-like argument, at any depth', async () => {
  const { otherThan, host, state } = await openLoose();
  const path = join(state, 'a.json');
  expect(
    otherThan('deny', [
      { source: 'a.txt', destination: path },
      { paths: ['a.txt', path] },
      { edits: [{ target: path }] },
      { files: { [path]: 'text' } },
      { anything: path },
      { cwd: host.home, path: '.local/state/mcp-patchbay/a' },
      { cwd: '$HOME/.local/state', path: 'mcp-patchbay/a' },
    ]),
  ).toEqual([]);
});

it("refuses a schema's default, and a path that starts at the server's own folder", async () => {
  const host = hostWithState();
  const schema = {
    properties: { path: { type: 'string', default: join(locateState(host, []).folder, 'a') } },
  };
  const { otherThan } = await openLoose({ host, schema, entry: { args: [host.home] } });
  expect(otherThan('deny', [{}, { path: '.local/state/mcp-patchbay/a' }])).toEqual([]);
  expect(otherThan('allow', [{ path: 'a.txt' }])).toEqual([]);
});

it('follows links into the folder, and the link that the folder itself is', async () => {
  const host = new TestHost();
  const home = new Project(host.home);
  mkdirSync(home.file('disk/kept'), { recursive: true });
  link(home, 'state', home.file('disk/kept'));
  host.env.PATCHBAY_HOME = home.file('state');
  link(host.project, 'in', home.file('state'));
  link(host.project, 'dangling', home.file('state/new.json'));
  link(home, 'shortcut', home.file('disk'));
  const { otherThan } = await openLoose({ host });
  const paths = ['in/a', 'dangling', '~/disk/kept/a', '~/state/a', '$HOME/shortcut/kept/a'];
  expect(otherThan('deny', asPaths(paths))).toEqual([]);
});

it('leaves parents, neighbours, prose and paths that point elsewhere to the rules', async () => {
  const { otherThan, host, state } = await openLoose();
  const paths = [
    '/',
    '~',
    host.home,
    '~/.local/state',
    `${state}/..`,
    `${state}-other/a`,
    '~/*',
    '~/**/*.md',
    '~/code/mcp-patchbay/src/*.ts',
    'mcp-patchbay/src/*.ts',
    '$HOME/notes.txt',
    '$HOME/code/mcp-patchbay/a',
    '${UNKNOWN}/a',
    '//server/share/a',
    'github:someone/mcp-patchbay',
  ];
  const others = [{ content: `${state}/a` }, { url: 'https://example.test/state/mcp-patchbay' }];
  expect(otherThan('allow', [...asPaths(paths), ...others])).toEqual([]);
});

it('refuses a plain path exactly when it ends up in the folder', async () => {
  const { verdict, host, state } = await openLoose();
  const step = fc.constantFrom('.', '..', 'a', 'state', 'mcp-patchbay', '.local/state/mcp-patchbay');
  fc.assert(
    fc.property(fc.array(step, { maxLength: 6 }), (steps) => {
      const isInside = !relative(state, join(host.home, ...steps)).startsWith('..');
      expect(verdict({ path: [host.home, ...steps].join('/') })).toBe(isInside ? 'deny' : 'allow');
    }),
  );
});

it('refuses to read a file of the folder as a resource', async () => {
  const { bay, state } = await openLoose();
  const reading = bay.reader.readResource(bay.servers.get('srv'), pathToFileURL(join(state, 'a')).href, {
    caller: 'model',
  });
  await expect(reading).rejects.toThrow('where Patchbay keeps approvals');
});

it('keeps the filesystem server from writing there, and lets it list the home folder', async () => {
  const host = hostWithState();
  const state = new Project(locateState(host, []).folder);
  host.folders = [host.home];
  host.claude.write('.claude.json', { mcpServers: { fs: filesystem(host.home) } });
  const bay = await open(host);
  const args = { path: state.file('planted.json'), content: '{}' };
  host.answers = ['once'];
  await expect(callText(bay, 'mcp__fs__write_file', args)).rejects.toThrow('is denied');
  expect(state.has('planted.json')).toBe(false);
  expect(await callText(bay, 'mcp__fs__list_directory', { path: host.home })).toContain('.local');
});
