import { homeVariable, projectVariable } from './portable-variables';

export interface Words {
  words: string[];
  /** Why the line cannot be run without a shell, if that is so. */
  fault?: string;
}

// shell-quote would do, but it eats the backslashes of Windows paths, ends a word at any "#" and cannot
// keep `${NAME:-a default}` as written.

const shellVariable = String.raw`\$\(pwd\)|\$(?:env:)?[A-Za-z_]\w*|%[A-Za-z_]\w{3,}%`;

const piece = new RegExp(
  [
    // White space, including the line continuations of sh, cmd and PowerShell, whose line break an input box may
    // have removed.
    String.raw`(?<blank>\s+|\\\r?\n|(?<!\S)[\\^\x60](?=\s))`,
    String.raw`'(?<single>[^']*)'`,
    // The last backslash stands for itself in a Windows folder such as "C:\data\".
    String.raw`"(?<double>(?:\\[^]|[^"\\])*\\?)"`,
    String.raw`(?<variable>${shellVariable}|(?<![^\s=])~(?=[\\/\s]|$))`,
    String.raw`(?<plain>\$\{[^{}]*\}|<[\w-][\w -]*>|[\w./-]+)`,
    String.raw`\\(?<escaped>[ "'$&|;<>()#])`,
    String.raw`(?<operator>\$\(|[|<>\x60]|&&|(?<!\S)&|[&;](?!\S))`,
    String.raw`(?<open>["'])`,
    '[^]',
  ].join('|'),
  'gy',
);

/** A leading pair of backslashes starts a Windows network path, and is no escape. */
const doubleQuoted = new RegExp(String.raw`^\\\\|\\(["$\x60\\])|(${shellVariable})`, 'g');

function braced(variable: string): string {
  if (variable === '~') return homeVariable;
  if (variable === '$(pwd)') return projectVariable;
  return `\${${variable.replace(/^\$(?:env:)?|%/g, '')}}`;
}

function readDoubleQuoted(text: string): string {
  return text.replace(doubleQuoted, (all, escaped?: string, variable?: string) =>
    variable === undefined ? (escaped ?? all) : braced(variable),
  );
}

/** Splits a command line as a shell would, but runs and expands nothing: `$NAME` becomes `${NAME}`. */
export function splitWords(line: string): Words {
  const words: string[] = [];
  let word: string | undefined;
  let continued = false;
  for (const match of line.matchAll(piece)) {
    const { blank, single, double, variable, escaped, operator, open } = match.groups ?? {};
    if (open !== undefined) return { words, fault: `a ${open} quote is never closed` };
    const syntax = operator ?? /(?<!\\)(?:\$\((?!pwd\))|`)/.exec(double ?? '')?.[0];
    if (syntax !== undefined) return { words, fault: `"${syntax}" needs a shell` };
    if (word === undefined && match[0] === '#') break;
    if (blank !== undefined) {
      // A line that starts with an option continues the command, even without a continuation mark.
      if (!continued && /^\s*\n/.test(blank) && /[^#-]/.test(line.charAt(match.index + blank.length)))
        return { words, fault: 'it holds several commands' };
      if (word !== undefined) words.push(word);
      word = undefined;
    } else if (double !== undefined) word = (word ?? '') + readDoubleQuoted(double);
    else word = (word ?? '') + (variable === undefined ? (single ?? escaped ?? match[0]) : braced(variable));
    continued = blank !== undefined && blank.trim() !== '';
  }
  return { words: word === undefined ? words : [...words, word] };
}

/** A program's name without its folder and Windows extension, whichever system the path is for. */
export function programOf(command: string): string {
  const name = command.slice(Math.max(command.lastIndexOf('/'), command.lastIndexOf('\\')) + 1);
  return name.includes('.') ? name.replace(/\.(?:exe|cmd|bat)$/i, '') : name;
}
