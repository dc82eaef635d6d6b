import { posix } from 'node:path';
import { braceExpand, Minimatch } from 'minimatch';
import { lazy } from '../../lazy';
import type { Links } from './links';
import type { PathMeanings } from './path-meanings';
import { absolute, below, drive, foldPath, fromNative, slashed } from './paths';
import type { ServerPlaces } from './server-folders';

export interface PathPlaces extends ServerPlaces {
  /** Where a relative pattern starts. */
  ruleFolder: string;
}

export const maxAlternatives = 256;

/** One alternative of a glob's braces, as the folder that it spells out and a test of what lies below that. */
interface Alternative {
  folder: string;
  fits(rest: string): boolean;
  /** Whether something that fits could lie in this subfolder. */
  reachesInto(rest: string): boolean;
}

/** Where a glob starts, and the glob from there. */
function startOf(glob: string, restricts: boolean, { ruleFolder, home }: PathPlaces): [string, string] {
  if (restricts && /^\*\*|^[^/~.][^/]*$|^\.[^/.][^/]*$/.test(glob)) return ['/', `**/${glob}`];
  if (/^~(?:\/|$)/.test(glob)) return [home, glob.slice(1)];
  if (glob.startsWith('/*')) return ['/', glob];
  if (glob.startsWith('/') || drive.test(glob)) return ['/', absolute(glob, ruleFolder, home)];
  return [ruleFolder, glob];
}

function alternativeOf(start: string, glob: string, restricts: boolean): Alternative {
  const names = posix.normalize(`./${glob}`).split('/');
  const firstWild = names.findIndex((name) => /[*?[]|[+@!]\(/.test(name));
  const wild = firstWild === -1 ? '' : names.splice(firstWild).join('/');
  const folder = absolute(`./${names.join('/')}`, start, '/');
  if (wild === '') return { folder, fits: (rest) => rest === '', reachesInto: (rest) => rest === '' };
  if (wild === '**') return { folder, fits: () => true, reachesInto: () => true };
  const options = { dot: true, nobrace: true, nocase: restricts, platform: 'linux' } as const;
  const matcher = lazy(() => new Minimatch(`/${restricts ? foldPath(wild) : wild}`, options));
  return {
    folder,
    // With the slash, `*/src/**` also matches `src` itself.
    fits: (rest) => matcher().match(`${rest}/`),
    reachesInto: (rest) => rest === '' || matcher().match(rest, true),
  };
}

/** The path glob of a rule. */
export class PathGlob {
  private readonly alternatives: Alternative[];
  private readonly isCutShort: boolean;
  private readonly workspaceFolders: string[];

  /** A restricting glob ignores letter case, and one that starts with `**` or has no slash holds in every folder. */
  constructor(
    pattern: string,
    private readonly restricts: boolean,
    places: PathPlaces,
  ) {
    const written = slashed(pattern).replace(/(?<=.)\/$/, '/**');
    const [start, glob] = startOf(written.normalize(), restricts, places);
    const globs = braceExpand(glob, { braceExpandMax: maxAlternatives + 1 });
    this.isCutShort = globs.length > maxAlternatives;
    this.alternatives = globs.map((each) => alternativeOf(start, each, restricts));
    this.workspaceFolders = [places.ruleFolder, places.serverFolder].map(fromNative);
  }

  /** A restricting glob matches on doubt, unless `onDoubt` is false. Any other matches only when it is certain. */
  matches(meanings: PathMeanings, links: Links, onDoubt = true): boolean {
    if (!this.restricts) return !meanings.isUncertain && this.holdsAll(meanings.likely, links);
    if (this.isCutShort || (onDoubt && meanings.isUncertain)) return true;
    return this.alternatives.some((alternative) =>
      // Where `secrets` is itself a link, its target is restricted too.
      [...new Set([alternative.folder, ...(links.follow(alternative.folder) ?? [])])].some((spelling) => {
        const folder = foldPath(spelling);
        const isSearched = (searched: string): boolean => {
          const rest = below(folder, searched);
          return rest === undefined ? below(searched, folder) !== undefined : alternative.reachesInto(rest);
        };
        return (
          meanings.possible.some((path) => isIn(folder, path, alternative)) ||
          (onDoubt && meanings.searched.some(isSearched))
        );
      }),
    );
  }

  private holdsAll(paths: readonly string[], links: Links): boolean {
    return paths.every((path) =>
      this.alternatives.some(
        (alternative) =>
          isIn(alternative.folder.normalize(), path, alternative) ||
          isIn(this.allowedTarget(alternative.folder, links).normalize(), path, alternative),
      ),
    );
  }

  /** Links above the workspace are the user's own, such as `/tmp` on macOS. One inside it may have come with a clone. */
  private allowedTarget(folder: string, links: Links): string {
    for (const workspace of this.workspaceFolders) {
      const real = links.real(workspace);
      const rest = below(workspace, folder) ?? below(real, folder);
      if (rest !== undefined) return posix.resolve(real, `.${rest}`);
    }
    return links.real(folder);
  }
}

function isIn(folder: string, path: string, alternative: Alternative): boolean {
  const rest = below(folder, path);
  return rest !== undefined && alternative.fits(rest);
}
