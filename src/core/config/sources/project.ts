import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { log } from '../../log';
import { isInside, isSamePath } from './file-paths';

/** The project that a working folder belongs to. */
export interface Project {
  /** The git root, or else the folder itself. */
  root: string;
  /** The folders above the working folder, up to the root. Nearest first. */
  parents: string[];
  /** The checkout that holds the project's private settings: the root, or a worktree's main checkout. */
  main: string;
}

export function gitRootOf(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return folder === dirname(folder) ? undefined : gitRootOf(dirname(folder));
}

function realPathOf(path: string): string {
  return existsSync(path) ? realpathSync(path) : path;
}

/** The path that one of git's one-line files holds, or undefined where there is no such file. */
function pathIn(file: string): string | undefined {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.size > 32_768) return undefined;
    const written = readFileSync(file, 'utf8')
      .replace(/^gitdir:/, '')
      .trim();
    // A network path would make Windows sign in to a host that the folder's author chose.
    if (/^[\\/]{2}/.test(written) && !/^[\\/]{2}/.test(file)) return undefined;
    return realpathSync(resolve(dirname(file), written));
  } catch (error) {
    log.debug(`${file} names no path`, error);
    return undefined;
  }
}

/** Undefined unless the root is a linked worktree. It reads git's files, since opening a folder runs nothing. */
function mainCheckoutOf(root: string): string | undefined {
  const link = join(root, '.git');
  const gitFolder = pathIn(link);
  if (gitFolder === undefined) return undefined;
  // Any folder can claim to be a worktree, so the repository must name it in return.
  const named = pathIn(join(gitFolder, 'gitdir'));
  const common = dirname(dirname(gitFolder));
  const isWorktree = basename(dirname(gitFolder)) === 'worktrees' && basename(common) === '.git';
  return isWorktree && named !== undefined && isSamePath(named, realPathOf(link))
    ? dirname(common)
    : undefined;
}

/** The folder with the files that a checkout shares with its worktrees. */
export function gitFolderOf(root: string): string {
  return join(mainCheckoutOf(root) ?? root, '.git');
}

/** A repository that holds the home folder, such as one of dotfiles, is no project for the folders within it. */
export function projectOf(folder: string, home: string): Project {
  const isBelowHome = (root: string | undefined): root is string =>
    root !== undefined && !isInside(realPathOf(root), realPathOf(home));
  // A folder that was opened through a link belongs to the repository that it really is in.
  const real = realPathOf(folder);
  const [written, actual] = [gitRootOf(folder), gitRootOf(real)];
  const isAsWritten = written !== undefined && (actual === undefined || realPathOf(written) === actual);
  const [start, root] = isAsWritten ? [folder, written] : [real, actual];
  if (!isBelowHome(root)) return { root: folder, parents: [], main: folder };

  const parents: string[] = [];
  for (let at = start; at !== root; at = dirname(at)) parents.push(dirname(at));
  const ownRoot = parents.at(-1) ?? folder;
  const main = mainCheckoutOf(root);
  return { root: ownRoot, parents, main: isBelowHome(main) ? main : ownRoot };
}
