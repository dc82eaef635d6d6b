// `.claude.json` can hold megabytes of history, and to parse it would take longer than all else that the hook does.
import { exceedsNesting } from '../../config/limits';
import { parseSettingsFile } from '../../config/sources/claude-files';
import { parseJson, type JsonObject } from '../../json';

type Span = [start: number, end: number];

/** Up to and including the next brace that is outside a string. */
const toNextBrace = /[^"{}]*(?:"[^"\\]*(?:\\.[^"\\]*)*"[^"{}]*)*[{}]/y;

/** One character for each byte, so that a place in the text is a place in the content. */
function textAt(content: Buffer, start: number, length: number): string {
  return content.toString('latin1', Math.max(0, start), start + length);
}

/** The place after the brace that closes the object in which `from` is. `stopAt` is tried before each object in it. */
function endOfObject(content: Buffer, from: number, stopAt?: RegExp): number | 'stopped' {
  for (let length = 8192; ; length *= 8) {
    const text = textAt(content, from, length);
    toNextBrace.lastIndex = 0;
    for (let depth = 1; toNextBrace.test(text);) {
      const end = toNextBrace.lastIndex;
      const opens = text.charAt(end - 1) === '{';
      if (opens && depth === 1 && stopAt?.test(text.slice(Math.max(0, end - 40), end))) return 'stopped';
      depth += opens ? 1 : -1;
      if (depth === 0) return from + end;
    }
    if (text.length < length) throw new Error('An object is not closed.');
  }
}

/** The objects under this key that are not empty, at any depth. Of nested ones, as with a server of that name, the outer. */
function objectsUnder(content: Buffer, key: string): Span[] {
  const written = Buffer.from(JSON.stringify(key));
  const spans: Span[] = [];
  for (let at = content.indexOf(written); at >= 0; at = content.indexOf(written, at)) {
    at += written.length;
    const opening = /^\s*:\s*\{(?!\s*\})/.exec(textAt(content, at, 200))?.[0];
    if (opening === undefined) continue;
    const start = at + opening.length - 1;
    at = Number(endOfObject(content, start + 1));
    spans.push([start, at]);
  }
  return spans;
}

/**
 * The user's servers and those of the projects, without a look at the rest. It finds them by their keys, as
 * Claude Code writes them. A file that is cut short or has comments is parsed whole.
 */
export function claudeStateExcerpt(content: Buffer, projects: readonly string[]): JsonObject | undefined {
  const ending = /\}\s*$/.exec(textAt(content, content.length - 20, 20))?.[0];
  if (ending === undefined || !/^\{\s*"/.test(textAt(content, 0, 20))) return parseSettingsFile(content);

  const valueOf = (span: Span | undefined): unknown => {
    const value = span && parseJson(content.toString('utf8', ...span));
    if (span && (value === undefined || exceedsNesting(value)))
      throw new Error('A part of it cannot be read.');
    return value;
  };
  const endOfFile = content.length - ending.length + 1;
  const isTopLevel = ([, end]: Span): boolean =>
    [endOfFile, 'stopped'].includes(endOfObject(content, end, /"projects"\s*:\s*\{$/));
  try {
    const servers = objectsUnder(content, 'mcpServers');
    const own = servers.findLast(isTopLevel);
    const withServers = servers.some((span) => span !== own) ? projects : [];
    const parts = withServers.map((path) => [path, valueOf(objectsUnder(content, path).at(-1))] as const);
    return { mcpServers: valueOf(own), projects: Object.fromEntries(parts) };
    // eslint-disable-next-line no-restricted-syntax -- The whole parse says what is wrong, if anything is.
  } catch {
    return parseSettingsFile(content);
  }
}
