import { execFileSync } from 'node:child_process';
import type { Core } from '../../../src/core/service/core';
import { open } from '../../support/core';
import { TestHost } from '../../support/host';
import { stdio, toolNamed } from '../connections/setting';

const tools = [
  toolNamed('tool'),
  toolNamed('get_item'),
  { ...toolNamed('peek'), annotations: { readOnlyHint: true } },
  { ...toolNamed('erase'), annotations: { destructiveHint: true } },
  { ...toolNamed('sign'), _meta: { 'anthropic/requiresUserInteraction': true } },
];

export const entryFor = (host: TestHost, name: string) =>
  stdio(host, 'plain', { tools, instructions: 'Be brief.' }, name);

/** A project with the approved server `srv`, for a user who has the server `mine`. Both are listed. */
export async function openRuled(host = new TestHost()) {
  host.project.servers({ srv: entryFor(host, 'srv') });
  host.claude.write('.claude.json', { mcpServers: { mine: entryFor(host, 'mine') } });
  const bay = await open(host);
  await bay.servers.approve(bay.config.current.definitions);
  return { host, bay, project: host.project };
}

export function decisionOn(bay: Core, name: string, args: Record<string, unknown> = {}) {
  const { server, tool } = bay.servers.findTool(name)!;
  return bay.policy.decide(server, tool, args);
}

export const verdictOn: (...given: Parameters<typeof decisionOn>) => string = (...given) =>
  decisionOn(...given).verdict;

export function git({ project, env }: TestHost, ...args: string[]) {
  execFileSync('git', args, { cwd: project.path, env, stdio: 'ignore' });
}
