import { lstatSync, readlinkSync } from 'node:fs';
import { isAbsolute, join, parse, resolve, sep } from 'node:path';
import { isInside } from '../config/sources/file-paths';
import { projectOf } from '../config/sources/project';
import type { Machine } from '../config/workspace';
import { log } from '../log';

const name = 'mcp-patchbay';
/** As many as Linux follows. */
const maxLinks = 40;

/** The variable that names the system's folder for state, and the way to that folder from home when it is unset. */
function systemFolderOf(platform: NodeJS.Platform): { variable?: string; fromHome: string } {
  if (platform === 'darwin') return { fromHome: 'Library/Application Support' };
  if (platform === 'win32') return { variable: 'LOCALAPPDATA', fromHome: 'AppData/Local' };
  return { variable: 'XDG_STATE_HOME', fromHome: '.local/state' };
}

export interface StateLocation {
  folder: string;
  /** The variables that were passed over, each with the folder that it names. */
  ignored: { variable: string; folder: string }[];
}

/**
 * The folder of the state that all of the user's windows and command-line runs share. `folders` are the
 * working folders: a variable that leads into one of their projects is ignored, since the repository could
 * then supply its own approvals.
 */
export function locateState(
  { home, env }: Machine,
  folders: readonly string[],
  platform = process.platform,
): StateLocation {
  const ignored: StateLocation['ignored'] = [];
  const named = (variable: string | undefined, ...below: string[]): string | undefined => {
    const value = variable && env[variable];
    if (!value) return undefined;
    const folder = resolve(value, ...below);
    if (isAbsolute(value) && !leadsIntoProject(folder, folders, home)) return folder;
    ignored.push({ variable, folder });
    return undefined;
  };
  const { variable, fromHome } = systemFolderOf(platform);
  return { folder: named('PATCHBAY_HOME') ?? named(variable, name) ?? join(home, fromHome, name), ignored };
}

/** Undefined for a path that is not there, or that cannot be inspected. */
function inspect(path: string): { target?: string } | undefined {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return stats && (stats.isSymbolicLink() ? { target: readlinkSync(path) } : {});
  } catch (error) {
    log.debug(`${path} cannot be inspected`, error);
    return undefined;
  }
}

/**
 * The path with every link followed. Its end need not exist. Each link on the way is added to `links`. From the
 * first step that `mayInspect` refuses, the rest stays as it is written.
 */
export function followLinks(
  path: string,
  links: string[] = [],
  mayInspect: (step: string) => boolean = () => true,
): string {
  // A link's `..` starts from where the steps before it have led, so they are taken one at a time.
  const stepsOf = (text: string): string[] =>
    text.slice(parse(text).root.length).split(sep === '/' ? sep : /[\\/]/);
  let real = parse(path).root;
  const steps = stepsOf(path);
  for (let step = steps.shift(); step !== undefined; step = steps.shift()) {
    const entry = join(real, step);
    const found = mayInspect(entry) ? inspect(entry) : undefined;
    if (!found) return join(entry, steps.filter(Boolean).join(sep));
    if (found.target === undefined || links.length >= maxLinks) real = entry;
    else {
      links.push(entry);
      if (isAbsolute(found.target)) real = parse(resolve(real, found.target)).root;
      steps.unshift(...stepsOf(found.target));
    }
  }
  return real;
}

/** A folder that holds the home folder is no repository, and everything of the user's is inside it. */
function leadsIntoProject(path: string, folders: readonly string[], home: string): boolean {
  const links: string[] = [];
  const stops = [followLinks(path, links), ...links];
  return folders
    .flatMap((folder) => {
      const { root, main } = projectOf(folder, home);
      return [root, main].map((owner) => followLinks(owner));
    })
    .some((owner) => !isInside(owner, followLinks(home)) && stops.some((stop) => isInside(owner, stop)));
}
