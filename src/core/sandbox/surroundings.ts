import { isAbsolute, resolve } from 'node:path';
import type { Entry } from '../config/entries/entry';
import { projectOf } from '../config/sources/project';
import type { ConfigStore } from '../config/store';
import type { Machine } from '../config/workspace';
import type { Host } from '../host';

/** What lies around a server, as the host knows it. */
export interface Surroundings extends Machine {
  /** The workspace's folders, and those above them up to the roots of their projects. */
  projects: readonly string[];
  /** Patchbay's own state, which nothing opens. */
  closed: readonly string[];
  /** The user's own configuration files, and the entry's `envFile`. */
  secret: readonly string[];
  /** Every file that holds entries or rules, and the programs that set up the sandbox. */
  guarded: readonly string[];
}

interface Parts {
  host: Pick<Host, 'home' | 'env' | 'storage'>;
  config: Pick<ConfigStore, 'current' | 'paths'>;
  closedFolders(): string[];
}

/** `entry` has its variables expanded, and `folder` is its workspace folder. */
export function surroundingsOf(entry: Entry, folder: string, parts: Parts): Surroundings {
  const { home, env, storage } = parts.host;
  const { workspace, sources } = parts.config.current;
  const projects = workspace.folders.flatMap((open) => {
    const { parents, main } = projectOf(open, home);
    return [open, ...parents, main];
  });
  const own = sources.filter(
    ({ shared, folder, path }) => !shared && folder === undefined && isAbsolute(path),
  );
  const envFile =
    entry.type === 'stdio' && entry.envFile !== undefined ? [resolve(folder, entry.envFile)] : [];
  return {
    home,
    env,
    projects: [...new Set(projects)],
    closed: [...parts.closedFolders(), ...(storage ? [storage.global, storage.workspace] : [])],
    secret: [...own.map(({ path }) => path), ...envFile],
    guarded: parts.config.paths,
  };
}
