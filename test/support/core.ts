import { onTestFinished } from 'vitest';
import type { Caller } from '../../src/core/calls/call';
import { changeFeed } from '../../src/core/service/changes';
import { serviceOver } from '../../src/core/service/patchbay';
import type { Host } from '../../src/core/host';
import { openCore, type Core } from '../../src/core/service/core';

/** Opens the core's parts and the service over them, and closes them when the test ends. */
export async function open(host: Host) {
  const bay = await openCore(host);
  onTestFinished(() => bay.close());
  return { ...bay, service: serviceOver(bay) };
}

/** Resolves at the first change after which the condition holds. */
export function until(bay: Core, holds: () => unknown) {
  return new Promise<void>((resolve) => {
    const check = () => {
      if (!holds()) return;
      listener.dispose();
      resolve();
    };
    const listener = changeFeed(bay)(['server', 'permissions', 'stored-value'], check);
    check();
  });
}

/** Calls a tool through the gate, and gives the text of its result. */
export async function callText(bay: Core, name: string, args: object = {}, caller: Caller = 'user') {
  const { content } = await bay.gate.call({ name, arguments: args, caller });
  return content.map((block) => (block.type === 'text' ? block.text : `[${block.type}]`)).join('\n');
}
