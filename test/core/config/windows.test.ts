import { expect, it, onTestFinished } from 'vitest';
import { importLocations } from '../../../src/core/authoring/import';
import { projectKeys } from '../../../src/core/config/sources/sources';
import { open } from '../../support/core';
import { TestHost } from '../../support/host';
import { Project } from '../../support/project';

it.each([
  ['c:\\work\\app', ['C:/work/app', 'c:/work/app', 'C:\\work\\app', 'c:\\work\\app']],
  ['\\\\nas\\app', ['//nas/app', '\\\\nas\\app']],
  ['/work/a\\b', ['/work/a\\b']],
])('knows the keys that %s can have in .claude.json', (path, keys) => {
  expect(projectKeys(path)).toEqual(keys);
});

it("reads a project's servers and switches under each spelling of its path", async () => {
  // Elsewhere than on Windows the path is relative, and must not lead into this repository.
  const before = process.cwd();
  process.chdir(new Project().path);
  onTestFinished(() => process.chdir(before));
  const host = new TestHost();
  host.folders = ['c:\\patchbay-test\\app'];
  host.claude.write('.claude.json', {
    projects: {
      'c:/patchbay-test/app': { mcpServers: { both: { command: 'lower' }, lower: { command: 'lower' } } },
      'C:/patchbay-test/app': { mcpServers: { both: { command: 'upper' }, off: { command: 'upper' } } },
      'C:\\patchbay-test\\app': { disabledMcpServers: ['off'] },
    },
  });
  const { servers } = await open(host);
  expect(servers.all.map(({ id, status, definition }) => [id, status, definition?.entry])).toMatchObject([
    ['both', 'disconnected', { command: 'upper' }],
    ['off', 'disabled', { command: 'upper' }],
    ['lower', 'disconnected', { command: 'lower' }],
  ]);
});

it('offers the file of a Claude Desktop that was installed as a package', () => {
  const local = new Project();
  const inside = 'LocalCache/Roaming/Claude/claude_desktop_config.json';
  const path = local.write(`Packages/Claude_abc123/${inside}`, {});
  local.write(`Packages/Other_abc123/${inside}`, {});
  const offered = (LOCALAPPDATA: string) =>
    importLocations({ folders: [], home: 'C:\\Users\\a', env: { LOCALAPPDATA }, platform: 'win32' })
      .filter(({ client }) => client === 'Claude Desktop')
      .map((location) => location.path);
  const usual = 'C:\\Users\\a\\AppData\\Roaming\\Claude\\claude_desktop_config.json';
  expect(offered(local.path)).toEqual([path, usual]);
  expect(offered(local.file('missing'))).toEqual([usual]);
});
