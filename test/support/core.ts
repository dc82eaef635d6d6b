import { onTestFinished } from 'vitest';
import type { Caller } from '../../src/core/calls/call';
import type { Host } from '../../src/core/host';
import { openPatchbay, type Patchbay } from '../../src/core/service/core';

/** Opens the core, and closes it when the test ends. */
export async function open(host: Host) {
  const bay = await openPatchbay(host);
  onTestFinished(() => bay.close());
  return bay;
}

/** Resolves at the first change after which the condition holds. */
export function until(bay: Patchbay, holds: () => unknown) {
  return new Promise<void>((resolve) => {
    const check = () => {
      if (!holds()) return;
      listener.dispose();
      resolve();
    };
    const listener = bay.onDidChange(check);
    check();
  });
}

/** Calls a tool through the gate, and gives the text of its result. */
export async function callText(bay: Patchbay, name: string, args: object = {}, caller: Caller = 'user') {
  const { content } = await bay.gate.call({ name, arguments: args, caller });
  return content.map((block) => (block.type === 'text' ? block.text : `[${block.type}]`)).join('\n');
}
