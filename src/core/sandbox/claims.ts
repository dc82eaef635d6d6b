// The sandbox does not report a refused path, so it is read from the server's own words.

export interface Claim {
  /** As the server wrote it, so it may be relative. */
  path: string;
  /** `read-only` is sure to be about writing, and `socket` about a Unix socket. The others may be about reading, or not about the sandbox at all. */
  error: 'read-only' | 'socket' | 'denied' | 'missing';
  /** It was making a folder. */
  isFolder: boolean;
}

const errors: [Claim['error'], RegExp][] = [
  ['read-only', /\bEROFS\b|read-only file ?system/i],
  ['socket', /\b(?:listen|connect) EPERM\b|dial unix .*not permitted/],
  ['denied', /\bE(?:PERM|ACCES)\b|operation not permitted|permission denied/i],
  ['missing', /\bENOENT\b|no such file or directory|cannot find module/i],
];

const maxTextLength = 16_000;
const maxLineLength = 2000;
const maxClaims = 5;

/** A quote after a space opens, so of quotes within quotes the inner ones are found. */
const quoted = /(?<!\w)(?:'([^']+)(?<! )'|"([^"]+)(?<! )"|`([^`]+)`|‘([^’]+)’)/g;
const bare = /(?<=^|[\s(=])(?:\.{0,2}\/[^\s'"`:,;()]+|[\w.-]+\.\w+(?=: [Rr]ead-only))/g;

function pathsIn(line: string): string[] {
  const inQuotes = [...line.matchAll(quoted)].flatMap((match) => {
    const text = match.slice(1).find(Boolean) ?? '';
    // An error that is quoted as a whole, as in JSON.
    return errors.some(([, pattern]) => pattern.test(text)) ? pathsIn(text) : text;
  });
  const paths = inQuotes.filter((text) => /[/.]/.test(text) || inQuotes.length === 1);
  // In `/bin/sh: 1: cannot create /x: …`, the last one is the path that failed.
  return paths.length > 0 ? paths : (line.match(bare) ?? []).slice(-1);
}

/** The paths that an error text says the server failed on. */
export function claimsIn(text: string): Claim[] {
  return text
    .slice(0, maxTextLength)
    .split('\n')
    .flatMap((whole) => {
      const line = whole.slice(0, maxLineLength);
      const [error] = errors.find(([, pattern]) => pattern.test(line)) ?? [];
      if (error === undefined) return [];
      const isFolder = /\bmk(?:dir|dtemp)\b|create (?:\w+ )?(?:directory|folder)/i.test(line);
      return pathsIn(line)
        .filter((path) => !/\p{C}|^\w+:\/\//u.test(path))
        .map((path) => ({ path, error, isFolder }));
    })
    .slice(0, maxClaims);
}

/** SQLite names no path when it fails. */
export const databaseError = /attempt to write a readonly database|unable to open database file/i;

/** The SQLite file that an argument or a variable names. */
export function databaseIn(text: string): string | undefined {
  return /^(?:--?[\w-]+=)?(?:sqlite:(?:\/\/)?|file:)?(.{1,1000}\.(?:db|sqlite)3?)$/.exec(text)?.[1];
}
