import { EventEmitter, once } from 'node:events';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Client as OldClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as OldTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { onTestFinished } from 'vitest';
import { Gateway, type GatewayAddress } from '../../../src/core/gateway/gateway';
import { openWith } from './setting';

export async function openGateway(...given: Parameters<typeof openWith>) {
  const setting = await openWith(...given);
  const gateway = new Gateway(setting.bay.service, setting.tools);
  onTestFinished(() => gateway.close());
  const address = await gateway.start();
  return { ...setting, gateway, address, connect: (line: Line = '2.x') => connect(address, line) };
}

export const lines = ['1.x', '2.x', '2.x, probing for the newest protocol'] as const;
type Line = (typeof lines)[number];

/** Resolves once the client's stream for notifications is open. */
async function connect({ url, headers }: GatewayAddress, line: Line) {
  const info = { name: 'test', version: '1.0.0' };
  const events = new EventEmitter();
  const streaming = once(events, 'stream');
  const options = {
    requestInit: { headers },
    async fetch(target: string | URL, init?: RequestInit) {
      const response = await fetch(target, init);
      if (init?.method === 'GET') events.emit('stream');
      return response;
    },
  };
  const versionNegotiation = line === '2.x' ? undefined : { mode: 'auto' as const };
  const client = line === '1.x' ? new OldClient(info) : new Client(info, { versionNegotiation });
  const transport = new (line === '1.x' ? OldTransport : StreamableHTTPClientTransport)(
    new URL(url),
    options,
  );
  const notifications: string[] = [];
  client.fallbackNotificationHandler = async ({ method }) => {
    notifications.push(method);
    events.emit(method);
  };
  onTestFinished(() => client.close());
  await client.connect(transport);
  await streaming;
  return {
    client,
    transport,
    notifications,
    nextChange: () => once(events, 'notifications/tools/list_changed'),
    names: async () => (await client.listTools()).tools.map(({ name }) => name),
    call: (name: string, args = {}, options?: object) =>
      client instanceof OldClient
        ? client.callTool({ name, arguments: args }, undefined, options)
        : client.callTool({ name, arguments: args }, options),
  };
}
