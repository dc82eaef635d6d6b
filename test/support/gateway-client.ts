import { EventEmitter, once } from 'node:events';
import { Client } from '@modelcontextprotocol/client';
import { Client as OldClient } from '@modelcontextprotocol/sdk/client/index.js';
import { onTestFinished } from 'vitest';

export const lines = ['1.x', '2.x', '2.x, probing for the newest protocol'] as const;

export interface ClientOptions {
  line?: (typeof lines)[number];
  name?: string;
  drawsApps?: boolean;
  /** With these the client declares that it can answer. */
  elicit?: (params: Record<string, never>, signal: AbortSignal) => unknown;
  sample?: (params: object) => unknown;
}

/** A real client of the gateway, on any transport. */
export async function connectClient(transport: object, options: ClientOptions = {}) {
  const { line = '2.x', name = 'test', drawsApps, elicit, sample } = options;
  const info = { name, version: '1.0.0' };
  const capabilities = {
    ...(elicit && { elicitation: { form: {}, url: {} } }),
    ...(sample && { sampling: {} }),
    ...(drawsApps && {
      extensions: { 'io.modelcontextprotocol/ui': { mimeTypes: ['text/html;profile=mcp-app'] } },
    }),
  };
  const versionNegotiation = line === '2.x' ? undefined : { mode: 'auto' as const };
  const client = (
    line === '1.x' ? new OldClient(info) : new Client(info, { capabilities, versionNegotiation })
  ) as Client;
  if (elicit)
    client.setRequestHandler('elicitation/create', ({ params }, { mcpReq }) => elicit(params, mcpReq.signal));
  if (sample) client.setRequestHandler('sampling/createMessage', ({ params }) => sample(params));
  const events = new EventEmitter();
  const notifications: string[] = [];
  client.fallbackNotificationHandler = async ({ method, params }) => {
    notifications.push(method);
    events.emit(method, params);
  };
  onTestFinished(() => client.close());
  await client.connect(transport);

  const call = (tool: string, args = {}, more?: object) =>
    client instanceof OldClient
      ? client.callTool({ name: tool, arguments: args }, undefined, more)
      : client.callTool({ name: tool, arguments: args }, more);
  const tools = async () => (await client.listTools()).tools;
  return {
    client,
    notifications,
    call,
    tools,
    next: async (method: string) => (await once(events, `notifications/${method}`))[0],
    nextChange: () => once(events, 'notifications/tools/list_changed'),
    names: async () => (await tools()).map((tool) => tool.name),
    text: async (...given: Parameters<typeof call>) =>
      (await call(...given)).content.map((block) => block.text).join('\n'),
  };
}

/** Picks one of the choices of Patchbay's question. */
export const choose = (answer: string) => ({ action: 'accept', content: { answer } });
