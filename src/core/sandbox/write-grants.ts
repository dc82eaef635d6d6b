// From the paths in `allowWrite` to those that are really opened.
import { existsSync } from 'node:fs';
import { dirname, extname, join, relative } from 'node:path';
import { isPattern } from '../config/entries/sandbox-keys';
import { isInside } from '../config/sources/file-paths';
import { followLinks } from '../storage/location';
import { entriesOf } from './scan';

export const kernelFolders = ['/proc', '/sys', '/dev'];

/** For normalised paths. Long lists are compared with each other, for which `isInside` is too slow. */
export const isWithin = (folders: readonly string[], path: string): boolean =>
  folders.some(
    (folder) => path.startsWith(folder) && (folder === '/' || (path[folder.length] ?? '/') === '/'),
  );

export function outermost(paths: readonly string[]): string[] {
  const all = [...new Set(paths)];
  return all.filter((path) => path === '/' || !isWithin(all, dirname(path)));
}

/** Whether it is a dotfile of the home folder, or lies in one. `Library` is macOS's place for the same. */
export function isHomeSetting(home: string, path: string): boolean {
  return isInside(home, path) && /^(?:\.|Library(?:\/|$))/.test(relative(home, path));
}

/**
 * Agents keep replacing their files in the home folder, which would free those from the sandbox's hold. So a grant
 * of that folder, or of one above it, stands for the things in it, without the dotfiles.
 */
export async function aroundHome(path: string, home: string): Promise<string[]> {
  if (!isInside(path, home)) return [path];
  const children = (await entriesOf(path))
    .filter((entry) => entry.isDirectory() || entry.isFile())
    .map(({ name }) => join(path, name))
    .filter((child) => !isHomeSetting(home, child) && !kernelFolders.includes(child) && !isPattern(child));
  return (await Promise.all(children.map((child) => aroundHome(child, home)))).flat();
}

export interface GrantContext {
  /** With its links followed, like `hidden`. */
  home: string;
  projects: readonly string[];
  hidden: readonly string[];
  onNotice(notice: string): void;
}

/** With their links followed. One that lies in another is dropped first, since the server could have made it a link. */
export async function writablePaths(granted: readonly string[], context: GrantContext): Promise<string[]> {
  const { home, projects, hidden } = context;
  const realProjects = projects.map((folder) => followLinks(folder));
  const isWide = (path: string): boolean => isInside(followLinks(path), home);
  const usable = [...granted.filter(isWide), ...outermost(granted.filter((path) => !isWide(path)))].flatMap(
    (path) => {
      const real = followLinks(path);
      const drop = (cause: string): never[] => {
        context.onNotice(`The sandbox does not open ${path} for writing: ${cause}`);
        return [];
      };
      if (isWithin([...projects, ...realProjects], path) && !isWithin(realProjects, real))
        return drop(`a link leads from there to ${real}. Grant that path, if you mean it.`);
      if (isWithin(hidden, real)) return drop('it is hidden from the server.');
      // A missing folder is made before the start.
      if (!existsSync(real) && extname(real) !== '')
        return drop('it does not exist. Create it, or grant the folder that will hold it.');
      if (isInside(real, home))
        context.onNotice(
          'The sandbox keeps the home folder itself and its dotfiles read-only. Only the other things in it can be written.',
        );
      return [real];
    },
  );
  const paths = (await Promise.all(usable.map((path) => aroundHome(path, home)))).flat();
  return outermost(paths).filter((path) => !isWithin(hidden, path));
}
