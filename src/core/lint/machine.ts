import { statSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import which from 'which';
import { errorKindOf } from '../errors';
import { log } from '../log';

export type FileKind = 'file' | 'folder' | 'missing' | 'unknown';

/** On Windows, merely looking at a network path can stall, and offers the user's credentials to its host. */
const networkPath = /^[\\/]{2}/;

/** A cache keyed by folder, then by query. Two levels are faster than joining both into one key. */
class FolderCache<Answer> {
  private readonly folders = new Map<string, Map<string, Answer>>();

  get(folder: string, question: string, find: () => Answer): Answer {
    let answers = this.folders.get(folder);
    if (!answers) this.folders.set(folder, (answers = new Map<string, Answer>()));
    let answer = answers.get(question);
    if (answer === undefined) answers.set(question, (answer = find()));
    return answer;
  }
}

/** What is on this machine. Results are cached until `clear()`, since linting runs at each keystroke. */
export class MachineProbe {
  private files = new FolderCache<FileKind>();
  private readonly commandsByPath = new Map<string, FolderCache<boolean>>();

  /** Whether a path is a file, a folder or missing. A relative path is resolved against `folder`. */
  kindOf(path: string, folder: string): FileKind {
    return this.files.get(folder, path, () => inspect(resolveFrom(folder, path)));
  }

  /** Whether a process with this `PATH` and working folder could start the command. True when we cannot tell. */
  hasCommand(command: string, { path, cwd }: { path: string; cwd: string }): boolean {
    let commands = this.commandsByPath.get(path);
    if (!commands) this.commandsByPath.set(path, (commands = new FolderCache()));
    return commands.get(cwd, command, () => canStart(command, path, cwd));
  }

  clear(): void {
    this.files = new FolderCache();
    this.commandsByPath.clear();
  }
}

function resolveFrom(folder: string, path: string): string | undefined {
  return networkPath.test(path) || networkPath.test(folder) ? undefined : resolve(folder, path);
}

function inspect(path: string | undefined): FileKind {
  if (path === undefined) return 'unknown';
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return !stats ? 'missing' : stats.isDirectory() ? 'folder' : 'file';
  } catch (error) {
    // The server may be able to read what Patchbay cannot. The path is not logged: it can hold a variable's value.
    log.debug('A path in an entry cannot be checked', errorKindOf(error));
    return 'unknown';
  }
}

function canStart(command: string, path: string, cwd: string): boolean {
  // Windows also looks in the working folder.
  const folders = [...(process.platform === 'win32' ? ['.'] : []), ...path.split(delimiter)];
  const candidates = /[\\/]/.test(command)
    ? [resolveFrom(cwd, command)]
    : folders.map((folder) => resolveFrom(cwd, `${folder.replace(/^"(.*)"$/, '$1') || '.'}/${command}`));
  return candidates.some((file) => file === undefined || which.sync(file, { nothrow: true }) !== null);
}
