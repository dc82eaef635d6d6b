import { fullName } from '../../catalog/names';
import type { Config } from '../../config/assemble';
import { fold, nearest } from '../../config/entries/spelling';
import { lazy } from '../../lazy';
import { reaches } from '../../permissions/rule-scope';
import type { Rule } from '../../permissions/rule';
import { ServerSpellings, type ToolSpellings } from '../../permissions/rule-names';
import type { ServerSnapshot } from '../../servers/snapshot';
import { quoted } from '../problem';
import type { RuleFinding } from '../rule-finding';

const code = 'rule.unmatched';

/** Claude Code has these servers without any entry: its own, its plugins' and the connectors of an account. */
const claudeServers = /^(?:ide$|plugin_|claude[_-]|computer-use$|workspace$)/i;

/** A server with the names that rules can give it and its tools, worked out once for a whole file. */
export interface SpelledServer {
  server: ServerSnapshot;
  spellings: ServerSpellings;
  tools: () => ToolSpellings[];
}

export function spelled(server: ServerSnapshot): SpelledServer {
  const spellings = new ServerSpellings(server);
  return { server, spellings, tools: lazy(() => server.tools.map((tool) => spellings.ofTool(tool))) };
}

export function checkUnmatched(
  rule: Rule,
  known: readonly SpelledServer[],
  config: Config,
): RuleFinding | undefined {
  const [start, serverPart = '', ...rest] = rule.names.split('__');
  if (start !== 'mcp') return undefined;
  const serversWhere = (holds: (each: SpelledServer) => boolean): ServerSnapshot[] =>
    known.filter(holds).map(({ server }) => server);
  const onServer = { list: rule.list, names: `mcp__${serverPart}` };
  const named = serversWhere(({ spellings }) => spellings.coverageOf(onServer) === 'server');
  const matched = serversWhere(({ server, spellings, tools }) => {
    const coverage = spellings.coverageOf(rule);
    return (
      coverage === 'server' ||
      (coverage !== undefined && tools().some(coverage.covers)) ||
      (!server.catalog && (named.includes(server) || rule.names.startsWith(fullName(server.prefix, ''))))
    );
  });
  if (matched.some((server) => reaches(rule, server.definition?.source))) return undefined;
  if (matched[0]) {
    const message = `An allow rule in ${rule.origin.label} reaches only the servers that come with that folder, and ${quoted(matched[0].id)} does not. Move the rule to your own settings.`;
    return { code, severity: 'information', message, isNeededElsewhere: true };
  }
  if (serverPart.includes('*')) return undefined;

  const respelt = (names: string | undefined): string | undefined =>
    names && rule.text.replace(rule.names, () => names);
  const [server] = named;
  if (server) {
    const toolPart = rest.join('__');
    const suffixes = server.tools.map((tool) => tool.fullName.slice(fullName(server.prefix, '').length));
    const near = toolPart.includes('*') ? undefined : nearest(toolPart, suffixes);
    const meant = respelt(near && fullName(server.prefix, near));
    const message = `${quoted(server.id)} lists no tool that fits ${quoted(toolPart)}.${suggestion(meant)}`;
    return { code, severity: 'warning', message, meant };
  }

  // If some sources were not read, any name could belong to a server in them.
  const hasUnreadSources =
    config.settings.strictConfig || config.faults.some(({ hasLastGood }) => !hasLastGood);
  if (hasUnreadSources || claudeServers.test(serverPart)) return undefined;
  const servers = known.map((each) => each.server);
  const near = nearest(
    serverPart,
    servers.map(({ prefix }) => prefix),
  );
  const meant = respelt(
    near === undefined ? spelledAlike(rule.names, servers) : ['mcp', near, ...rest].join('__'),
  );
  const isNeededElsewhere = rule.origin.folder === undefined && !rule.origin.shared;
  return {
    code,
    severity: isNeededElsewhere ? 'hint' : meant === undefined ? 'information' : 'warning',
    message: `No server here is named ${quoted(serverPart)}.${suggestion(meant)}`,
    meant,
    isNeededElsewhere,
  };
}

/** The rule that a text without a proper `mcp__` stands for, such as `github__search` or `mcp_github`. */
export function meantByInvalid(text: string, servers: readonly ServerSnapshot[]): string | undefined {
  const [names = ''] = text.split('(');
  const meant = spelledAlike(names, servers);
  return meant && meant + text.slice(names.length);
}

/** The server or tool whose name differs in its separators and letter case alone. */
function spelledAlike(names: string, servers: readonly ServerSnapshot[]): string | undefined {
  const bare = (name: string): string => fold(name.replace(/[:./]/g, '')).replace(/^mcp/, '');
  return servers
    .flatMap(({ prefix, tools }) => [
      `mcp__${prefix}`,
      fullName(prefix, '*'),
      ...tools.map((tool) => tool.fullName),
    ])
    .find((candidate) => bare(candidate) === bare(names));
}

function suggestion(meant: string | undefined): string {
  return meant === undefined ? '' : ` Did you mean ${quoted(meant)}?`;
}
