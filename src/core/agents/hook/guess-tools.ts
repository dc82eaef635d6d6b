// The names that a tool may really have, when its server was never listed and only the agent's spelling is known.
import { decodedFromCopilot, isNameOf, stemOf, type Dialect } from './dialects';

/**
 * The written name, with the characters that the pattern has where the agent wrote its filler: Copilot's
 * `admin-drop` under `admin.*` is `admin.drop`. Undefined where the pattern cannot fit.
 */
function respell(written: string, pattern: string, { filler }: Dialect): string | undefined {
  const fold = (text: string): string => text.replace(/[^A-Za-z0-9]/g, '_');
  const folded = fold(written);
  const parts = pattern.split(/\*+/);
  let result = '';
  for (const [index, part] of parts.entries()) {
    const isLast = index === parts.length - 1;
    const at =
      index === 0 ? 0 : isLast ? written.length - part.length : folded.indexOf(fold(part), result.length);
    if (at < result.length || !folded.startsWith(fold(part), at)) return undefined;
    result += written.slice(result.length, at);
    for (let offset = 0; offset < part.length; offset++)
      result += written.charAt(at + offset) === filler ? part.charAt(offset) : written.charAt(at + offset);
  }
  return result.length === written.length ? result : undefined;
}

/** A name that starts with the stem and fits the pattern, if there can be one. */
function complete(stem: string, pattern: string, dialect: Dialect): string | undefined {
  const [head = '', ...rest] = pattern.split(/\*+/);
  if (rest.length === 0 && head.length < stem.length) return undefined;
  const start = respell(stem, `${head.slice(0, stem.length)}*`, dialect);
  return start === undefined ? undefined : start + head.slice(stem.length) + rest.join('');
}

/** The name as it is written, and each other name that gives the same and that one of the patterns would tell apart. */
export function guessTools(
  name: string,
  prefix: string,
  patterns: readonly string[],
  dialect: Dialect,
): string[] {
  const written = name.slice(prefix.length);
  const stem = stemOf(name, dialect)?.slice(prefix.length);
  const guesses = [
    written,
    dialect.id === 'copilot' ? decodedFromCopilot(written) : undefined,
    ...patterns.flatMap((pattern) => [
      isNameOf(name, prefix + dialect.spellTool(pattern), dialect)
        ? pattern
        : respell(written, pattern, dialect),
      stem === undefined ? undefined : complete(stem, pattern, dialect),
    ]),
  ];
  return [...new Set(guesses.filter((guess) => guess !== undefined))];
}
