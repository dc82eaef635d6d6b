import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { changeSandboxSetting } from '../../../src/core/confinement/sandbox-setting';
import { settingKeyOf } from '../../../src/core/confinement/settings';
import type { TestHost } from '../../support/host';
import { Project, root } from '../../support/project';
import { isAlive, openWith, serve, trustingHost } from '../connections/setting';
// Bundles the command line, which is also the wrapper.
import '../../cli/program';

export const hasSandbox = process.platform === 'linux' || process.platform === 'darwin';
export const isLinux = process.platform === 'linux';
export const probe = { command: process.execPath, args: [join(root, 'test/servers/probe.mjs')] };

/** Its project lies in its home folder, as most people's does. */
export function hostAtHome() {
  const host = trustingHost();
  host.project = new Project(join(host.home, 'code/shop'));
  host.folders = [host.project.path];
  host.env.XDG_CACHE_HOME = undefined;
  return host;
}

/** Opens the core on one sandboxed server, `srv`. Nothing is started. */
export async function openSandboxed(fields: object = {}, host: TestHost = hostAtHome()) {
  const opened = await openWith(host, { ...probe, sandboxEnabled: true, ...fields });
  const { bay, server } = opened;
  const call = async (tool: string, args: object = {}) => {
    const result = await bay.gate.call({ name: `mcp__srv__${tool}`, arguments: args, caller: 'user' });
    const text = result.content.map((block) => (block.type === 'text' ? block.text : '')).join('\n');
    return result.isError ? `Error: ${text}` : text;
  };
  const setOwn = async (value: unknown) => {
    host.userSettings.sandbox = { [settingKeyOf(server.definition!, host.home)]: value };
    await bay.config.reload();
  };
  /** What a click on Allow does, for the latest refusal. */
  const allow = async () => {
    const { list, item } = server.refusals.at(-1)!.grant!;
    const [own] = Object.values(host.userSettings.sandbox ?? {});
    const items = [...server.confinement!.repository[list], item];
    await setOwn(changeSandboxSetting(own, { list, items }));
  };
  return { ...opened, home: new Project(host.home), call, allow, setOwn };
}

/** A web server of the test's own, with the paths that it was asked for. */
export async function website() {
  const paths: string[] = [];
  const { origin } = await serve((request, response) => {
    paths.push(request.url!);
    response.end('hello');
  });
  return { origin, host: new URL(origin).host, paths };
}

/** The living processes that have the text in their command line or their environment. Linux only. */
export function processesWith(text: string) {
  const read = (pid: number, file: string) => {
    try {
      return readFileSync(`/proc/${pid}/${file}`, 'utf8').replaceAll('\0', ' ');
    } catch {
      return '';
    }
  };
  return readdirSync('/proc')
    .map(Number)
    .filter((pid) => pid > 0 && pid !== process.pid && isAlive(pid))
    .filter((pid) => (read(pid, 'cmdline') + read(pid, 'environ')).includes(text))
    .map((pid) => ({ pid, line: read(pid, 'cmdline') }));
}
