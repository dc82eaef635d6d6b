// `.claude.json` can hold megabytes of history, and to parse it would take longer than all else that the hook does.
import { parseSettingsFile } from '../../config/sources/claude-files';
import { parseJson, type JsonObject } from '../../json';

/** Up to and including the next brace that is outside a string. */
const toNextBrace = /[^"{}]*(?:"[^"\\]*(?:\\.[^"\\]*)*"[^"{}]*)*[{}]/y;

/** The place after the brace that closes the object in which `from` is. `stopAt` is tried before each object in it. */
function endOfObject(text: string, from: number, stopAt?: RegExp): number | 'stopped' {
  toNextBrace.lastIndex = from;
  for (let depth = 1; toNextBrace.test(text);) {
    const end = toNextBrace.lastIndex;
    const opens = text.charAt(end - 1) === '{';
    if (opens && depth === 1 && stopAt?.test(text.slice(Math.max(0, end - 40), end))) return 'stopped';
    depth += opens ? 1 : -1;
    if (depth === 0) return end;
  }
  throw new Error('An object is not closed.');
}

/**
 * The user's servers and those of the projects, without a look at the rest. It finds them by their keys, as
 * Claude Code writes them. A file that is cut short or has comments is parsed whole.
 */
export function claudeStateExcerpt(content: Buffer, projects: readonly string[]): JsonObject | undefined {
  // One character for each byte, so that a place in the text is a place in the content.
  const text = content.toString('latin1').trimEnd();
  if (!/^\{\s*"/.test(text) || !text.endsWith('}')) return parseSettingsFile(content);

  const spansUnder = (key: string): [start: number, end: number][] => {
    const written = Buffer.from(JSON.stringify(key)).toString('latin1').replace(/\W/g, '\\$&');
    return [...text.matchAll(new RegExp(`${written}\\s*:\\s*\\{(?!\\s*\\})`, 'g'))].map((match) => {
      const inside = match.index + match[0].length;
      return [inside - 1, Number(endOfObject(text, inside))];
    });
  };
  const valueOf = (span: [number, number] | undefined): unknown => {
    const value = span && parseJson(content.toString('utf8', ...span));
    if (span && value === undefined) throw new Error('A part of it is not JSON.');
    return value;
  };
  const isTopLevel = ([, end]: [number, number]): boolean =>
    [text.length, 'stopped'].includes(endOfObject(text, end, /"projects"\s*:\s*\{$/));
  try {
    // A server can have that name too.
    const servers = spansUnder('mcpServers').filter(
      ([start], index, all) => !all.slice(0, index).some(([, end]) => start < end),
    );
    if (servers.length === 0) return {};
    const own = servers.findLast(isTopLevel);
    const withServers = servers.some((span) => span !== own) ? projects : [];
    const parts = withServers.map((project) => [project, valueOf(spansUnder(project).at(-1))] as const);
    return { mcpServers: valueOf(own), projects: Object.fromEntries(parts) };
    // eslint-disable-next-line no-restricted-syntax -- The whole parse says what is wrong, if anything is.
  } catch {
    return parseSettingsFile(content);
  }
}
