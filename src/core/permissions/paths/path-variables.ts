// A `$` in a path starts a variable in `$HOME/k`, and is part of a file's name in `routes/$id.tsx`.
import { maxPathLength } from './paths';
import type { ServerPlaces } from './server-folders';

/** `${NAME}`, `$(command)`, a command in backticks, `%NAME%`, and PowerShell's `$env:NAME`. */
const markedVariable = /\$[{(]|`|%[A-Za-z_][\w()]*[%:]|\$env:/i;
const bareName = /\$([A-Za-z_]\w*)/g;
const upperCase = /^[A-Z_](?![a-z])/;
/** Set by PowerShell, and by `npx` for what it starts. */
const setByLauncher = /^(?:home|pwd)$|^npm_/i;

/** Whether a server could replace a part of the text with a value. `mayBeSet` tells of its environment. */
export function hasVariable(text: string, mayBeSet?: (name: string) => boolean): boolean {
  return (
    markedVariable.test(text) ||
    [...text.matchAll(bareName)].some(
      ([, name = '']) => upperCase.test(name) || setByLauncher.test(name) || mayBeSet?.(name),
    )
  );
}

/** The text as it is, and as a shell reads it where each `$name` is unset. */
export function withUnsetNamesDropped(text: string): string[] {
  const dropped = text.replace(bareName, '');
  return dropped === text || dropped === '' ? [text] : [text, dropped];
}

/** `$NAME`, `${NAME}`, `${NAME:-default}`, `$env:NAME`, `${env:NAME}` and `%NAME%`. */
const anyVariable = /\$\{(?:env:)?(\w+)(?::?-([^${}]*))?\}|\$(?:env:)?([A-Za-z_]\w*)|%([A-Za-z_]\w*)%/gi;

/** The text as a shell with the server's environment reads it. A variable that is not set stands for nothing. */
export function withVariablesReplaced(text: string, { env, home, serverFolder }: ServerPlaces): string {
  const valueOf = (name: string): string | undefined => {
    const upper = name.toUpperCase();
    // The shell sets this one anew.
    if (upper === 'PWD') return serverFolder;
    const set = Object.entries(env ?? {}).filter(([key]) => key.toUpperCase() === upper);
    const value = (set.find(([key]) => key === name) ?? set[0])?.[1];
    return value ?? (upper === 'HOME' || upper === 'USERPROFILE' ? home : undefined);
  };
  return text.length > maxPathLength
    ? text
    : text.replace(
        anyVariable,
        (_match, braced?: string, fallback?: string, bare?: string, percent?: string) =>
          valueOf(braced ?? bare ?? percent ?? '') || (fallback ?? ''),
      );
}
