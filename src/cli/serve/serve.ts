import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { finished } from 'node:stream/promises';
import { coalesce, log, logged, noteCall, Relay } from '../../core';
import { tell } from '../terminal';
import { existingFile, UsageError } from '../workspace';
import { Destinations, type ServeOptions } from './destinations';

/** How soon an idle client moves to a window that has opened. A request does not wait for this. */
const pollMilliseconds = 500;

/** Runs until the client closes the input. */
export async function serve(options: ServeOptions, signal: AbortSignal): Promise<boolean> {
  const folder = resolve(options.workspace ?? '.');
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new UsageError(`There is no folder ${options.workspace ?? folder}.`);
  options.config?.forEach((file) => existingFile(file));
  if (process.stdin.isTTY)
    tell('This is an MCP server on stdio, for an agent to start. Press Ctrl+C to end it.');
  const { agent } = options;
  const destinations = new Destinations(folder, options, signal);
  const onToolCall = coalesce(250, () => {
    try {
      if (agent) noteCall(destinations.stateFolder, agent);
    } catch (error) {
      log.warn("The time of the agent's call was not saved", error);
    }
  });
  const relay = new Relay({
    toClient: (line) => process.stdout.write(`${line}\n`),
    destination: () => destinations.current,
    onToolCall,
  });
  const timer = setInterval(() => relay.follow(), pollMilliseconds);
  process.stdin.on('data', (chunk: Buffer) => relay.push(chunk));
  await finished(process.stdin, { signal }).catch(logged('The input has ended', 'debug'));
  clearInterval(timer);
  process.stdin.destroy();
  await relay.close();
  return true;
}
