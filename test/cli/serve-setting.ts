import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';
import { WindowChannel } from '../../src/core/gateway/channel/window-channel';
import { Gateway } from '../../src/core/gateway/gateway';
import { ModelTools } from '../../src/core/llm/tools';
import { open } from '../support/core';
import { connectClient, type ClientOptions } from '../support/gateway-client';
import type { TestHost } from '../support/host';
import { bundle } from './program';

type Options = ClientOptions & {
  flags?: string[];
  cwd?: string;
  entry?: { command: string; args: string[] };
};

/** Starts the real `serve`, or the program of an entry, and connects a real client to it. */
export async function serve(host: TestHost, options: Options = {}) {
  const { flags = [], cwd = host.project.path } = options;
  const { command, args } = options.entry ?? { command: process.execPath, args: [bundle, 'serve', ...flags] };
  const transport = new StdioClientTransport({ command, args, cwd, env: host.env, stderr: 'pipe' });
  let stderr = '';
  transport.stderr!.on('data', (chunk) => (stderr += chunk));
  return { ...(await connectClient(transport, options)), stderr: () => stderr };
}

/** The core with its channel, as a window has them. */
export async function openWindow(host: TestHost) {
  const bay = await open(host);
  const gateway = new Gateway(bay.service, new ModelTools(bay.service));
  const channel = new WindowChannel(bay.stateFolder()!, async () => gateway);
  await channel.publish(host.folders, host.home);
  const close = async () => {
    await channel.close();
    gateway.dispose();
    await bay.close();
  };
  onTestFinished(close);
  return { ...bay, close };
}
