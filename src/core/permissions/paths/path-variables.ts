// A `$` in a path starts a variable in `$HOME/k`, and is part of a file's name in `routes/$id.tsx`.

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
