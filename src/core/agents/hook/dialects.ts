// How each agent names a server's tool. All of them lose something on the way, so a name can have several meanings.
import punycode from 'punycode/punycode.js';
import { normaliseName } from '../../config/entries/names';
import type { AgentId } from '../agent';

export type DialectId = 'claude' | 'copilot' | 'local';

export interface Dialect {
  id: DialectId;
  agent: AgentId;
  /** A longer name is cut. */
  maxLength: number;
  /** What it writes for a character that a name cannot hold. */
  filler: string;
  spellTool(tool: string): string;
  /** What stands before the tool in the name, if a server of this name or title could have given it. */
  prefixIn(name: string, server: string): string | undefined;
}

const localStart = 'mcp_';
const maxLocalTitle = 13;

/** The part of a name that is surely as it was before the cut. Copilot numbers the names that the cut made equal. */
export function stemOf(name: string, { maxLength }: Dialect): string | undefined {
  return name.length === maxLength ? name.replace(/\d{1,3}$/, '') : undefined;
}

/** Whether the agent would call a tool `name`, whose prefix and spelling together are `uncut`. */
export function isNameOf(name: string, uncut: string, dialect: Dialect): boolean {
  const stem = stemOf(name, dialect);
  return name === uncut || (stem !== undefined && uncut.length >= name.length && uncut.startsWith(stem));
}

function spellForCopilot(text: string): string {
  return punycode.toASCII(text).replace(/[^\w-]/g, '-');
}

/** `My_shop.db` and `Do.it-now` give `mcp__My_shop_db__Do_it-now`. */
const claude: Dialect = {
  id: 'claude',
  agent: 'claude',
  maxLength: Infinity,
  filler: '_',
  spellTool: normaliseName,
  prefixIn: (name, server) => [`mcp__${normaliseName(server)}__`].find((prefix) => name.startsWith(prefix)),
};

/** They give `My_shop-db-Do-it-now`. */
const copilot: Dialect = {
  id: 'copilot',
  agent: 'copilot',
  maxLength: 64,
  filler: '-',
  spellTool: spellForCopilot,
  prefixIn(name, server) {
    const prefix = `${spellForCopilot(server)}-`;
    return name.startsWith(prefix) || isNameOf(name, prefix, copilot) ? prefix : undefined;
  },
};

/** It goes by the server's own title: "Shop Title Server" gives `mcp_shop_title_se_Do_it-now`, and a second one `mcp_shop_title_s2_…`. */
const local: Dialect = {
  id: 'local',
  agent: 'copilot',
  maxLength: 64,
  filler: '_',
  spellTool: normaliseName,
  prefixIn(name, title) {
    const whole = localTitleOf(title);
    return localPrefixesIn(name).find((prefix) => {
      const written = prefix.slice(localStart.length, -1);
      // Older versions add the number without making room for it.
      const numbers = [1, 2].map((digits) => written.slice(-digits)).filter((end) => /^[1-9]\d?$/.test(end));
      const forms = numbers.flatMap((end) => [whole + end, whole.slice(0, maxLocalTitle - end.length) + end]);
      return written === whole || forms.includes(written);
    });
  },
};

export const dialects = { claude, copilot, local } satisfies Record<DialectId, Dialect>;

export function localTitleOf(title: string): string {
  return title
    .toLowerCase()
    .replace(/[^a-z0-9_.-]+/g, '_')
    .slice(0, maxLocalTitle)
    .replaceAll('.', '_');
}

/** Each start of the name that the Local harness could have made from some title. */
export function localPrefixesIn(name: string): string[] {
  if (!name.startsWith(localStart)) return [];
  const ends = [...name.slice(0, localStart.length + maxLocalTitle + 3).matchAll(/_/g)];
  return ends
    .map(({ index }) => name.slice(0, index + 1))
    .filter((prefix) => prefix.length > localStart.length + 1 && prefix.length < name.length)
    .filter((prefix) => /^mcp_[a-z0-9_-]{1,13}\d{0,2}_$/.test(prefix));
}

/** Copilot writes a name that has other letters than ASCII's in Punycode. Undefined for any other text. */
export function decodedFromCopilot(written: string): string | undefined {
  try {
    return written.startsWith('xn--') ? punycode.toUnicode(written) : undefined;
    // eslint-disable-next-line no-restricted-syntax -- It throws only to say that the text is not Punycode.
  } catch {
    return undefined;
  }
}
