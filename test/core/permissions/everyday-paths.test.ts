import { expect, it } from 'vitest';
import { TestHost } from '../../support/host';
import { openTool } from './one-tool';

const denying = { allowedTools: ['mcp__srv'], disallowedTools: ['mcp__srv__*(path:secrets/**)'] };
const asPaths = (...paths: string[]) => paths.map((path) => ({ path }));
const everyday = [
  'routes/$id.tsx',
  'routes/$lang/$postId.edit.tsx',
  '$id.tsx',
  '$.tsx',
  'out/Foo$Bar.class',
  'Notes: May.md',
  'backup-2025-01-01T10:30:00.sql',
  '~$report.docx',
];

it('does not deny a file for a dollar sign, a colon or a tilde in its name', async () => {
  const host = new TestHost();
  host.env.LANG = 'C';
  const { otherThan } = await openTool(denying, { host });
  expect(otherThan('allow', asPaths(...everyday))).toEqual([]);
  expect(otherThan('deny', asPaths(...everyday.map((name) => `secrets/${name}`)))).toEqual([]);
});

it('allows such a file, unless it leads out of the folder where the name is unset', async () => {
  const { otherThan } = await openTool({ allowedTools: ['mcp__srv__tool(path:src/**)'] });
  expect(otherThan('allow', asPaths(...everyday.map((name) => `src/${name}`)))).toEqual([]);
  expect(otherThan('ask', asPaths('src/$none/../a', 'src/.$none./a', 'src/$UP/a'))).toEqual([]);
});

it('denies a name that the server could expand', async () => {
  const host = new TestHost();
  host.env.inherited = 'secrets';
  const entry = { env: { own: 'secrets' }, args: ['-e', 'passed=secrets'] };
  const { otherThan } = await openTool(denying, { host, entry });
  const set = [
    '$inherited',
    '$own',
    '$passed',
    '$ANY',
    '${any}',
    '%any%',
    '$pwd',
    '$env:any',
    '$npm_config_x',
  ];
  expect(
    otherThan('deny', [
      ...asPaths(...set.map((name) => `a/${name}/k`)),
      ...asPaths('secrets$none/k', './$none/secrets/k', '~root/k', '~$none"x"/k', 'file: k', 'vault:k'),
      { path: 'k', cwd: '$own' },
    ]),
  ).toEqual([]);
});

it('does not take code or a sentence beside a path for another path', async () => {
  const { otherThan } = await openTool(denying);
  const beside = (others: object[]) => others.map((other) => ({ path: 'a.ts', ...other }));
  const code = ['const a = `${b}/c`;', 'const a = b * 2', 'select * from t', 'log(`${a}`)', '// note'];
  expect(
    otherThan('allow', beside([...code.map((source) => ({ source })), { input: '$HOME is unset' }])),
  ).toEqual([]);
  const paths = ['${X}', 'my files/${X}', 'year=2025/${X}', 'a = b/../${X}/k', 'a = b/../secrets/k'];
  expect(
    otherThan(
      'deny',
      beside([...paths.map((source) => ({ source })), { input: '$HOME' }, { to: '$X a b/k' }]),
    ),
  ).toEqual([]);
});
