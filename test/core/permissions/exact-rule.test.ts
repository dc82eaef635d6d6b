import { dirname } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { exactRules } from '../../../src/core/permissions/exact-rule';
import { Project } from '../../support/project';
import { link } from './one-tool';
import { openRuled, verdictOn } from './setting';

async function openOffering() {
  const opened = await openRuled();
  const { bay, host } = opened;
  const { server, tool } = bay.servers.findTool('mcp__srv__tool')!;
  return {
    ...opened,
    offered: (args: Record<string, unknown>) => exactRules(server, tool, args, bay),
    /** Makes this the only rule, and gives a test of whether it allows a call. */
    async allow(rule: string) {
      host.userSettings = { allowedTools: [rule] };
      await bay.config.reload();
      return (args: Record<string, unknown>) => verdictOn(bay, tool.fullName, args) === 'allow';
    },
  };
}

it('offers each plain value, and the folder of a path', async () => {
  const { offered, project } = await openOffering();
  const src = project.file('src');
  expect(offered({ repo: 'acme/shop', count: 3, path: 'src/a.ts', options: { deep: true } })).toEqual([
    { argument: 'repo', kind: 'value', value: 'acme/shop', text: 'mcp__srv__tool(repo:acme/shop)' },
    { argument: 'count', kind: 'value', value: '3', text: 'mcp__srv__tool(count:3)' },
    { argument: 'path', kind: 'folder', value: src, text: `mcp__srv__tool(path:${src}/**)` },
  ]);
  expect(offered({ paths: ['src/a.ts', 'src/b.ts'] })).toMatchObject([{ value: src }]);
});

it('offers nothing that is wide, secret or not what it seems', async () => {
  const { offered, bay, host } = await openOffering();
  bay.mask.add('hunter-two');
  const calls = [
    ...['/a', '~/a', `${dirname(host.home)}/a`, 'src/*/a', '{a,b}/c', '$HOME/a'].map((path) => ({ path })),
    ...['*', 'a)', 'a\nb', ' a', '', 'a\u202eb', 'x'.repeat(201)].map((text) => ({ text })),
    ...['is hunter-two', `ghp_${'a'.repeat(30)}`, '9f86d081884c7d659a2feaa0'].map((text) => ({ text })),
    { url: 'postgres://me:Zx81kLmQ9a@localhost/db' },
    { password: 'plain' },
    { paths: ['src/a', 'docs/b'] },
    { 'a.b': 'c', 'a:b': 'c' },
  ];
  expect(calls.flatMap(offered)).toEqual([]);
});

it('offers a path that is a folder as it is', async () => {
  const { offered, project } = await openOffering();
  project.write('src/lib/a.ts', '');
  expect(offered({ path: 'src/lib' })).toMatchObject([{ value: project.file('src/lib') }]);
  expect(offered({ path: '~' })).toEqual([]);
});

it.skipIf(process.platform === 'win32')(
  'offers no folder that a link leads out of, or to the home folder',
  async () => {
    const { offered, host, project } = await openOffering();
    link(project, 'src/out', new Project().path);
    link(new Project(host.home), 'way/home', host.home);
    expect([{ path: 'src/out/k' }, { path: '~/way/home/a' }].flatMap(offered)).toEqual([]);
  },
);

const joined = (...parts: string[]) =>
  fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength: 4 }).map((chosen) => chosen.join(''));

it('allows the call, and none with another value', async () => {
  const { offered, allow } = await openOffering();
  const text = joined('a', 'b', 'A', 'a', 'b', '1', ' ', ':', '*', '?', '(', ')', '\n', ',', '|', '!');
  await fc.assert(
    fc.asyncProperty(text, fc.array(text), async (value, others) => {
      const [rule] = offered({ text: value });
      fc.pre(rule !== undefined);
      const allows = await allow(rule.text);
      for (const other of [value, `${value}a`, `a${value}`, ...others])
        expect(allows({ text: other })).toBe(other === value);
    }),
    { numRuns: 60 },
  );
});

it('allows the call, and none in another folder', async () => {
  const { offered, allow } = await openOffering();
  const name = joined('a', 'b', 'A', 'a', 'b', '#', '!', '+', '@', '*', '?', '[a]', '{a,b}', '(a)', ',');
  await fc.assert(
    fc.asyncProperty(name, fc.array(name), async (folder, others) => {
      const [rule] = offered({ path: `${folder}/file` });
      fc.pre(rule !== undefined);
      const allows = await allow(rule.text);
      for (const other of [folder, `${folder}a`, `${folder}/..`, ...others])
        expect(allows({ path: `${other}/file` })).toBe(other === folder);
    }),
    { numRuns: 60 },
  );
});
