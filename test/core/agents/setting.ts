import { handleHookEvent } from '../../../src/core/agents/hook/handle';
import { readHookEvent } from '../../../src/core/agents/hook/protocol';
import { payloads, type Sender } from '../../support/hook-payloads';
import type { TestHost } from '../../support/host';
import { stdio, toolNamed } from '../connections/setting';
import { inWindow } from '../storage/setting';

/** What the hook answers to a payload, or to its text. */
export async function send(host: TestHost, payload: object | string) {
  const text = typeof payload === 'string' ? payload : JSON.stringify(payload);
  const event = readHookEvent(JSON.parse(text));
  return event && handleHookEvent(event, text, host);
}

export const answer = (host: TestHost, sender: Sender, name: string, args: unknown = {}) =>
  send(host, payloads[sender](host.project.path, name, args));

export const verdict = async (...call: Parameters<typeof answer>) =>
  (await answer(...call))?.verdict ?? 'nothing';

/** An entry whose server has these tools, and calls itself by this title. */
export const serving = (host: TestHost, id: string, tools: (string | object)[], title = id) =>
  stdio(
    host,
    'plain',
    {
      tools: tools.map((tool) => (typeof tool === 'string' ? toolNamed(tool) : tool)),
      serverInfo: { name: title },
    },
    id,
  );

/** Starts these servers in a window, or else all, and closes it. */
export function listServers(host: TestHost, ...ids: string[]) {
  host.approveAll = true;
  return inWindow(host, async ({ servers }) => {
    for (const server of servers.all)
      if (ids.length === 0 || ids.includes(server.id)) await servers.start(server);
  });
}

/** Rules in the project's editor settings, which can be on arguments too. */
export function setRules(host: TestHost, { deny = [], ask = [], allow = [] }: Record<string, string[]>) {
  host.project.write('.vscode/settings.json', {
    'patchbay.disallowedTools': deny,
    'patchbay.askTools': ask,
    'patchbay.allowedTools': allow,
  });
}
