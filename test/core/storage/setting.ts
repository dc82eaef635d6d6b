import { join } from 'node:path';
import { open } from '../../support/core';
import { TestHost } from '../../support/host';
import { Project } from '../../support/project';
import { stdio, toolNamed } from '../connections/setting';

export type Core = Awaited<ReturnType<typeof open>>;

export const keyOf = ({ project }: TestHost, name = 'srv') =>
  JSON.stringify([project.file('.mcp.json'), '', name]);

/** An entry whose server has the tools `a` and `b`, with these descriptions. Calling it again changes only those. */
export const offering = (host: TestHost, descriptions: Record<string, string> = {}, name = 'srv') =>
  stdio(
    host,
    'plain',
    { tools: ['a', 'b'].map((tool) => ({ ...toolNamed(tool), description: descriptions[tool] })) },
    name,
  );

/** A user who allows every tool, with the project's server `srv` and a server of their own, `mine`. */
export function hostWithServers() {
  const host = new TestHost();
  host.userSettings = { allowedTools: ['mcp__srv', 'mcp__mine'] };
  host.project.servers({ srv: offering(host) });
  host.claude.write('.claude.json', { mcpServers: { mine: offering(host, {}, 'mine') } });
  return host;
}

let windows = 0;

/** The same user in another window, which has its own workspace storage. */
export function windowOn(host: TestHost, ...folders: string[]) {
  const other = new TestHost();
  const { home, env, claude, userSettings } = host;
  const storage = { ...host.storage, workspace: join(host.storage.global, `window-${++windows}`) };
  const project = new Project(folders[0] ?? host.project.path);
  return Object.assign(other, { home, env, claude, userSettings, storage, project, folders });
}

export const statusOf = (core: Core, id = 'srv') => core.servers.get(id).status;
export const approve = (core: Core, id = 'srv') => core.servers.approve([core.servers.get(id).definition!]);
export const revoke = (core: Core, id = 'srv') => core.approvals.revoke(core.servers.get(id).definition!);
export const disable = (core: Core, id = 'srv') => core.servers.setEnabled(core.servers.get(id), false);
export const enable = (core: Core, id = 'srv') => core.servers.setEnabled(core.servers.get(id), true);
export const calledIn = (core: Core) => core.history.calls.map(({ name }) => name);

export function changedIn(core: Core, id = 'srv') {
  const server = core.servers.get(id);
  return server.tools.filter((tool) => core.known.hasChanged(server, tool)).map(({ name }) => name);
}

/** Opens a window, does one thing there, and closes it. */
export async function inWindow<T>(host: TestHost, work: (core: Core) => T) {
  const core = await open(host);
  const result = await work(core);
  await core.close();
  return result;
}
