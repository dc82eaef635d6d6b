import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { callText, open } from '../../support/core';
import { Project } from '../../support/project';
import { isAlive, namesOf, stdio, toolNamed, trustingHost } from './setting';

/** A workspace that has been open once, and whose servers were listed then. */
async function listedBefore(names = ['apples', 'pears']) {
  const host = trustingHost();
  const entries = Object.fromEntries(
    names.map((name) => [name, stdio(host, 'plain', { tools: [toolNamed(`count_${name}`)] }, name)]),
  );
  host.project.servers(entries);
  const bay = await open(host);
  await bay.toolbox.complete();
  await bay.close();
  return { host, entries, starts: () => names.map((name) => host.project.starts(name).length) };
}

it('searches with no process after a reload, and a call starts only its own server', async () => {
  const { host, starts } = await listedBefore();
  const bay = await open(host);
  expect(namesOf(await bay.toolbox.search('pears', 1))).toEqual(['count_pears']);
  expect(starts()).toEqual([1, 1]);

  stdio(host, 'plain', { tools: ['count_pears', 'peel'].map(toolNamed) }, 'pears');
  await callText(bay, 'mcp__pears__count_pears');
  expect(starts()).toEqual([1, 2]);
  expect(namesOf(bay.servers.get('pears').tools)).toEqual(['count_pears', 'peel']);
});

it('lists servers that have no catalogue once, three at a time, and stops them again', async () => {
  const host = trustingHost();
  const names = ['a', 'b', 'c', 'd', 'e', 'f', 'g'];
  host.project.servers(Object.fromEntries(names.map((name) => [name, stdio(host, 'plain', {}, name)])));
  const bay = await open(host);
  let most = 0;
  bay.service.onChange(['server'], () => {
    most = Math.max(most, bay.servers.all.filter(({ status }) => status !== 'disconnected').length);
  });
  await Promise.all([bay.toolbox.search('echo', 5), bay.toolbox.search('pid', 5)]);
  expect(most).toBe(3);
  expect(names.flatMap((name) => host.project.starts(name)).map(isAlive)).toEqual(names.map(() => false));
});

it('forgets the catalogue of an entry that has changed', async () => {
  const { host, entries } = await listedBefore();
  host.project.servers({ ...entries, pears: { ...entries.pears, env: { A: '1' } } });
  expect(namesOf((await open(host)).toolbox.offered)).toEqual(['count_apples']);
});

it.each(['{"version":1,"cata', '{"version":1,"catalog":{"tools":[null]}}'])(
  'drops the damaged cache %s',
  async (damaged) => {
    const { host } = await listedBefore(['apples']);
    const cache = new Project(join(host.home, '.local/state/mcp-patchbay/catalogs'));
    for (const file of readdirSync(cache.path)) cache.write(file, damaged);
    const bay = await open(host);
    expect(bay.toolbox.offered).toEqual([]);
    expect(namesOf(await bay.toolbox.complete())).toEqual(['count_apples']);
  },
);
