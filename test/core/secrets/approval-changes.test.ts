import { expect, it } from 'vitest';
import { entryKey } from '../../../src/core/config/entries/definition';
import { fingerprint } from '../../../src/core/json';
import { describeEntries } from '../../../src/core/review/describe-entry';
import { open } from '../../support/core';
import { TestHost } from '../../support/host';
import { Project } from '../../support/project';
import { openWith } from '../connections/setting';

const [first, second] = ['Zx81kLmQ9a', 'R4tYw7Vb2n'];
const node = (fields: object) => ({ command: 'node', ...fields });

async function textAfterEdit(before: Record<string, object>, after: object, host = new TestHost()) {
  host.project.servers(before);
  const bay = await open(host);
  for (const { definition } of bay.servers.all) await bay.approvals.approve(definition!, bay.config.current);
  host.project.servers(after);
  await bay.config.reload();
  const definitions = bay.servers.all.map(({ definition }) => definition!);
  return describeEntries(definitions, bay.service);
}

const changesIn = (text: string) => text.split('\n').filter((line) => /^[−+~] /.test(line));

it.each([
  [
    { env: { TOKEN: first, PASSWORD: 'same-secret', MODE: 'a' } },
    { env: { TOKEN: second, PASSWORD: 'same-secret', MODE: 'b' } },
    ['~ env.TOKEN: a secret has changed', '− env.MODE: "a"', '+ env.MODE: "b"'],
  ],
  [
    { args: ['a', '--token', first] },
    { args: ['b', '--token', second] },
    ['~ args: a secret has changed', '− args: ["a","--token","••••"]', '+ args: ["b","--token","••••"]'],
  ],
  [{ env: { TOKEN: first } }, { env: { TOKEN: first }, cwd: 'x' }, ['+ cwd: "x"']],
  [{ env: { TOKEN: first } }, { env: { TOKEN: '${T}' } }, ['− env.TOKEN: "••••"', '+ env.TOKEN: "${T}"']],
])('names each change from %j to %j', async (before, after, lines) => {
  expect(changesIn(await textAfterEdit({ a: node(before) }, { a: node(after) }))).toEqual(lines);
});

it('starts with the changes', async () => {
  const text = await textAfterEdit({ a: node({}) }, { a: node({ cwd: 'x' }) });
  expect(text).toMatch(/^Changed since you approved it:\n\+ cwd/);
});

it("puts every entry's changes before the rules, and shows the changed part of a long value", async () => {
  const host = new TestHost();
  host.userSettings = { allowedTools: Array.from({ length: 20 }, (_, index) => `mcp__a__tool${index}`) };
  const long = Array.from({ length: 300 }, (_, index) => `--option${index}`);
  const text = await textAfterEdit(
    { a: node({ args: long }), b: node({}) },
    { a: node({ args: long.with(200, '--unsafe') }), b: node({ cwd: 'x' }) },
    host,
  );
  expect(text.slice(0, 400)).toMatch(
    /^Changed since you approved a:\n−.*--option200.*\n\+.*--unsafe.*\n\nChanged since you approved b:\n\+ cwd/,
  );
  expect(text).toContain('Runs unasked: mcp__a__tool19');
});

it.each([
  [first, []],
  [second, ['~ env.TOKEN: a secret has changed']],
])(
  'tells from an approval of the first release whether the secret is still the same: %s',
  async (token, lines) => {
    const host = new TestHost();
    const entryWith = (TOKEN: string) => ({ type: 'stdio', command: 'node', args: [], env: { TOKEN } });
    const { bay, server } = await openWith(host, { ...entryWith(token), args: ['new'] });
    await bay.close();
    const approval = { fingerprint: fingerprint(entryWith(first)), entry: entryWith('••••') };
    new Project(host.storage.workspace).write('approvals.json', {
      version: 1,
      items: { [entryKey(server.definition!)]: approval },
    });
    expect(changesIn(describeEntries([server.definition!], (await open(host)).service))).toEqual([
      ...lines,
      '− args: []',
      '+ args: ["new"]',
    ]);
  },
);
