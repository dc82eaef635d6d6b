import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { open } from '../../support/core';
import { TestHost } from '../../support/host';
import type { Project } from '../../support/project';
import { stdio } from '../connections/setting';
import { verdictOn } from './setting';

export type Args = Record<string, unknown>;

interface Options {
  schema?: object;
  /** What to add to the server's entry. `args` go after its own. */
  entry?: { args?: string[]; cwd?: string; env?: Record<string, string> };
  host?: TestHost;
}

/** A project whose approved and listed server `srv` has the one tool `tool`, under these user settings. */
export async function openTool(settings: Args, { schema, entry, host = new TestHost() }: Options = {}) {
  const own = stdio(host, 'plain', { tools: [{ name: 'tool', inputSchema: { type: 'object', ...schema } }] });
  host.userSettings = settings;
  host.project.servers({ srv: { ...own, ...entry, args: [...own.args, ...(entry?.args ?? [])] } });
  const bay = await open(host);
  await bay.servers.approve(bay.config.current.definitions);
  const verdict = (args: Args) => verdictOn(bay, 'mcp__srv__tool', args);
  return {
    bay,
    host,
    project: host.project,
    verdict,
    /** The calls that get another verdict than this one. */
    otherThan: (expected: string, calls: Args[]) => calls.filter((args) => verdict(args) !== expected),
  };
}

export function link(project: Project, name: string, target: string) {
  mkdirSync(dirname(project.file(name)), { recursive: true });
  symlinkSync(target, project.file(name));
}
