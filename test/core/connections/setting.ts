import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import type { Core } from '../../../src/core/service/core';
import { open } from '../../support/core';
import { TestHost } from '../../support/host';
import { listen, PlainEndpoint, type Handler } from '../../support/http-server';
import { isRunning, root } from '../../support/project';

/** A host whose user has approved every server and lets every call run, so that only connections are tested. */
export function trustingHost() {
  const host = new TestHost();
  host.approveAll = true;
  host.userSettings = { permissionMode: 'bypassPermissions' };
  return host;
}

/** An entry for a stdio server of test/servers. Calling it again with the same name changes the script only. */
export function stdio(
  host: TestHost,
  program: 'plain' | 'current' | 'tasks',
  script: object = {},
  name = 'srv',
) {
  const file = host.project.write(`.scripts/${name}.json`, script);
  return { command: process.execPath, args: [join(root, `test/servers/${program}.mjs`), file] };
}

/** Opens the core on a project whose one server, `srv`, has this entry. Nothing is started. */
export async function openWith(host: TestHost, entry: object) {
  host.project.servers({ srv: entry });
  const bay = await open(host);
  return { host, project: host.project, bay, server: bay.servers.get('srv') };
}

export function openPlain(script: object = {}, fields: object = {}, host = trustingHost()) {
  return openWith(host, { ...stdio(host, 'plain', script), ...fields });
}

export async function serve(handler: Handler, port?: number) {
  const server = await listen(handler, port);
  onTestFinished(async () => void (await server.close()));
  return { ...server, url: `${server.origin}/mcp` };
}

export async function openHttp(script = {}, fields: object = {}, host = trustingHost()) {
  const endpoint = new PlainEndpoint(script);
  const http = await serve(endpoint.handle);
  return { endpoint, http, ...(await openWith(host, { type: 'http', url: http.url, ...fields })) };
}

/** Starts `srv`, which must fail, and gives the failure as the tree and the squiggle get it. */
export async function failureOf({ bay }: { bay: Core }) {
  const server = bay.servers.get('srv');
  await expect(bay.servers.start(server)).rejects.toThrow();
  return { message: server.failure?.message, field: server.failure?.field };
}

/** Calls `hang`, and resolves when the server is at work on it. */
export async function startHanging(bay: Core, signal?: AbortSignal) {
  let outcome!: Promise<unknown>;
  const progress = await new Promise((onProgress, reject) => {
    const call = bay.gate.call({ name: 'mcp__srv__hang', arguments: {}, caller: 'user', signal, onProgress });
    outcome = call.catch((error: unknown) => (reject(error), error));
  });
  return { progress, outcome };
}

/** For what gives no event, such as another process's file. */
export const eventually = <T>(read: () => T) => expect.poll(read, { timeout: 20_000, interval: 20 });

/** An orphan that has ended stays a zombie where the container's first process does not reap it. */
export function isAlive(pid: number) {
  if (process.platform !== 'linux') return isRunning(pid);
  try {
    return !/\) [ZX] /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

export const toolNamed = (name: string) => ({ name, inputSchema: { type: 'object' } });
export const namesOf = (items: readonly { name: string }[] = []) => items.map(({ name }) => name);
