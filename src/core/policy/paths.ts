import { posix } from 'node:path';
import { escape, Minimatch } from 'minimatch';

export interface PathPlaces {
  /** Where a relative pattern starts, and where a relative value does. */
  ruleFolder: string;
  serverFolder: string;
  home: string;
}

const drive = /^[A-Za-z]:(?=\/)/;
const maxPathLength = 32_768;

function slashed(path: string): string {
  return path.replaceAll('\\', '/');
}

/** An absolute path with forward slashes. A drive becomes a first folder, such as `/c:`. */
export function absolute(path: string, folder: string, home: string): string {
  const rooted = (text: string): string => text.replace(drive, (letter) => `/${letter.toLowerCase()}`);
  const expanded = rooted(path.replace(/^~(?=\/|$)/, () => slashed(home)));
  return posix.resolve('/', rooted(slashed(folder)), expanded);
}

/**
 * Each file that a server could take the value to mean. Undefined where that cannot be told: a URL of
 * another scheme, a variable that a server might expand, or one of Windows' many other spellings.
 */
function readings(value: string, { serverFolder, home }: PathPlaces): string[] | undefined {
  let path = value;
  if (/^file:\/\/\//i.test(value) && !/[%?#]/.test(value))
    path = value.slice(7).replace(/^\/(?=[A-Za-z]:)/, '');
  const isOdd = /^[A-Za-z][\w+.-]*:|^\/\/|^~[^/]|^\$|^%|^["']|\0|::\$/.test(slashed(path).replace(drive, ''));
  if (isOdd || path.length > maxPathLength || path.trim() === '') return undefined;
  const isWindows = drive.test(slashed(serverFolder));
  // Outside Windows a backslash is part of a name, unless the server converts it. Windows drops a final dot or space.
  const spellings = [
    slashed(path),
    slashed(path.trim()),
    isWindows ? slashed(path).replace(/(?<=[^./])[. ]+(?=\/|$)/g, '') : path,
  ];
  return [...new Set(spellings.map((spelling) => absolute(spelling, serverFolder, home)))];
}

/** A path glob of a rule, resolved against the workspace folder. */
export class PathGlob {
  private readonly glob: Minimatch;

  /** A restricting glob ignores letter case, and one that starts with `**` or has no slash holds in every folder. */
  constructor(
    pattern: string,
    private readonly restricts: boolean,
    private readonly places: PathPlaces,
  ) {
    const written = slashed(pattern)
      .replace(/(?<=.)\/$/, '/**')
      .normalize('NFC');
    const literal = (path: string): string =>
      escape(absolute('.', path, path).normalize('NFC'), { magicalBraces: true });
    let glob: string;
    if (restricts && /^\*\*|^[^/~.][^/]*$|^\.[^/.][^/]*$/.test(written)) glob = `/**/${written}`;
    else if (/^~(?:\/|$)/.test(written)) glob = posix.join(literal(places.home), written.slice(1));
    else if (written.startsWith('/') || drive.test(written)) glob = absolute(written, '/', '/');
    else glob = posix.join(literal(places.ruleFolder), written);
    this.glob = new Minimatch(glob, { dot: true, nocase: restricts, nonegate: true, platform: 'linux' });
  }

  /** A restricting glob matches on doubt, and any other only when it is certain. */
  matches(value: string): boolean {
    const paths = readings(value.normalize('NFC'), this.places);
    if (!paths) return this.restricts;
    // With the slash, `src/**` also matches `src` itself.
    const fits = (path: string): boolean => this.glob.match(`${path.normalize('NFC')}/`);
    return this.restricts ? paths.some(fits) : paths.every(fits);
  }
}
