export interface Words {
  words: string[];
  /** Why the line cannot be run without a shell, if that is so. */
  fault?: string;
}

// shell-quote would do, but it eats the backslashes of Windows paths, ends a word at any "#" and cannot
// keep `${NAME:-a default}` as written.
const piece =
  /(?<blank>\s+)|'(?<single>[^']*)'|"(?<double>(?:\\"(?!\s*$)|\\\\|[^"])*)"|(?<plain>\$\{[^{}]*\}|<[\w -]+>)|\\(?<escaped>[ "'$&|;<>()#])|(?<operator>\$\(|[|;<>`]|&&|(?<!\S)&|&(?!\S))|(?<open>["'])|\$(?:env:)?\w+|[^]/gy;

const braceVariables = (text: string): string => text.replace(/\$(?:env:)?([A-Za-z_]\w*)/g, '${$1}');

function readDoubleQuoted(text: string): string {
  // A leading pair of backslashes is a Windows network path.
  return text.replace(
    /(?!^\\\\)\\(["$`\\])|^\\\\|\$(?:env:)?\w+/g,
    (all, escaped?: string) => escaped ?? braceVariables(all),
  );
}

/** Splits a command line as a shell would, but runs and expands nothing: `$NAME` becomes `${NAME}`. */
export function splitWords(line: string): Words {
  const words: string[] = [];
  let word: string | undefined;
  for (const match of line.matchAll(piece)) {
    const { blank, single, double, plain, escaped, operator, open } = match.groups ?? {};
    if (open !== undefined) return { words, fault: `a ${open} quote is never closed` };
    const syntax = operator ?? /(?<!\\)(?:\$\(|`)/.exec(double ?? '')?.[0];
    if (syntax !== undefined) return { words, fault: `"${syntax}" needs a shell` };
    if (blank !== undefined) {
      if (word !== undefined) words.push(word);
      word = undefined;
    } else if (word === undefined && match[0] === '#') break;
    else if (double !== undefined) word = (word ?? '') + readDoubleQuoted(double);
    else word = (word ?? '') + (single ?? plain ?? escaped ?? braceVariables(match[0]));
  }
  return { words: word === undefined ? words : [...words, word] };
}

/** A program's name without its folder and Windows extension, whichever system the path is for. */
export function programOf(command: string): string {
  const name = command.slice(Math.max(command.lastIndexOf('/'), command.lastIndexOf('\\')) + 1);
  return name.replace(/\.(?:exe|cmd|bat)$/i, '');
}
