import { describe, expect, it } from 'vitest';
import { callText, open, until } from '../../support/core';
import { PlainEndpoint } from '../../support/http-server';
import {
  eventually,
  isAlive,
  openHttp,
  openPlain,
  serve,
  startHanging,
  stdio,
  trustingHost,
} from './setting';

describe('a process that crashes', () => {
  it('answers its call with the exit code, comes back, and does not get the call again', async () => {
    const { bay, server, project } = await openPlain();
    await expect(callText(bay, 'mcp__srv__crash')).rejects.toThrow(/code 3/);
    await until(bay, () => server.status === 'connected');
    expect(await callText(bay, 'mcp__srv__echo', { n: 1 })).toBe('{"n":1}');
    expect(project.calls('srv')).toEqual(['crash', 'echo']);
    expect(project.starts('srv')).toHaveLength(2);
  });

  it('is given up after five tries, until the user restarts it', async () => {
    const { bay, server, host, project } = await openPlain();
    await bay.servers.start(server);
    stdio(host, 'plain', { stderr: 'Error: the disk is full\n', exitCode: 1 });
    await expect(callText(bay, 'mcp__srv__crash')).rejects.toThrow();
    await until(bay, () => server.status === 'error');
    expect(server.failure?.message).toMatch(/Gave up after 5 tries.*the disk is full/);

    const starts = project.starts('srv').length;
    stdio(host, 'plain');
    await expect(callText(bay, 'mcp__srv__echo')).rejects.toThrow(/Gave up/);
    expect(project.starts('srv')).toHaveLength(starts);
    await bay.servers.start(server);
    expect(await callText(bay, 'mcp__srv__echo')).toBe('{}');
  });
});

describe('an HTTP server', () => {
  it.each([404, 400])(
    'that forgets the session (%i) gets a new one, and runs the call once',
    async (forgotten) => {
      const { bay, endpoint } = await openHttp({ forgotten });
      await callText(bay, 'mcp__srv__echo');
      endpoint.sessions.clear();
      expect(await callText(bay, 'mcp__srv__echo', { n: 2 })).toBe('{"n":2}');
      expect(endpoint.calls).toEqual(['echo', 'echo']);
    },
  );

  it('that dies during a call fails that call, and is used again when it is back', async () => {
    const { bay, http, server } = await openHttp();
    const { outcome } = await startHanging(bay);
    await http.close();
    expect(await outcome).toMatchObject({ kind: 'connection' });

    const successor = new PlainEndpoint();
    await serve(successor.handle, http.port);
    await until(bay, () => server.status !== 'connecting');
    expect(await callText(bay, 'mcp__srv__echo')).toBe('{}');
    expect(successor.calls).toEqual(['echo']);
  });

  it('is told when its session ends', async () => {
    const { bay, endpoint, server } = await openHttp();
    await bay.servers.start(server);
    expect(endpoint.sessions.size).toBe(1);
    await server.connection.stop();
    expect(endpoint.sessions.size).toBe(0);
  });
});

describe('saving the file', () => {
  it('restarts only the server whose entry changed, and ends one that was removed', async () => {
    const host = trustingHost();
    const [kept, edited, removed] = ['kept', 'edited', 'removed'].map((name) =>
      stdio(host, 'plain', {}, name),
    );
    host.project.servers({ kept, edited, removed });
    const bay = await open(host);
    await Promise.all(bay.servers.all.map((server) => bay.servers.start(server)));

    host.project.servers({ edited: { ...edited, env: { COLOUR: 'red' } }, kept });
    await bay.config.reload();
    await until(bay, () => bay.servers.get('edited').status === 'connected');
    expect(await callText(bay, 'mcp__edited__env', { name: 'COLOUR' })).toBe('red');
    expect(host.project.starts('kept').map(isAlive)).toEqual([true]);
    expect(host.project.starts('edited').map(isAlive)).toEqual([false, true]);
    await eventually(() => host.project.starts('removed').map(isAlive)).toEqual([false]);
  });

  it('leaves a server running while the file does not parse', async () => {
    const { bay, project } = await openPlain();
    const pid = await callText(bay, 'mcp__srv__pid');
    project.write('.mcp.json', '{ "mcpServers": { "srv": ');
    await bay.config.reload();
    expect(bay.config.current.faults).toMatchObject([{ hasLastGood: true }]);
    expect(await callText(bay, 'mcp__srv__pid')).toBe(pid);
  });
});

it('never runs two processes, however starts and stops race', async () => {
  const { bay, server, project } = await openPlain({ stubborn: true });
  await bay.servers.start(server);
  const race = [0, 1, 2, 3].flatMap(() => [server.connection.stop(), bay.servers.start(server)]);
  await Promise.allSettled(race);
  expect(server.status).toBe('connected');
  expect(project.starts('srv').filter(isAlive)).toHaveLength(1);
  expect(project.events('srv').filter(({ overlaps }) => overlaps)).toEqual([]);
});

it('keeps a server disabled after a reload, in each workspace of its project, and without touching a file', async () => {
  const { bay, server, host, project } = await openPlain();
  const written = project.read('.mcp.json');
  await bay.servers.start(server);
  await bay.servers.setEnabled(server, false);
  expect(project.starts('srv').map(isAlive)).toEqual([false]);
  await bay.close();

  const reloaded = await open(host);
  await expect(callText(reloaded, 'mcp__srv__echo')).rejects.toThrow(/disabled/);
  expect(project.read('.mcp.json')).toBe(written);
  host.storage = { ...host.storage, workspace: `${host.storage.workspace}-other` };
  expect((await open(host)).servers.get('srv').status).toBe('disabled');
});

it('stops an idle server where the user wants that, but not during a call', async () => {
  const host = trustingHost();
  host.userSettings.idleStopMinutes = 0.001;
  const { bay, server, project } = await openPlain({}, {}, host);
  const [slow] = await Promise.all([
    callText(bay, 'mcp__srv__slow', { milliseconds: 300 }),
    callText(bay, 'mcp__srv__echo'),
  ]);
  expect(slow).toBe('{}');
  await until(bay, () => server.status === 'disconnected');
  await callText(bay, 'mcp__srv__echo');
  expect(project.starts('srv')).toHaveLength(2);
});
