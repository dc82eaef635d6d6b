// Each open window leaves a file in the shared state, which tells `serve` how to reach it.
import { timingSafeEqual } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasStrings, parseJson, stringsOf } from '../../json';
import { log } from '../../log';

export const recordVersion = 1;

export interface WindowRecord {
  version: typeof recordVersion;
  /** A home folder can be shared between machines. */
  host: string;
  pid: number;
  time: number;
  /** Real paths. */
  folders: string[];
  /** A socket or a named pipe. */
  address: string;
  /**
   * Each side shows that it can read this file. A named pipe has no owner to go by, and another user could take
   * the address of a window that was killed.
   */
  clientToken: string;
  windowToken: string;
}

export function windowsFolderIn(stateFolder: string): string {
  return join(stateFolder, 'windows');
}

export function isToken(given: unknown, token: string): boolean {
  const [a, b] = [Buffer.from(String(given)), Buffer.from(token)];
  return a.length === b.length && timingSafeEqual(a, b);
}

function readRecord(path: string): WindowRecord | undefined {
  const data = parseJson(readFileSync(path, 'utf8'));
  if (!hasStrings(data, 'host', 'address', 'clientToken', 'windowToken') || data.version !== recordVersion)
    return undefined;
  const { host, address, clientToken, windowToken } = data;
  const [pid, time, folders] = [Number(data.pid), Number(data.time), stringsOf(data.folders)];
  return { version: recordVersion, host, pid, time, folders, address, clientToken, windowToken };
}

/** By the path of each file. */
export function readWindowRecords(folder: string): Map<string, WindowRecord> {
  const attempt = <T>(read: () => T): T | undefined => {
    try {
      return read();
    } catch (error) {
      log.debug('No window is recorded there', error);
      return undefined;
    }
  };
  const names = attempt(() => readdirSync(folder))?.filter((name) => name.endsWith('.json')) ?? [];
  return new Map(
    names.flatMap((name) => {
      const path = join(folder, name);
      const record = attempt(() => readRecord(path));
      return record ? [[path, record]] : [];
    }),
  );
}
