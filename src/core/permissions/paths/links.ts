import { lstatSync, readdirSync, readlinkSync, realpathSync } from 'node:fs';
import { posix } from 'node:path';
import { log } from '../../log';
import { drive, fromNative, joined, slashed } from './paths';

interface DiskEntry {
  path: string;
  isFolder: boolean;
  /** Where it leads, if it is a link. */
  target?: string;
}

/** As many as Linux follows. */
const maxLinks = 40;
/** These lead elsewhere for a server than they do for us. */
const ownProcess = /^\/proc\/(?:thread-)?self$/;
const isWindows = process.platform === 'win32';

function toNative(path: string): string {
  return isWindows && drive.test(path) ? `${path.slice(1, 3)}${path.slice(3) || '/'}` : path || '/';
}

/** A name that is too long, or in a folder that cannot be read, counts as not there. */
function orMissing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    log.debug('A part of a path counts as missing', error);
    return undefined;
  }
}

function readEntry(folder: string, name: string): DiskEntry | undefined {
  const path = `${folder}/${name}`;
  const stats = lstatSync(toNative(path), { throwIfNoEntry: false });
  if (stats?.isSymbolicLink()) {
    const target = readlinkSync(toNative(path));
    // `./` keeps a target that starts with `~` from being read as the home folder.
    const way = (isWindows ? slashed(target) : target).replace(/^~/, './~');
    return { path, isFolder: false, target: joined(way, folder, '/') };
  }
  if (stats) return { path, isFolder: stats.isDirectory() };
  if (!/\P{ASCII}/u.test(name)) return undefined;
  // The filesystem server takes a name for any other that is the same in Unicode, such as é and e with an accent.
  const twin = readdirSync(toNative(folder)).find((other) => other.normalize() === name.normalize());
  return twin === undefined || twin === name ? undefined : readEntry(folder, twin);
}

/** Follows links on disk. It keeps what it has read, so one serves for one decision and no longer. */
export class Links {
  private readonly entries = new Map<string, DiskEntry | undefined>();
  private readonly realPaths = new Map<string, string>();

  /**
   * What the path becomes at each link on its way, and last the real path. Its end need not exist, nor need a
   * link's target. Undefined where that cannot be told, as in a circle of links.
   */
  follow(path: string): string[] | undefined {
    const steps: string[] = [];
    const ahead = path.split('/').reverse();
    const missing: string[] = [];
    let reached = '';
    for (let name = ahead.pop(); name !== undefined; name = ahead.pop()) {
      if (name === '' || name === '.') continue;
      if (name === '..') {
        if (missing.pop() === undefined) reached = reached.slice(0, reached.lastIndexOf('/'));
        continue;
      }
      const entry = missing.length === 0 ? this.entryAt(reached, name) : undefined;
      if (!entry) missing.push(name);
      else if (entry.target === undefined) reached = entry.path;
      else {
        if (steps.length === maxLinks || ownProcess.test(entry.path)) return undefined;
        ahead.push(...entry.target.split('/').reverse());
        steps.push(posix.resolve('/', ahead.toReversed().join('/')));
        reached = '';
      }
    }
    const real = this.realPathOf(reached);
    return [...steps, missing.length === 0 ? real : `${real === '/' ? '' : real}/${missing.join('/')}`];
  }

  real(path: string): string {
    return this.follow(path)?.at(-1) ?? path;
  }

  isFolder(path: string): boolean {
    const { dir, base } = posix.parse(this.real(path));
    return base === '' || this.entryAt(dir === '/' ? '' : dir, base)?.isFolder === true;
  }

  private entryAt(folder: string, name: string): DiskEntry | undefined {
    const path = `${folder}/${name}`;
    if (!this.entries.has(path))
      this.entries.set(
        path,
        orMissing(() => readEntry(folder, name)),
      );
    return this.entries.get(path);
  }

  /** The system also knows the long form of a short name, and what a substituted drive stands for. */
  private realPathOf(path: string): string {
    if (path === '') return '/';
    const real =
      this.realPaths.get(path) ?? orMissing(() => fromNative(realpathSync.native(toNative(path)))) ?? path;
    this.realPaths.set(path, real);
    return real;
  }
}
