// The Local harness names a tool by its server's title. So a server that was never listed could have given any name.
import type { Entry } from '../../config/entries/entry';
import { distinct } from '../../json';
import { dialects, localPrefixesIn, localTitleOf } from './dialects';
import { isListed, meaningOf, type AgentServer, type Meaning } from './meaning';

/** A command with its script or package, or a site. Two entries of one program probably have one title. */
function programOf(entry: Entry | undefined): string | undefined {
  if (!entry) return undefined;
  if (entry.type !== 'stdio') {
    const host = /^(?:\w+:\/\/)?(?:[^/@]*@)?([^/:?]*)/.exec(entry.url)?.[1];
    return host?.split('.').slice(-2).join('.');
  }
  const subject = entry.args.find((word) => !word.startsWith('-')) ?? '';
  const withoutVersion = subject.replace(/(?<=.)(?:@|==).*/, '');
  return `${entry.command} ${withoutVersion}`;
}

/** A number in the prefix shows that at least so many servers have the title. */
function areAllWithTheirTitle(listed: readonly Meaning[]): boolean {
  return listed.some(({ prefix, server }) => {
    const isUnnumbered = prefix === `mcp_${localTitleOf(server.listing?.title ?? '')}_`;
    return isUnnumbered || Number(/(\d)_$/.exec(prefix)?.[1]) <= listed.length;
  });
}

/**
 * The meanings that cannot be ruled out. Where the gateway or the meanings `found` account for the name, the only
 * doubt left is about another entry of the same program.
 */
export function meaningsUnderUnknownTitles(
  name: string,
  servers: readonly AgentServer[],
  found: readonly Meaning[],
  isToolOfGateway: boolean,
): Meaning[] {
  const { local } = dialects;
  const listed = distinct(
    found.filter(
      (meaning) => meaning.dialect === local && isListed(meaning) && meaning.server.listing?.title,
    ),
    ({ server }) => [server.name, server.definition?.source.path],
  );
  const isAccountedFor = isToolOfGateway || areAllWithTheirTitle(listed);
  const programs = listed.map(({ server }) => programOf(server.definition?.entry));
  return servers
    .flatMap((server) => {
      const meanings = localPrefixesIn(name).map((prefix) => meaningOf(name, local, server, prefix));
      // A server that was listed may have changed its title since.
      if (server.listing?.title) return isAccountedFor ? [] : meanings.filter(isListed);
      return !isAccountedFor || programs.includes(programOf(server.definition?.entry)) ? meanings : [];
    })
    .map((meaning) => ({ ...meaning, isUnconfirmed: true }));
}
