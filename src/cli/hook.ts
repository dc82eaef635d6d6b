import { homedir } from 'node:os';
import {
  formatVerdict,
  loadHookHandler,
  messageOf,
  readHookEvent,
  seemsToAskForMcpCall,
  type HookVerdict,
} from '../core';

/** An agent runs the tool when its hook times out, and the shortest limit in use is 10 seconds. */
const deadlineSeconds = 8;

async function readInput(): Promise<string> {
  const chunks: Buffer[] = [];
  await new Promise((resolve) =>
    process.stdin
      .on('data', (chunk: Buffer) => chunks.push(chunk))
      .on('close', resolve)
      .on('end', resolve)
      .on('error', resolve),
  );
  return new TextDecoder().decode(Buffer.concat(chunks));
}

async function decide(payload: string): Promise<HookVerdict | undefined> {
  const event = readHookEvent(JSON.parse(payload));
  if (!event) return undefined;
  const { handleHookEvent } = await loadHookHandler();
  const deadline = new Promise<never>((_, reject) => {
    setTimeout(reject, deadlineSeconds * 1000, new Error(`It took more than ${deadlineSeconds} seconds.`));
  });
  return Promise.race([handleHookEvent(event, payload, { home: homedir(), env: process.env }), deadline]);
}

/** Answers an agent's hook. It exits with 0 whatever happens, since agents take any other code as a denial. */
export async function hook(): Promise<void> {
  const payload = await readInput();
  const verdict = await decide(payload).catch((error: unknown): HookVerdict | undefined => {
    const reason = `This call could not be checked against your rules. ${messageOf(error)}`;
    return seemsToAskForMcpCall(payload) ? { verdict: 'ask', reason } : undefined;
  });
  if (verdict)
    process.stdout.on('error', () => undefined).write(formatVerdict(verdict), () => process.exit(0));
  else process.exit(0);
}
