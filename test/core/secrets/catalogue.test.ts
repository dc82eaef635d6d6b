import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { callText, open } from '../../support/core';
import { Project } from '../../support/project';
import { namesOf, openPlain, stdio, toolNamed, trustingHost } from '../connections/setting';
import { storedText } from './setting';

const secret = 'Zx81kLmQ9a';
const toolWith = (name: string, properties: object, description?: string) => ({
  name,
  description,
  inputSchema: { type: 'object', properties },
});

it('calls a tool whose name holds the password, also from the cache and the history', async () => {
  const tools = [toolWith('postgres_query', { engine: { enum: ['postgres'] } }, 'Logs in with postgres.')];
  const { bay, host, project, server } = await openPlain(
    { tools },
    { env: { POSTGRES_PASSWORD: 'postgres' } },
  );
  await callText(bay, 'mcp__srv__postgres_query', { engine: 'postgres' });
  expect(project.calls('srv')).toEqual(['postgres_query']);
  expect(server.catalog?.tools).toEqual([{ ...tools[0], description: 'Logs in with ••••.' }]);
  expect(bay.history.calls[0].name).toBe('mcp__srv__postgres_query');
  await bay.close();
  expect(namesOf((await open(host)).toolbox.offered)).toEqual(['postgres_query']);
});

it("leaves a server's tools alone, whichever other server with a password ran first", async () => {
  const host = trustingHost();
  host.userSettings = { allowedTools: ['mcp__db', 'mcp__users'] };
  const tools = [toolWith('join', { password: { type: 'string' } }, 'Takes a password.')];
  host.project.servers({
    db: { ...stdio(host, 'plain', {}, 'db'), env: { DB_PASSWORD: 'password' } },
    users: stdio(host, 'plain', { tools }, 'users'),
  });
  const bay = await open(host);
  const users = bay.servers.get('users');
  for (const server of [users, bay.servers.get('db'), users]) await bay.servers.start(server);
  expect(users.catalog?.tools).toEqual(tools);
  expect(await callText(bay, 'mcp__users__join', { password: 'x' })).toBe('{"password":"x"}');
});

it('keeps a number that holds the password, and stores none of it', async () => {
  const tools = [toolWith('count', { n: { type: 'number', maximum: 1234567 } }, 'The password is 123456.')];
  const { bay, host, server } = await openPlain({ tools }, { env: { DB_PASSWORD: '123456' } });
  await bay.servers.start(server);
  expect(server.catalog?.tools).toEqual([{ ...tools[0], description: 'The password is ••••.' }]);
  await bay.close();
  expect(storedText(host)).toContain('The password is ••••.');
  expect(storedText(host)).not.toMatch(/\b123456/);
});

it('tells prose from data by its place in the schema', async () => {
  const data = { description: secret };
  const propertiesWith = (prose: string) => ({
    description: { const: secret, title: prose },
    enum: { description: prose, examples: [prose], default: data, enum: [data], pattern: secret },
  });
  const { bay, server } = await openPlain(
    { tools: [toolWith('a', propertiesWith(secret))] },
    { env: { TOKEN: secret } },
  );
  await bay.servers.start(server);
  expect(server.tools[0].inputSchema.properties).toEqual(propertiesWith('••••'));
});

it('notices the change of a tool that holds a secret, and only that, after a reload', async () => {
  const host = trustingHost();
  host.userSettings = { allowedTools: ['mcp__srv'] };
  const script = (description: string) => ({
    tools: [toolWith(`get_${secret}`, { [secret]: {} }, description)],
  });
  const changedAfterStart = async (description: string) => {
    const { bay, server } = await openPlain(script(description), { env: { TOKEN: secret } }, host);
    await bay.servers.start(server);
    const changed = bay.policy.hasChanged(server, server.tools[0]);
    await bay.close();
    return changed;
  };
  expect([await changedAfterStart('A'), await changedAfterStart('A'), await changedAfterStart('B')]).toEqual([
    false,
    false,
    true,
  ]);
  expect(storedText(host)).not.toContain(secret);
});

it.each([
  ['query', ['query']],
  ['••••_query', []],
])('offers from a cache of version 1 that has the tool %s: %j', async (name, offered) => {
  const { bay, host, server } = await openPlain();
  await bay.servers.start(server);
  await bay.close();
  const cache = new Project(join(host.home, '.local/state/mcp-patchbay/catalogs'));
  const tools = [{ ...toolNamed(name), description: 'With ••••.' }];
  cache.write(readdirSync(cache.path)[0], {
    version: 1,
    catalog: { tools, resources: [], templates: [], prompts: [] },
  });
  expect(namesOf((await open(host)).servers.get('srv').tools)).toEqual(offered);
});
