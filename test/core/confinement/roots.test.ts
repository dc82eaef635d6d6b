import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { listMirrors } from '../../../src/core/config/mirror/file';
import type { Core } from '../../../src/core/service/core';
import { locateState } from '../../../src/core/storage/location';
import { run } from '../../cli/program';
import { callText, open, until } from '../../support/core';
import type { TestHost } from '../../support/host';
import { filesystem } from '../../support/project';
import { writeOld } from '../permissions/outside-editor';
import { approveAhead, approveAsEarlierRelease, dialogOf, hostGiving, read } from './setting';

const denied = 'Access denied';
const rootsIn = (bay: Core) => bay.servers.get('fs').confinement?.roots.folders;
const statusIn = (bay: Core) => bay.servers.get('fs').status;

async function openApproved(host: TestHost) {
  const bay = await open(host);
  await approveAhead(bay);
  return bay;
}

async function readOutside(host: TestHost, path: string, ...flags: string[]) {
  const { stdout, stderr } = await run(host, [
    'call',
    ...flags,
    'mcp__fs__read_text_file',
    JSON.stringify({ path }),
  ]);
  return stdout + stderr;
}

describe('a server that is given a folder', () => {
  it('reads that folder and no other, as its approval shows', async () => {
    const { host, project } = hostGiving('./docs');
    const bay = await openApproved(host);
    expect(dialogOf(bay).match(/^Root.*/gm)).toEqual([`Root: ${project.file('docs')}`]);
    expect(await read(bay, project.file('docs/a.md'))).toBe('in docs/a.md');
    expect(await read(bay, project.file('.env'))).toContain(denied);
    expect(await readOutside(host, project.file('docs/a.md'))).toContain('in docs/a.md');
    expect(await readOutside(host, project.file('.env'))).toContain(denied);
  });

  it("does not get its launcher's folder", async () => {
    const { host, project } = hostGiving('');
    const { command, args } = filesystem('api');
    project.servers({
      fs: { command: 'sh', args: ['-c', `cd docs && exec "${command}" ${args.join(' ')}`] },
    });
    const bay = await openApproved(host);
    expect(await read(bay, 'b.md')).toBe('in docs/api/b.md');
    expect(await read(bay, project.file('docs/a.md'))).toContain(denied);
  });

  it('takes a folder that the user stored, which the approval could only announce', async () => {
    const { host, project, notes } = hostGiving('${VAULT}');
    const bay = await openApproved(host);
    expect(dialogOf(bay)).toContain('Root, if your value makes it a folder: ${VAULT}');
    const [definition] = bay.config.current.definitions;
    await bay.values.store(definition, definition.entry!, 'VAULT', notes.path);
    expect(await read(bay, notes.file('n.md'))).toBe('a note');
    expect(await read(bay, project.file('.env'))).toContain(denied);
  });

  it.each(['.', '${workspaceFolder}'])(
    'does not get the home folder for %s in an untrusted workspace',
    async (folder) => {
      const { host, project, notes } = hostGiving('');
      project.servers({});
      host.claude.write('.claude.json', { mcpServers: { fs: filesystem(folder) } });
      host.trusted = false;
      const bay = await open(host);
      await expect.poll(() => read(bay, notes.file('n.md'))).toContain(denied);
      expect(await read(bay, project.file('docs/a.md'))).toBe('in docs/a.md');
    },
  );

  it.each([
    ['./docs', {}],
    ['.', { fs: ['docs'] }],
  ])('is held to rules on paths that start from its root (%s)', async (folder, roots) => {
    const { host } = hostGiving(folder);
    host.userSettings = { roots, disallowedTools: ['mcp__fs__read_text_file(path:docs/api/**)'] };
    const bay = await openApproved(host);
    expect(await read(bay, 'a.md')).toBe('in docs/a.md');
    await expect(read(bay, 'api/b.md')).rejects.toThrow('deny rule');
  });
});

it('gives the workspace to a server that is given no folder', async () => {
  const { host, project } = hostGiving('');
  const { command, args } = filesystem('');
  project.servers({ fs: { command, args: args.slice(0, 1) } });
  const bay = await openApproved(host);
  await expect.poll(() => callText(bay, 'mcp__fs__list_allowed_directories')).toContain(project.path);
});

describe('a folder outside the workspace', () => {
  it.each<[string, (host: TestHost) => unknown]>([
    ['an approval of an earlier release', approveAsEarlierRelease],
    [
      "Claude Code's settings",
      ({ claude }) => claude.write('settings.json', { enableAllProjectMcpServers: true }),
    ],
  ])('is not covered by %s, as one inside is', async (_, approve) => {
    const { host, project, notes } = hostGiving('');
    project.servers({ fs: filesystem('~/notes'), inside: filesystem('./docs') });
    await approve(host);
    const bay = await open(host);
    expect([statusIn(bay), bay.servers.get('inside').status]).toEqual(['pending-approval', 'disconnected']);
    expect(dialogOf(bay)).toContain(`Root, outside the workspace: ${notes.path}`);
    expect(await readOutside(host, notes.file('n.md'))).toContain(
      `It is given ${notes.path}, outside the workspace. Read its entry, then add --trust.`,
    );
    await approveAhead(bay);
    expect(await read(bay, notes.file('n.md'))).toBe('a note');
  });

  it('is covered by --trust', async () => {
    const { host, notes } = hostGiving('~/notes');
    expect(await readOutside(host, notes.file('n.md'), '--trust')).toContain('a note');
  });

  it("needs no approval in the user's own entry", async () => {
    const { host, project, notes } = hostGiving('');
    project.servers({});
    host.claude.write('.claude.json', { mcpServers: { fs: filesystem('~/notes') } });
    const bay = await open(host);
    expect(await read(bay, notes.file('n.md'))).toBe('a note');
    expect(await read(bay, project.file('.env'))).toContain(denied);
  });

  it.each([
    ['the entry', {}],
    ["the user's settings", { fs: ['docs'] }],
  ])('needs approval once a folder of %s has become a link to it', async (_, roots) => {
    const { host, project, notes } = hostGiving('./docs');
    host.userSettings = { roots };
    const bay = await openApproved(host);
    rmSync(project.file('docs'), { recursive: true });
    symlinkSync(notes.path, project.file('docs'));
    await expect(read(bay, notes.file('n.md'))).rejects.toThrow('further than was approved');
    expect(dialogOf(bay)).toContain(`${notes.path} (through the link ${project.file('docs')})`);
    await approveAhead(bay);
    expect(await read(bay, notes.file('n.md'))).toBe('a note');

    rmSync(project.file('docs'));
    symlinkSync(host.home, project.file('docs'));
    expect(statusIn(await open(host))).toBe('pending-approval');
  });

  it("is shown even while the repository's settings narrow it away", async () => {
    const { host, notes } = hostGiving('~/notes');
    host.workspaceSettings = { roots: { fs: ['docs'] } };
    expect(dialogOf(await open(host))).toContain(`Root, outside the workspace: ${notes.path}`);
  });
});

describe('patchbay.roots', () => {
  it("of the user takes the place of the entry's folders, on the command line too", async () => {
    const { host, project, notes } = hostGiving('./docs');
    host.userSettings = { roots: { fs: ['~/notes', '${workspaceFolder}/src'] } };
    const bay = await openApproved(host);
    expect(await read(bay, project.file('docs/a.md'))).toContain(denied);
    expect(await read(bay, project.file('src/c.ts'))).toBe('in src/c.ts');
    await bay.close();
    expect(await readOutside(host, notes.file('n.md'))).toContain('a note');
    expect(await readOutside(host, project.file('docs/a.md'))).toContain(denied);

    // Earlier releases take any other key of `rules`, or another version, for damage.
    const mirror = JSON.parse(readFileSync(listMirrors(locateState(host, []).folder)[0], 'utf8'));
    expect(mirror.version).toBe(1);
    expect(mirror.rules).toEqual({ allowedTools: [], askTools: [], disallowedTools: [], exposedTools: {} });
  });

  it.each<[unknown, string[]]>([
    [['docs/api'], ['docs/api']],
    ['docs/api', ['docs/api']],
    [['.'], ['docs']],
    [['/'], ['docs']],
    [['docs/../src', '~/notes'], []],
    [['docs/out'], []],
    [[], []],
    [[''], []],
    [7, []],
  ])('of a repository only narrows: %j', async (list, expected) => {
    const { host, project, notes } = hostGiving('./docs');
    symlinkSync(notes.path, project.file('docs/out'));
    host.workspaceSettings = { roots: { fs: list } };
    const bay = await openApproved(host);
    expect(rootsIn(bay)).toEqual(expected.map((folder) => project.file(folder)));
    for (const path of [project.file('.env'), project.file('src/c.ts'), notes.file('n.md')])
      expect(await read(bay, path)).toContain(denied);
  });

  it("of a repository narrows the user's too, and holds on the command line", async () => {
    const { host, project } = hostGiving('.');
    host.userSettings = { roots: { fs: ['docs'] } };
    await (await openApproved(host)).close();
    writeOld(project, '.vscode/settings.json', { 'patchbay.roots.fs': ['docs/api', 'src'] });
    const { stdout } = await run(host, ['call', 'mcp__fs__list_allowed_directories', '{}']);
    expect(stdout.trim().split('\n').slice(1)).toEqual([project.file('docs/api')]);
  });

  it.each([[[]], [['src']], [['docs/none']]])(
    "of a repository cannot undo the user's with %j",
    async (list) => {
      const { host, project } = hostGiving('.');
      host.userSettings = { roots: { fs: ['docs'] } };
      host.workspaceSettings = { roots: { fs: list } };
      await expect(read(await openApproved(host), project.file('.env'))).rejects.toThrow(
        'no folder that exists',
      );
    },
  );

  it('starts a running server again when it changes', async () => {
    const { host, project } = hostGiving('.');
    const bay = await openApproved(host);
    expect(await read(bay, project.file('.env'))).toBe('in .env');
    host.userSettings = { roots: { fs: ['docs'] } };
    await bay.config.reload();
    await until(bay, () => statusIn(bay) === 'connected');
    expect(await read(bay, project.file('.env'))).toContain(denied);
  });

  it('holds from the first call, though the server takes a while to go through its roots', async () => {
    const { host, project } = hostGiving('.');
    const folders = Array.from({ length: 40 }, (_, n) => `part${n}`);
    for (const folder of folders) project.write(`${folder}/a.md`, '');
    host.userSettings = { roots: { fs: folders } };
    const bay = await openApproved(host);
    for (let start = 0; start < 4; start++) {
      expect(await read(bay, project.file('.env'))).toContain(denied);
      await bay.servers.get('fs').connection.stop();
    }
  });
});
