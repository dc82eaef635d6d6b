// The calls of agents, as their hooks append them. A hook cannot afford the history's lock and rewrite, so each
// event is one line, written in one piece, at the end of the newest of a few files.
import { appendFileSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isPastCall, type PastCall } from '../calls/past-call';
import { isMissingFile } from '../errors';
import { hasStrings, parseJson } from '../json';

const version = 1;
const maxFileBytes = 256 * 1024;
const maxFiles = 8;

/** A call's start and end have the same `key`. So can two calls that are alike, unless `isUnique`. */
export type CallEvent =
  | { key: string; isUnique: boolean; call: PastCall }
  | { key: string; time: number; outcome: 'ok' | 'tool-error' | 'ran' };

export function callLogIn(projectFolder: string): string {
  return join(projectFolder, 'agent-calls');
}

/** Oldest first. */
export function filesOfLog(log: string): string[] {
  try {
    const names = readdirSync(log).filter((name) => /^\d{10}\.jsonl$/.test(name));
    return names.sort().map((name) => join(log, name));
  } catch (error) {
    if (isMissingFile(error)) return [];
    throw error;
  }
}

export function appendToLog(log: string, event: CallEvent): void {
  const files = filesOfLog(log);
  const newest = files.at(-1);
  if (newest === undefined && !('call' in event)) return;
  const hasRoom =
    newest !== undefined && (statSync(newest, { throwIfNoEntry: false })?.size ?? 0) < maxFileBytes;
  const next = Number(/(\d+)\.jsonl$/.exec(newest ?? '')?.[1] ?? 0) + 1;
  const path = hasRoom ? newest : join(log, `${String(next).padStart(10, '0')}.jsonl`);
  if (!hasRoom) mkdirSync(log, { recursive: true, mode: 0o700 });
  // The line break comes first, so that a line which a killed hook left unfinished spoils no other.
  appendFileSync(path, `\n${JSON.stringify({ version, ...event })}`, { mode: 0o600 });
  if (!hasRoom) for (const old of files.slice(0, 1 - maxFiles)) rmSync(old, { force: true });
}

/** A line that is unfinished, or from a later release, is passed over. */
export function eventsIn(text: string): CallEvent[] {
  return text.split('\n').flatMap((line): CallEvent[] => {
    const data = line === '' ? undefined : parseJson(line);
    if (!hasStrings(data, 'key') || data.version !== version) return [];
    const { key, call, time } = data;
    if (isPastCall(call)) return [{ key, isUnique: data.isUnique === true, call }];
    const outcome = (['ok', 'tool-error', 'ran'] as const).find((each) => each === data.outcome);
    return outcome && typeof time === 'number' ? [{ key, time, outcome }] : [];
  });
}

/** Gives each call its end. Of calls that are alike, an end belongs to the latest that has none. */
export function callsOf(events: readonly CallEvent[]): PastCall[] {
  const calls: PastCall[] = [];
  const byKey = new Map<string, number[]>();
  for (const event of events) {
    const open = byKey.get(event.key);
    if ('call' in event) {
      // VS Code runs the hooks of Copilot's files and of Claude Code's, so it can report one call twice.
      if (open && event.isUnique) continue;
      const index = calls.push(event.call) - 1;
      byKey.set(event.key, [...(open ?? []), ...(event.call.outcome === 'unreported' ? [index] : [])]);
      continue;
    }
    const index = open?.pop() ?? -1;
    const call = calls[index];
    if (call)
      calls[index] = { ...call, outcome: event.outcome, milliseconds: Math.max(0, event.time - call.time) };
  }
  return calls;
}
