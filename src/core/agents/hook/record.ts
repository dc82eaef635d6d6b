import { maskRequest, type PastCall } from '../../calls/past-call';
import type { Definition } from '../../config/entries/definition';
import type { Environment } from '../../config/entries/variables';
import { fingerprint, type JsonObject } from '../../json';
import { log } from '../../log';
import { learnAhead, learnEnvironment } from '../../secrets/learn';
import { Mask } from '../../secrets/mask';
import type { Placement } from '../../storage/placement';
import { appendToLog, callLogIn, type CallEvent } from '../call-log';
import { noteCall } from '../last-call';
import type { Judgement } from './judge';
import { checkSessionId, type HookEvent } from './protocol';

/** Smaller than those of our own calls, so that the log's few files hold as many calls as the history shows. */
const limits = { maxStringLength: 2000, maxLength: 4000 };

/** The session's id is stored nowhere, so the key gives no way to guess a secret among the arguments. */
function keyOf({ sessionId, callId, toolName, input }: HookEvent): string {
  return fingerprint([sessionId, callId ?? [toolName, input]]).slice(0, 16);
}

/** A verdict holds whether or not it can be recorded. */
function record(
  event: HookEvent,
  placement: Placement,
  write: (log: string, stateFolder: string) => void,
): void {
  const { stateFolder, projects } = placement;
  const folder = placement.folderOf(projects[0] ?? '');
  if (stateFolder === undefined || folder === undefined || event.sessionId === checkSessionId) return;
  try {
    write(callLogIn(folder), stateFolder);
  } catch (error) {
    log.warn('The call was not recorded', error);
  }
}

interface Start {
  judgement: Judgement;
  args: JsonObject | undefined;
  /** Whether some of its numbers stand as text, to keep their digits. */
  hasLongNumbers: boolean;
  /** All that the agent may run, for their secrets. */
  definitions: readonly Definition[];
  env: Environment;
}

export function recordStart(event: HookEvent, placement: Placement, start: Start): void {
  record(event, placement, (callLog, stateFolder) => {
    const { meaning, tool, restriction } = start.judgement;
    const mask = new Mask();
    learnAhead(mask, start.definitions, start.env);
    learnEnvironment(mask, start.env);
    // A rule is written from these names, so they are given only where the server is known.
    const isKnown =
      !meaning.isUnconfirmed && (meaning.server.definition !== undefined || meaning.dialect.id !== 'local');
    const names = isKnown ? { name: tool.fullName, tool: tool.name } : { name: event.toolName };
    const request = maskRequest({ ...names, reason: restriction?.reason, args: start.args }, mask, limits);
    const time = Date.now();
    const call: PastCall = {
      ...request,
      ...(start.hasLongNumbers && { isExact: false, altered: [[]] }),
      id: `${time}-${process.pid}`,
      time,
      caller: 'agent',
      agent: meaning.dialect.agent,
      server: isKnown ? mask.applyToName(tool.server.slice(0, 300)) : undefined,
      verdict: restriction?.verdict,
      outcome: restriction?.verdict === 'deny' ? 'refused' : 'unreported',
      milliseconds: 0,
    };
    appendToLog(callLog, { key: keyOf(event), isUnique: event.callId !== undefined, call });
    noteCall(stateFolder, meaning.dialect.agent);
  });
}

export function recordEnd(event: HookEvent, placement: Placement): void {
  const outcome = event.kind === 'succeeded' ? 'ok' : event.kind === 'failed' ? 'tool-error' : 'ran';
  const end: CallEvent = { key: keyOf(event), time: Date.now(), outcome };
  record(event, placement, (callLog) => appendToLog(callLog, end));
}
