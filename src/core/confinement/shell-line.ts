// Finds the server's command in a line for a shell, such as `cd sub && node server.js ./docs 2>log`.
import { programOf, splitWords } from '../config/entries/command-line';

const maxLineLength = 16_384;

/** Stands for a folder that only running the line would tell. It reads as a variable that is unset. */
const unknownFolder = '${OLDPWD}';

const commandText = /(?:'[^']*'|"(?:\\[^]|[^"\\])*"|\\\r?\n|\\[;&|]|[<>]&|[^;&|\n])+/g;
const movers = /^(?:cd|pushd|chdir|set-location)$/i;
const setters = /^(?:export|set)$/i;
/** What a line runs beside the server. */
const chores = /^(?:echo|printf|tee|cat|grep|sed|rm|mkdir|kill|sleep|wait|exit|true|source|\.|fi|done|\})$/;

export const assignment = /^([A-Za-z_]\w*)=(.*)$/s;

export type ShellStep = { kind: 'move'; folder: string } | { kind: 'set' | 'run'; words: string[] };

function stepOf(words: string[], isWhole: boolean): ShellStep | undefined {
  const [first, ...rest] = words;
  if (first === undefined || chores.test(programOf(first))) return undefined;
  if (movers.test(first))
    return {
      kind: 'move',
      folder: rest.find((word) => !/^(?:-|\/d$)/i.test(word)) ?? (isWhole ? '~' : unknownFolder),
    };
  if (setters.test(first)) return { kind: 'set', words: rest };
  return { kind: words.every((word) => assignment.test(word)) ? 'set' : 'run', words };
}

/** `parts` are the arguments that make up the line. The steps end with the last command, which is the server's. */
export function shellStepsOf(parts: readonly string[]): ShellStep[] {
  // Of several arguments, one with a space reaches the shell in quotes.
  const quoted = (part: string): string =>
    parts.length > 1 && /^[^"&|;]*\s[^"&|;]*$/.test(part.slice(0, 1000)) ? `"${part}"` : part;
  const line = parts.map(quoted).join(' ').slice(0, maxLineLength);
  const steps = (line.match(commandText) ?? []).flatMap((text) => {
    const { words, fault } = splitWords(text.replace(/^[\s(]+/, ''));
    return stepOf(words, fault === undefined) ?? [];
  });
  return steps.slice(0, steps.findLastIndex(({ kind }) => kind === 'run') + 1);
}
