import { onTestFinished } from 'vitest';
import { Gateway, type SessionOptions } from '../../../src/core/gateway/gateway';
import { Relay } from '../../../src/core/gateway/relay/relay';
import { connectClient, type ClientOptions } from '../../support/gateway-client';
import { openWith } from '../llm/setting';

/** The gateway in this process. Its clients come through the relay, as those of `serve` do. */
export async function openGateway(...given: Parameters<typeof openWith>) {
  const setting = await openWith(...given);
  const gateway = new Gateway(setting.bay.service, setting.tools, (client) => client !== 'without forms');
  onTestFinished(() => gateway.dispose());
  function connect(options: ClientOptions & SessionOptions = {}) {
    const relay = new Relay({
      toClient: (line) => transport.onmessage?.(JSON.parse(line)),
      destination: () => ({
        id: 'test',
        open: (events, openApps) => gateway.open({ ...options, openApps }, events),
      }),
    });
    const transport = {
      onmessage: undefined as ((message: object) => void) | undefined,
      start: async () => undefined,
      send: async (message: object) => relay.push(Buffer.from(`${JSON.stringify(message)}\n`)),
      close: () => relay.close(),
    };
    return connectClient(transport, options);
  }
  return { ...setting, gateway, connect };
}
