// Looks at paths that a repository chose, before anybody has approved them.
import { lstatSync, statSync } from 'node:fs';
import { sep, win32 } from 'node:path';
import { valueAt } from '../json';
import { log } from '../log';
import { followLinks } from '../storage/location';

const maxLookups = 2000;
export const maxPathLength = 4096;

/** As in `\\host\share\`, in lower case. Empty for a path on a drive. */
function shareOf(path: string): string {
  const plain = path
    .replaceAll('/', '\\')
    .replace(/^\\[\\?][?.]\\(?:(UNC\\)|(?=[a-z]:))/i, (_, unc) => (unc ? '\\\\' : ''));
  return /^\\[\\?]/.test(plain) ? win32.join(win32.parse(plain).root, '\\').toLowerCase() : '';
}

/** A look at a network path would make Windows sign in to a host that the path's author chose. */
export function isOnOtherShare(
  path: string,
  opened: readonly string[],
  platform = process.platform,
): boolean {
  const share = platform === 'win32' ? shareOf(path) : '';
  return share !== '' && !opened.some((folder) => shareOf(folder) === share);
}

/** One server's look at the disk. It remembers what it saw, so it is made anew each time. */
export class Disk {
  private lookups = 0;
  private readonly realPaths = new Map<string, string>();

  /** `opened` are folders that the user works in, whose shares are safe to look at. */
  constructor(private readonly opened: readonly string[]) {}

  /** Once it is, answers go by the spelling of a path alone. */
  get isExhausted(): boolean {
    return this.lookups > maxLookups;
  }

  /** Links are followed as far as another share. */
  realPathOf(path: string): string {
    const real = this.realPaths.get(path) ?? followLinks(path, [], (step) => this.mayLookAt(step));
    this.realPaths.set(path, real);
    return real;
  }

  /** Whether the path is spelled within the folder, with no link on the way. It costs less than `realPathOf`. */
  isPlainlyIn(folder: string, path: string): boolean {
    if (path !== folder && !path.startsWith(folder + sep)) return false;
    let step = folder;
    try {
      return path
        .slice(folder.length)
        .split(sep)
        .slice(1)
        .every((name) => {
          step += sep + name;
          return (
            this.mayLookAt(step) && lstatSync(step, { throwIfNoEntry: false })?.isSymbolicLink() === false
          );
        });
    } catch (error) {
      log.debug(`${step} cannot be inspected`, error);
      return false;
    }
  }

  kindOf(path: string): 'folder' | 'file' | 'missing' | 'unseen' {
    // A link can lead to a share too.
    const target = process.platform === 'win32' ? this.realPathOf(path) : path;
    if (!this.mayLookAt(target)) return 'unseen';
    try {
      const stats = statSync(target, { throwIfNoEntry: false });
      return !stats ? 'missing' : stats.isDirectory() ? 'folder' : 'file';
    } catch (error) {
      // Only its code, since its message repeats an argument, which may be a secret.
      log.debug('An argument cannot be inspected as a path', valueAt(error, ['code']));
      return 'missing';
    }
  }

  private mayLookAt(path: string): boolean {
    return ++this.lookups <= maxLookups && !isOnOtherShare(path, this.opened);
  }
}
