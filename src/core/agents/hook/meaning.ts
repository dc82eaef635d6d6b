import type { Definition } from '../../config/entries/definition';
import type { Listing } from '../listings';
import { isNameOf, type Dialect, type DialectId } from './dialects';

export interface AgentServer {
  name: string;
  /** Undefined for one that is in no file of ours, such as a plugin's. */
  definition?: Definition;
  listing?: Listing;
}

/** A server that has an entry, and the agents that read its file. */
export interface KnownServer extends AgentServer {
  definition: Definition;
  readers: readonly DialectId[];
}

/** One way to read an agent's name for a tool. */
export interface Meaning {
  dialect: Dialect;
  server: AgentServer;
  /** What stands before the tool in the name. */
  prefix: string;
  /** The listed tools that have this name. Without any, the tool has to be guessed from the name. */
  tools: string[];
  /** Nothing speaks for this server but that its title is not known. Its rules can only ask. */
  isUnconfirmed?: boolean;
}

export function meaningOf(name: string, dialect: Dialect, server: AgentServer, prefix: string): Meaning {
  const listed = Object.keys(server.listing?.tools ?? {});
  const tools = listed.filter((tool) => isNameOf(name, prefix + dialect.spellTool(tool), dialect));
  return { dialect, server, prefix, tools };
}

export function isListed({ tools }: Meaning): boolean {
  return tools.length > 0;
}
