import { unescape } from 'node:querystring';
import type { Links } from './links';
import { hasVariable, withUnsetNamesDropped } from './path-variables';
import {
  absolute,
  below,
  drive,
  foldPath,
  fromNative,
  joined,
  maxPathLength,
  slashed,
  volumeOf,
} from './paths';
import type { ServerPlaces } from './server-folders';

/** The files that a server could take a value to mean. */
export interface PathMeanings {
  /** An allow rule must hold for each of these. */
  likely: string[];
  /** An ask or deny rule holds if it does for one of these. They include the likely ones, and are folded. */
  possible: string[];
  /** For a value such as `src/*.ts`, the folders in which a server that expands it would look. Folded. */
  searched: string[];
  /** It could also mean a file that is not listed here. */
  isUncertain: boolean;
}

/** Whatever is written as a variable, set or not: `$name`, `${name}`, `$(command)`, backticks and `%NAME%`. */
export const variable = /\$[A-Za-z_{(]|`|%[A-Za-z_][\w()]*[%:]/;
/** A network or device path, another user's home, a shell's `$1`, quotes, and a stream of a Windows file. */
const otherSpelling = /^\/\/|^~[^/$.]|^\$(?![A-Za-z.])|^[%"']|^\s*$|\0|::\$/;
/** A scheme or a drive. The colons of `Notes: May.md` and `log-10:30.txt` end neither. */
const scheme = /^(?:file|[a-z]):|^[a-z][\w+.-]*:(?! |(?<=\d:)\d)/i;
/** A question mark that starts the query of a URL is none. */
const wildcard = /\*|\?(?!\w+=)|\{[^{}]*,/;
/** A short name such as `SECRET~1`, or a stream such as `.env:stream`. */
const windowsAlias = /~\d+(?:\.[^/.]{0,3})?(?:\/|$)|:/;
/** A drive as Git Bash, Cygwin and WSL write it. */
const mountedDrive = /^(?:\/mnt|\/cygdrive)?\/([A-Za-z])(?=\/|$)/;

function spellingsOf(path: string, isWindows: boolean): string[] {
  const plain = [path, path.trim(), unescape(path)].flatMap(withUnsetNamesDropped).map(slashed);
  // Outside Windows a backslash is part of a name, unless the server converts it. Windows drops a final dot or space.
  const native = isWindows ? plain.map((text) => text.replace(/(?<=[^./ ])[. ]+(?=\/|$)/g, '')) : [path];
  return [...new Set([...plain, ...native])];
}

/** `callFolders` are those that the call itself gives, such as its `cwd`. */
export function meaningsOf(
  value: string,
  { serverFolder, home, ownFolders, mayBeSet }: ServerPlaces,
  callFolders: readonly string[],
  links: Links,
): PathMeanings {
  const isUrl = /^file:\/\/\//i.test(value);
  const isWindows = volumeOf(serverFolder) !== '';
  const spellings = spellingsOf(isUrl ? value.slice(7) : value, isWindows);
  const isRelative = spellings.some((text) => !/^\/|^~(?:\/|$)/.test(text) && !drive.test(text));
  const ways = callFolders.flatMap(withUnsetNamesDropped);
  let isUncertain =
    value.length > maxPathLength ||
    (isUrl && /[?#\t\r\n]/.test(value)) ||
    (isRelative && ownFolders?.hasUnknown === true) ||
    [...spellings, ...ways].some((text) => isOpenEnded(text) || hasVariable(text, mayBeSet));

  const existing = (folders: string[] = []): string[] => folders.filter((folder) => links.isFolder(folder));
  const withCallFolders = (folders: string[]): string[] => [
    ...new Set(folders.flatMap((folder) => [folder, ...ways.map((way) => absolute(way, folder, home))])),
  ];
  const resolve = (texts: string[], folders: string[]): string[] => {
    const paths = texts.flatMap((text) =>
      folders.flatMap((folder) => {
        const path = absolute(text, folder, home);
        if (path.length > maxPathLength) return [];
        // Windows takes `..` out before it follows a link. Other systems do so after, unless the server is first.
        return isWindows || !text.includes('..') ? [path] : [path, joined(text, folder, home)];
      }),
    );
    return [...new Set(paths)];
  };
  const follow = (path: string): string[] => {
    const steps = links.follow(path);
    isUncertain ||= steps === undefined;
    return [absolute(path, '/', home), ...(steps ?? [])];
  };

  const likelyFolders = withCallFolders([serverFolder, ...existing(ownFolders?.likely)]);
  const allFolders = [...likelyFolders, ...withCallFolders(existing(ownFolders?.possible))];
  const likelyPaths = resolve(spellings, likelyFolders);
  if (isWindows) {
    // The workspace itself may be known by a short name.
    const ownPart = (path: string): string =>
      below(fromNative(serverFolder), path) ?? path.replace(drive, '');
    isUncertain ||= likelyPaths.some((path) => windowsAlias.test(ownPart(path)));
  }
  const mounted = isWindows ? spellings.map((text) => text.replace(mountedDrive, '$1:')) : [];
  const followed = new Map(
    resolve([...spellings, ...mounted], allFolders).map((path) => [path, follow(path)]),
  );
  const ends = (steps: string[] = []): string[] =>
    steps.filter((_, at) => at === 0 || at === steps.length - 1);
  const searched = resolve(spellings.flatMap(searchedFolder), allFolders).flatMap(follow);
  return {
    likely: [...new Set(likelyPaths.flatMap((path) => ends(followed.get(path))))].map((path) =>
      path.normalize(),
    ),
    possible: [...new Set([...followed.values()].flat())].map(foldPath),
    searched: searched.map(foldPath),
    isUncertain,
  };
}

/** Whether the text alone does not tell which file is meant. */
function isOpenEnded(text: string): boolean {
  const wildcardAt = text.search(wildcard);
  const withoutDrive = slashed(text).replace(/^[A-Za-z]:(?=\/)/, '');
  return (
    otherSpelling.test(withoutDrive) ||
    scheme.test(withoutDrive) ||
    (wildcardAt !== -1 && /(?:^|[/{,])\.\.(?:[/},]|$)/.test(text.slice(wildcardAt)))
  );
}

function searchedFolder(text: string): string[] {
  const wildcardAt = text.search(wildcard);
  return wildcardAt === -1 ? [] : [text.slice(0, text.lastIndexOf('/', wildcardAt) + 1)];
}
