import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { TestHost } from '../../support/host';
import { Project } from '../../support/project';
import { link, openTool } from './one-tool';

const rules = {
  allowedTools: ['mcp__srv__tool(path:src/**)'],
  disallowedTools: ['mcp__srv__tool(path:secrets/**)'],
};
const paths = (...values: string[]) => values.map((path) => ({ path }));

// Windows lets only an administrator make a link.
describe.skipIf(process.platform === 'win32')('a link', () => {
  async function openLinked() {
    const opened = await openTool(rules);
    const { project } = opened;
    for (const file of ['secrets/k', 'secrets/deep/k', 'src/lib/k', 'docs/k']) project.write(file, '');
    link(project, 'src/folder', '../secrets');
    link(project, 'src/file', project.file('secrets/k'));
    link(project, 'src/chain', 'folder');
    link(project, 'src/deep', '../secrets/deep');
    link(project, 'src/out', '../docs');
    link(project, 'src/in', 'lib');
    return opened;
  }

  it('is followed into a denied folder, also to what does not exist yet', async () => {
    const { otherThan, project } = await openLinked();
    link(project, 'src/dangling', '../secrets/new');
    link(project, 'src/circle', 'circle');
    link(project, 'src/cafe\u0301', '../secrets');
    const calls = paths(
      ...[
        'folder/k',
        'file',
        'chain/k',
        'folder/new/new',
        'dangling',
        'deep/../k',
        'circle',
        'caf\u00e9/k',
      ].map((rest) => `src/${rest}`),
      'src/none/../deep/../k',
    );
    expect(otherThan('deny', calls)).toEqual([]);
  });

  it('does not lead an allow rule out of its folder', async () => {
    const { otherThan, project } = await openLinked();
    link(project, 'src/dangling', '../new');
    expect(otherThan('ask', paths('src/out/k', 'src/out/new', 'src/dangling', 'src/out/../new'))).toEqual([]);
    expect(otherThan('allow', paths('src/in/k', 'src/in/new', 'src/new/new'))).toEqual([]);
  });

  it('counts from the moment that it is made', async () => {
    const { verdict, project } = await openTool(rules);
    expect(verdict({ path: 'src/late/k' })).toBe('allow');
    link(project, 'src/late', '../secrets');
    expect(verdict({ path: 'src/late/k' })).toBe('deny');
  });

  it("as the rule's own folder extends a deny to its target, and no allow", async () => {
    const { verdict, project } = await openTool(rules);
    const [vault, elsewhere] = [new Project(), new Project()];
    link(project, 'secrets', vault.path);
    link(project, 'src', elsewhere.path);
    expect(paths(vault.file('k'), 'src/a', elsewhere.file('a')).map(verdict)).toEqual(['deny', 'ask', 'ask']);
  });

  it('above the workspace changes nothing', async () => {
    const host = new TestHost();
    const real = host.project;
    link(new Project(host.home), 'opened', real.path);
    host.project = new Project(join(host.home, 'opened'));
    host.folders = [host.project.path];
    const { verdict } = await openTool(rules, { host });
    expect(paths('src/a', real.file('src/a'), real.file('secrets/k')).map(verdict)).toEqual([
      'allow',
      'allow',
      'deny',
    ]);
  });

  it.skipIf(process.platform !== 'linux')("to a process's own folder is uncertain", async () => {
    const { verdict } = await openTool(rules);
    expect(verdict({ path: '/proc/self/cwd/secrets/k' })).toBe('deny');
  });

  it('is followed under a rule that is written as a file URL', async () => {
    const { verdict, bay, host, project } = await openLinked();
    const root = pathToFileURL(project.path).href;
    host.userSettings = {
      allowedTools: [`mcp__srv__tool(uri:${root}/src/*)`],
      disallowedTools: [`mcp__srv__tool(uri:${root}/secrets/*)`],
    };
    await bay.config.reload();
    const uris = ['src/folder/deep/k', 'src/../secrets/k', 'src/out/k', 'src/in/k'].map(
      (rest) => `${root}/${rest}`,
    );
    expect([...uris, 'https://a.test/'].map((uri) => verdict({ uri }))).toEqual([
      'deny',
      'deny',
      'ask',
      'allow',
      'ask',
    ]);
  });

  it('never hides where the system takes a path', async () => {
    const { verdict, project } = await openLinked();
    const steps = fc.array(
      fc.constantFrom('..', '..', 'folder', 'chain', 'deep', 'out', 'in', 'lib', 'src', 'k'),
      {
        maxLength: 4,
      },
    );
    const root = realpathSync.native(project.path);
    fc.assert(
      fc.property(steps, (names) => {
        const path = ['src', ...names].join('/');
        fc.pre(existsSync(`${root}/${path}`));
        const real = `${realpathSync.native(`${root}/${path}`)}/`;
        if (real.startsWith(`${root}/secrets/`)) expect(verdict({ path })).toBe('deny');
        if (verdict({ path }) === 'allow') expect(real.startsWith(`${root}/src/`)).toBe(true);
      }),
      { numRuns: 500 },
    );
  });
});
