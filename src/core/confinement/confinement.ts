import { readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Config, FileFault } from '../config/assemble';
import { placesOf, type Definition } from '../config/entries/definition';
import { mapTexts, type Entry } from '../config/entries/entry';
import { mapLists, maxListItems } from '../config/entries/sandbox-keys';
import { expandVariables } from '../config/entries/variables';
import { listMirrors, mirrorFolderIn } from '../config/mirror/file';
import { serves } from '../config/sources/source';
import type { Machine } from '../config/workspace';
import { stringsOf } from '../json';
import { log } from '../log';
import { maxPathLength } from './disk';
import { pathIn, publicScopeOf } from './place';
import { rootsOf, type Roots, type RootSettings } from './roots';
import { sandboxesOf, type Sandboxes } from './sandbox';
import { mostSpecific, serverSettings } from './settings';

/** What a server may reach: the folders that it is told of, and the sandbox that holds it. */
export interface Confinement extends Sandboxes {
  roots: Roots;
  rootSettings: RootSettings;
}

const noSandbox: Sandboxes = {
  sandbox: undefined,
  repository: { isOn: false, ...mapLists(() => []) },
  isUsers: false,
};

function mayHoldSandbox({ source, hasLastGood }: FileFault): boolean {
  if (hasLastGood || !['editor-settings', 'editor-rules', 'rule-mirror'].includes(source.format))
    return false;
  try {
    const isMirror = source.format === 'rule-mirror';
    // A state folder that is ignored stands for all of its mirrors.
    const isStateFolder =
      isMirror && statSync(source.path).isDirectory() && source.path !== mirrorFolderIn(dirname(source.path));
    return (isStateFolder ? listMirrors(source.path) : [source.path]).some((path) => {
      // Without its zero bytes, a file in UTF-16 shows its keys too.
      const text = readFileSync(path, 'latin1').replaceAll('\0', '');
      return /patchbay\.sandbox|\bsandbox["']?\s*:/.test(text) || (isMirror && !text.includes('"rules"'));
    });
  } catch (error) {
    log.debug(`${source.path} cannot be searched for a sandbox`, error);
    return true;
  }
}

/** Settings that cannot be read may be the very ones that turn the sandbox on. */
export function doubtAboutSandbox({ source }: Definition, { faults }: Config): string | undefined {
  const unread = faults.find((fault) => serves(source, fault.source.folder) && mayHoldSandbox(fault));
  return unread && `${unread.source.path} cannot be read, and may put it in a sandbox. ${unread.reason}`;
}

/**
 * It looks at the disk, to tell folders from other arguments and to follow links. `expanded` is the entry as it is
 * about to run. Without it, a stored value counts as unset.
 */
export function confinementOf(
  definition: Pick<Definition, 'name' | 'source' | 'entry'>,
  config: Config,
  machine: Machine,
  expanded?: Entry,
): Confinement {
  const { source, entry } = definition;
  const { folders, trusted } = config.workspace;
  const scope = publicScopeOf(definition, config, machine, placesOf(source, folders, machine.home));
  const settings = serverSettings('roots', definition, config, machine.home);
  const listsOf = (levels: typeof settings): string[][] =>
    levels.map(({ value }) =>
      stringsOf(value)
        .slice(0, maxListItems)
        .filter((path) => path.trim() !== '' && path.length <= maxPathLength)
        .map((path) => pathIn(scope, path)),
    );
  const rootSettings = {
    own: listsOf(mostSpecific(settings.filter(({ shared }) => !shared))),
    repository: listsOf(settings.filter(({ shared }) => shared)),
  };
  const context = {
    places: scope.places,
    env: scope.env,
    defaults: source.folder === undefined ? folders : [source.folder],
    workspaceFolders: folders,
    settings: rootSettings,
  };
  const asShown = (): Roots =>
    rootsOf(entry && mapTexts(entry, (text) => expandVariables(text, scope)), context);
  // In an untrusted workspace a server starts in the home folder, which its `${workspaceFolder}` must not make a root.
  const meant = expanded && trusted ? undefined : asShown();
  const roots = meant && (!expanded || meant.unresolved.length === 0) ? meant : rootsOf(expanded, context);
  const sandboxes =
    entry?.type === 'stdio'
      ? sandboxesOf(entry, source.shared, serverSettings('sandbox', definition, config, machine.home), scope)
      : noSandbox;
  return { roots, rootSettings, ...sandboxes };
}
