// What one start of a sandboxed server puts on disk, and takes away again.
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { hostname, tmpdir } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';
import type { Machine } from '../config/workspace';
import { fingerprint, parseJson, stringsOf, valueAt } from '../json';
import { logged } from '../log';
import { isRunning } from '../processes';
import { followLinks } from '../storage/location';
import type { Plan } from './plan';
import { entriesOf } from './scan';
import { canStandIn, putStandIn, removeStandIn } from './stand-ins';

export interface RunFolders {
  /** Holds those of every server, and is hidden from each but for its own. */
  root: string;
  run: string;
  /** It lasts from one start to the next. */
  cache: string;
  temporary: string;
  /** The wrapper's own. It holds a socket, whose path must be short. */
  scratch: string;
}

const recordName = 'run.json';

export function sandboxRootOf({ home, env }: Machine): string {
  const { XDG_CACHE_HOME: moved = '' } = env;
  const usual = join(home, process.platform === 'darwin' ? 'Library/Caches' : '.cache');
  return followLinks(join(isAbsolute(moved) ? moved : usual, 'mcp-patchbay-sandbox'));
}

async function readRecord(run: string): Promise<{ isOver: boolean; scratch: string[]; standIns: string[] }> {
  const text = await readFile(join(run, recordName), 'utf8').catch(logged(`${run} has no record`, 'debug'));
  const data = parseJson(text ?? '');
  return {
    isOver: valueAt(data, ['host']) === hostname() && !isRunning(Number(valueAt(data, ['owner']))),
    scratch: stringsOf(valueAt(data, ['scratch'])),
    standIns: stringsOf(valueAt(data, ['standIns'])),
  };
}

async function runsIn(root: string): Promise<string[]> {
  return (await entriesOf(root))
    .filter(({ name }) => name.startsWith('run-'))
    .map(({ name }) => join(root, name));
}

async function standInsOf(runs: readonly string[]): Promise<string[]> {
  return (await Promise.all(runs.map(readRecord))).flatMap(({ standIns }) => standIns);
}

/** A stand-in stays while another server's sandbox rests on it. */
export async function removeRun(run: string): Promise<void> {
  if (!existsSync(run)) return;
  const { scratch, standIns } = await readRecord(run);
  await rm(join(run, recordName), { force: true });
  const inUse = standIns.length > 0 ? await standInsOf(await runsIn(dirname(run))) : [];
  const removals = [
    ...standIns.filter((path) => !inUse.includes(path)).map(removeStandIn),
    ...[run, ...scratch].map((folder) => rm(folder, { recursive: true, force: true })),
  ];
  await Promise.all(removals.map((each) => each.catch(logged('Something of a sandbox stays', 'debug'))));
}

/**
 * Linux can protect only what exists. So a granted folder that is missing is made, and a protected name that is
 * missing gets an empty stand-in for as long as the server runs.
 */
export async function createRun(root: string, serverKey: string, plan: Plan): Promise<RunFolders> {
  const cache = join(root, `cache-${fingerprint(serverKey).slice(0, 16)}`);
  await mkdir(cache, { recursive: true, mode: 0o700 });
  const others = await runsIn(root);
  for (const other of others) if ((await readRecord(other)).isOver) await removeRun(other);
  for (const path of plan.writable) if (!existsSync(path)) await mkdir(path, { recursive: true });

  const [run, scratch] = await Promise.all([
    mkdtemp(join(root, 'run-')),
    mkdtemp(join(tmpdir(), 'patchbay-')),
  ]);
  const shared = await standInsOf(others);
  const standIns = plan.readOnly.filter(
    (path) =>
      process.platform === 'linux' && (existsSync(path) ? shared.includes(path) : canStandIn(path, plan)),
  );
  const record = { version: 1, host: hostname(), owner: process.pid, scratch, standIns };
  await writeFile(join(run, recordName), JSON.stringify(record));
  const temporary = join(run, 'tmp');
  await mkdir(temporary);
  for (const path of standIns.filter((each) => !existsSync(each))) await putStandIn(path);
  return { root, run, cache, temporary, scratch };
}
