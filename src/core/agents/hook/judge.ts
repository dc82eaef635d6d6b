import { nameTools, type CatalogTool } from '../../catalog/tool';
import { normaliseName } from '../../config/entries/names';
import type { Machine } from '../../config/workspace';
import { isObject, valueAt, type JsonObject } from '../../json';
import type { Decision } from '../../permissions/decision';
import type { RuleBook } from '../../permissions/rule-book';
import { refusalByLists } from '../../permissions/server-lists';
import type { RuledServer } from '../../permissions/server-rules';
import { shorten } from '../../text';
import { atOnce } from '../../steps';
import { guessTools } from './guess-tools';
import { isListed, type Meaning } from './meaning';
import type { HookVerdict } from './protocol';

export interface Judgement {
  meaning: Meaning;
  tool: CatalogTool;
  /** Undefined where nothing restricts the call. */
  restriction: HookVerdict | undefined;
}

interface AgentCall {
  name: string;
  /** Undefined where they cannot be read. */
  args: JsonObject | undefined;
}

function ruledServerOf({ server: { name, definition } }: Meaning): RuledServer {
  const key = JSON.stringify([name, definition?.source.path, definition?.source.folder]);
  return { key, name, prefix: normaliseName(name), definition };
}

function toolsOf(meaning: Meaning, name: string, book: RuleBook): CatalogTool[] {
  const { dialect, prefix, tools, server } = meaning;
  const ruled = ruledServerOf(meaning);
  const names = tools.length > 0 ? tools : guessTools(name, prefix, book.of(ruled).toolPatterns, dialect);
  return names.flatMap((tool) => {
    const schema = valueAt(server.listing?.tools, [tool]);
    const inputSchema = { ...(isObject(schema) && schema), type: 'object' as const };
    return atOnce(nameTools({ ...ruled, id: ruled.name }, [{ name: tool, inputSchema }], []));
  });
}

function restrictionOf(decision: Decision | undefined): HookVerdict | undefined {
  return decision && decision.verdict !== 'allow'
    ? { verdict: decision.verdict, reason: decision.reason }
    : undefined;
}

/** Among equals, the first. */
function strictest<T>(
  items: readonly T[],
  restrictionOn: (item: T) => HookVerdict | undefined,
): T | undefined {
  const withVerdict = (verdict: HookVerdict['verdict']): T | undefined =>
    items.find((item) => restrictionOn(item)?.verdict === verdict);
  return withVerdict('deny') ?? withVerdict('ask') ?? items[0];
}

function judgeMeaning(
  meaning: Meaning,
  { name, args }: AgentCall,
  book: RuleBook,
  machine: Machine,
): Judgement[] {
  const { server, dialect } = meaning;
  const ruled = ruledServerOf(meaning);
  const tools = toolsOf(meaning, name, book);
  const byLists = refusalByLists(server, book.config, machine);
  // In the Local harness's names, a server that has no entry shows only the start of its title.
  const isCertain = byLists?.isCertain && (server.definition !== undefined || dialect.id !== 'local');
  const listed: HookVerdict | undefined = byLists && {
    verdict: isCertain ? 'deny' : 'ask',
    reason: byLists.reason.replace(/^It /, 'Its server '),
  };
  const decided = tools.map((tool) => ({ tool, decision: book.match(ruled, tool, args) }));
  // Any name could be the spelling of a tool that is not exposed. A guess that is exposed is the likely one.
  const exposed = decided.filter(({ tool }) => book.of(ruled).isExposed(tool));
  return (meaning.tools.length === 0 && exposed.length > 0 ? exposed : decided).map(({ tool, decision }) => {
    const restriction = strictest([restrictionOf(decision), listed], (each) => each);
    return { meaning, tool, restriction };
  });
}

function worded({ meaning, tool, restriction }: Judgement, name: string, isAmbiguous: boolean): Judgement {
  if (!restriction) return { meaning, tool, restriction };
  const [written, full, server] = [name, tool.fullName, tool.server].map((text) => shorten(text, 200));
  if (meaning.isUnconfirmed) {
    const cause = meaning.server.listing?.title
      ? `The server "${server}" had another title when Patchbay last listed it`
      : `Patchbay has never listed the server "${server}"`;
    const reason = `${cause}, so it cannot tell whether ${written} is ${full}. If it is: ${restriction.reason} Start "${server}" once in Patchbay, importing it first if need be, and it can tell.`;
    return { meaning, tool, restriction: { verdict: 'ask', reason } };
  }
  const subject = isAmbiguous ? `${written} could be ${full}, which` : full;
  const effect = restriction.verdict === 'deny' ? 'is denied' : "needs the user's consent";
  return {
    meaning,
    tool,
    restriction: { ...restriction, reason: `${subject} ${effect}. ${restriction.reason}` },
  };
}

/** The strictest verdict on any of the meanings. Among equals, that on the likeliest. */
export function judge(
  meanings: readonly Meaning[],
  call: AgentCall,
  book: RuleBook,
  machine: Machine,
): Judgement | undefined {
  const tools = meanings
    .filter(({ isUnconfirmed }) => !isUnconfirmed)
    .flatMap((meaning) =>
      (isListed(meaning) ? meaning.tools : ['']).map((tool) => `${meaning.server.name}/${tool}`),
    );
  const all = meanings
    .flatMap((meaning) => judgeMeaning(meaning, call, book, machine))
    .filter(({ meaning, restriction }) => restriction !== undefined || !meaning.isUnconfirmed)
    .map((judgement) => worded(judgement, call.name, new Set(tools).size > 1));
  return strictest(all, ({ restriction }) => restriction);
}
