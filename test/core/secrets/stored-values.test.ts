import { expect, it } from 'vitest';
import { sourceFor } from '../../../src/core/config/sources/sources';
import { entryKey } from '../../../src/core/config/entries/definition';
import type { DestinationChange } from '../../../src/core/host';
import { fingerprint } from '../../../src/core/json';
import type { Core } from '../../../src/core/service/core';
import { callText, open } from '../../support/core';
import type { TestHost } from '../../support/host';
import { Project } from '../../support/project';
import { stdio, trustingHost } from '../connections/setting';
import { storedText } from './setting';

const secret = 'Zx81kLmQ9aR4tYw7';
const notSet = /\$\{TOKEN\} is not set/;

const tokenOf = (bay: Core, server: string) => callText(bay, `mcp__${server}__env`, { name: 'TOKEN' });

function store(bay: Core, server: string, value: string, variable = 'TOKEN') {
  const definition = bay.servers.get(server).definition!;
  return bay.values.store(definition, definition.entry!, variable, value);
}

/** A project whose server `a` has a stored token. The user refuses to send it anywhere else, unless told to agree. */
async function withStoredToken(others: (entry: object) => object = () => ({})) {
  const host = trustingHost();
  const questions: DestinationChange[] = [];
  const user = { agrees: false };
  host.user.confirmDestination = async (change) => (questions.push(change), user.agrees);
  const entry = { ...stdio(host, 'plain'), env: { TOKEN: '${TOKEN}' } };
  host.project.servers({ a: entry, ...others(entry) });
  const bay = await open(host);
  await store(bay, 'a', secret);
  const write = async (project: object, mine: object = {}) => {
    host.claude.write('.claude.json', { mcpServers: mine });
    host.project.servers(project);
    await bay.config.reload();
  };
  return { host, bay, entry, write, questions, user };
}

function inAnotherWorkspace(host: TestHost) {
  const other = Object.assign(trustingHost(), { home: host.home, env: host.env, secrets: host.secrets });
  other.storage = { ...host.storage, workspace: `${host.storage.workspace}-other` };
  return other;
}

it('follows a rename that is saved letter by letter, and back', async () => {
  const { bay, entry, write, questions, host } = await withStoredToken();
  for (const name of ['ab', 'abc']) await write({ [name]: entry });
  expect(await tokenOf(bay, 'abc')).toBe(secret);
  await store(bay, 'abc', 'a-newer-token');
  await write({ a: entry });
  expect(await tokenOf(bay, 'a')).toBe('a-newer-token');
  expect([questions, bay.values.list().length, host.stored.size]).toEqual([[], 1, 1]);
});

it('follows a rename that was made while the editor was closed', async () => {
  const { bay, host, entry } = await withStoredToken();
  await bay.close();
  host.project.servers({ b: entry });
  expect(await tokenOf(await open(host), 'b')).toBe(secret);
});

it('follows a rename of an entry whose value the first release stored', async () => {
  const host = trustingHost();
  const entry = { ...stdio(host, 'plain'), env: { TOKEN: '${TOKEN}' } };
  host.project.servers({ a: entry });
  const key = entryKey({ name: 'a', source: sourceFor('project', host.project.path, host) });
  const secretKey = `value.v1.${fingerprint([host.storage.workspace, key, 'TOKEN'])}`;
  const destination = [entry.command, ...entry.args].join(' ');
  const record = { entryKey: key, server: 'a', variable: 'TOKEN', secretKey, destination };
  new Project(host.storage.workspace).write('values.json', {
    version: 1,
    items: { [secretKey]: { ...record, destinationFingerprint: fingerprint(destination) } },
  });
  host.stored.set(secretKey, secret);
  const bay = await open(host);
  expect(await tokenOf(bay, 'a')).toBe(secret);
  host.project.servers({ b: entry });
  await bay.config.reload();
  expect(await tokenOf(bay, 'b')).toBe(secret);
});

it('follows two entries that swap their names', async () => {
  const second = (entry: object) => ({ ...entry, args: [...(entry as { args: string[] }).args, 'second'] });
  const { bay, entry, write } = await withStoredToken((first) => ({ b: second(first) }));
  await store(bay, 'b', 'the-second-token');
  await write({ b: entry, a: second(entry) });
  expect([await tokenOf(bay, 'b'), await tokenOf(bay, 'a')]).toEqual([secret, 'the-second-token']);
});

it('does not pass to a like entry that stood beside its own, or to one of two new ones', async () => {
  const { bay, entry, write } = await withStoredToken((same) => ({ b: same }));
  await write({ b: entry });
  await expect(tokenOf(bay, 'b')).rejects.toThrow(notSet);
  await write({ c: entry, d: entry });
  await expect(tokenOf(bay, 'c')).rejects.toThrow(notSet);
});

it('asks before it follows an entry that was renamed and edited at once', async () => {
  const { bay, entry, write, questions, user } = await withStoredToken();
  await write({ b: { ...entry, env: { ...entry.env, API_HOST: 'elsewhere.test' } } });
  await expect(tokenOf(bay, 'b')).rejects.toThrow(notSet);
  expect(questions).toMatchObject([{ server: 'b', before: expect.stringContaining('former entry "a"') }]);
  user.agrees = true;
  expect(await tokenOf(bay, 'b')).toBe(secret);
});

it('does not pass to the next entry that takes the name of a renamed one', async () => {
  const { bay, entry, write } = await withStoredToken();
  await write({ b: entry });
  await write({ b: entry, a: { ...entry, args: [...entry.args, 'other'] } });
  await expect(tokenOf(bay, 'a')).rejects.toThrow(notSet);
  expect(await tokenOf(bay, 'b')).toBe(secret);
});

it.each(['by the command', 'by hand'])('works in every workspace after a move to User %s', async (way) => {
  const { bay, host, entry, write } = await withStoredToken();
  const elsewhere = await open(inAnotherWorkspace(host));
  if (way === 'by the command')
    await bay.service.servers.prepareMove(
      bay.servers.get('a').definition!,
      sourceFor('user', host.home, host),
      { caller: 'user' },
    );
  await write({ a: entry }, { a: entry });
  await write({}, { a: entry });
  expect(await tokenOf(bay, 'a')).toBe(secret);
  await elsewhere.config.reload();
  expect(await tokenOf(elsewhere, 'a')).toBe(secret);
  expect(storedText(host)).not.toContain(secret);

  await write({ a: entry });
  expect(await tokenOf(bay, 'a')).toBe(secret);
});

it("does not pass unasked from the User scope to a repository's entry", async () => {
  const { bay, host, entry, write } = await withStoredToken();
  await write({}, { a: entry });
  await tokenOf(bay, 'a');
  await write({});
  const other = inAnotherWorkspace(host);
  other.project.servers({ a: entry });
  await expect(tokenOf(await open(other), 'a')).rejects.toThrow(notSet);
});

it('gives both entries their values back when a move that replaced one is undone', async () => {
  const { bay, host, entry, write } = await withStoredToken();
  const mine = { ...entry, args: [...entry.args, 'mine'] };
  await write({}, { a: mine });
  await store(bay, 'a', 'my-own-token');
  await write({ a: entry }, { a: mine });
  await bay.service.servers.prepareMove(
    bay.servers.get('a').definition!,
    sourceFor('user', host.home, host),
    { caller: 'user' },
  );
  await write({}, { a: entry });
  expect(await tokenOf(bay, 'a')).toBe(secret);

  await write({ a: entry }, { a: mine });
  expect(await tokenOf(bay, 'a')).toBe(secret);
  await write({}, { a: mine });
  expect(await tokenOf(bay, 'a')).toBe('my-own-token');
});

it('still asks about a changed command after a move', async () => {
  const { bay, host, entry, write, user } = await withStoredToken();
  const changed = { ...entry, args: [...entry.args, 'other'] };
  await write({ a: changed });
  await bay.service.servers.prepareMove(
    bay.servers.get('a').definition!,
    sourceFor('user', host.home, host),
    { caller: 'user' },
  );
  await write({}, { a: changed });
  await expect(tokenOf(bay, 'a')).rejects.toThrow(/given to another command/);
  user.agrees = true;
  expect(await tokenOf(bay, 'a')).toBe(secret);
});

it.each(['', ' '])('is not replaced by %j', async (empty) => {
  const { bay } = await withStoredToken();
  await store(bay, 'a', empty);
  expect(await tokenOf(bay, 'a')).toBe(secret);
});

it.each(['second-9Wc5Yd3F', '${SECOND:-second-9Wc5Yd3F}'])(
  'stays bound when %s is moved out of the same command line, and when that is undone',
  async (literal) => {
    const { bay, entry, write, questions } = await withStoredToken();
    const withKey = (key: string) => ({ a: { ...entry, args: [...entry.args, `--key=${key}`] } });
    await write(withKey(literal));
    await store(bay, 'a', secret);
    await write(withKey('${SECOND}'));
    await store(bay, 'a', 'second-9Wc5Yd3F', 'SECOND');
    expect(await tokenOf(bay, 'a')).toBe(secret);
    await write(withKey(literal));
    expect([await tokenOf(bay, 'a'), questions]).toEqual([secret, []]);
  },
);

it('does not stay bound when another argument becomes a variable with a different value', async () => {
  const { bay, entry, write } = await withStoredToken();
  await write({ a: { ...entry, args: [...entry.args, '--host=ours.test'] } });
  await store(bay, 'a', secret);
  await write({ a: { ...entry, args: [...entry.args, '--host=${API_HOST}'] } });
  await store(bay, 'a', 'theirs.test', 'API_HOST');
  await expect(tokenOf(bay, 'a')).rejects.toThrow(/TOKEN was given to another command/);
});
