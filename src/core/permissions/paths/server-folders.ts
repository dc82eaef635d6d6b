import type { Config } from '../../config/assemble';
import { placesOf } from '../../config/entries/definition';
import type { StdioEntry } from '../../config/entries/entry';
import { findVariables, expandVariables, type Environment } from '../../config/entries/variables';
import { ownEnvironment } from '../../config/sources/settings-env';
import { variableScopeOf } from '../../config/variable-scope';
import type { Machine } from '../../config/workspace';
import { isSecretName } from '../../secrets/patterns';
import type { ServerSnapshot } from '../../servers/snapshot';
import { absolute, fromNative, slashed, volumeOf } from './paths';

/** Where a server may start a relative path, beside its workspace folder. Those that are no folders are passed over. */
export interface OwnFolders {
  /** Its working folder, its arguments and the roots that were named for it. An allow rule must hold from each. */
  likely: string[];
  /** Its environment, pieces of its arguments, and its other roots. Only ask and deny rules try these. */
  possible: string[];
  /** A variable that may name a folder has no value that we can see. */
  hasUnknown: boolean;
}

export interface ServerPlaces {
  /** The workspace folder that the server belongs to. */
  serverFolder: string;
  home: string;
  ownFolders?: OwnFolders;
  /** The server's environment, as far as it is known. */
  env?: Environment;
  /** Whether the server's environment may have a variable of this name. */
  mayBeSet?: (name: string) => boolean;
}

function environmentTest(entry: StdioEntry, env: Environment, isWindows: boolean): (name: string) => boolean {
  if (entry.envFile !== undefined) return () => true;
  const fold = (name: string): string => (isWindows ? name.toUpperCase() : name);
  // As in `docker run -e name=value`.
  const assigned = entry.args.flatMap((text) => text.match(/(?<![\w-])\w+(?==)/g) ?? []);
  const names = new Set([...Object.keys(env), ...Object.keys(entry.env), ...assigned].map(fold));
  return (name) => names.has(fold(name));
}

export function serverPlaces(
  {
    definition,
    confinement,
  }: Pick<ServerSnapshot, 'definition'> & Partial<Pick<ServerSnapshot, 'confinement'>>,
  config: Config,
  machine: Machine,
): ServerPlaces {
  const { folders, trusted } = config.workspace;
  const { home } = machine;
  const env = ownEnvironment(definition?.source, config, machine.env);
  const serverFolder = definition?.source.folder ?? folders[0] ?? home;
  const roots = definition?.source.folder === undefined ? folders.map(fromNative) : [];
  const named = confinement?.roots.isDefault === false ? confinement.roots.folders.map(fromNative) : [];
  if (definition?.entry?.type !== 'stdio')
    return { serverFolder, home, env, ownFolders: { likely: named, possible: roots, hasUnknown: false } };

  const { entry, source } = definition;
  // In an untrusted workspace a server starts in the home folder.
  const places = { ...placesOf(source, folders, home), ...(!trusted && { folder: home }) };
  const scope = variableScopeOf(definition, config, machine, places);
  const expand = (text: string): string => expandVariables(text, scope);
  const [written = '', ...args] = [entry.cwd ?? '.', ...entry.args].map(expand);
  const cwd = absolute(slashed(written), places.folder, home);
  const resolved = (texts: string[]): string[] => [
    ...new Set(texts.map((text) => absolute(slashed(text), cwd, home))),
  ];
  // As in `--mount src=/data,dst=/data`, `-v /data:/data` and `sh -c "serve data"`.
  const withPieces = (text: string): string[] => [text, ...text.split(/[\s=,;"']|(?<!\b[A-Za-z]):/)];
  const ownEnv = Object.fromEntries(Object.entries(entry.env).map(([name, text]) => [name, expand(text)]));
  return {
    serverFolder,
    home,
    env: { ...env, ...ownEnv },
    mayBeSet: environmentTest(entry, env, volumeOf(serverFolder) !== ''),
    ownFolders: {
      likely: resolved(['.', ...named, ...args.map((text) => text.replace(/^--?[\w-]+(?:=|$)/, ''))]),
      possible: resolved([...roots, ...[...args, ...Object.values(ownEnv)].flatMap(withPieces)]),
      hasUnknown: [written, ...args].flatMap(findVariables).some(({ name }) => !isSecretName(name)),
    },
  };
}
