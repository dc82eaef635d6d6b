import type { WrittenSandbox } from './sandbox-keys';

/** One server's entry in its portable spelling, with variables not yet expanded. */
export type Entry = StdioEntry | RemoteEntry;

interface EntryOptions {
  /** Milliseconds per tool call. */
  timeout?: number;
  alwaysLoad?: boolean;
  disabled?: boolean;
  /** The only tools to offer, by their exact names. Undefined stands for all. */
  tools?: string[];
  excludeTools?: string[];
  /**
   * Never written in an entry: the values that the `env` of the repository's settings gives to its variables. They
   * decide what runs as much as its own text does, so they are approved with it.
   */
  repositoryEnv?: Record<string, string>;
  /** Never written either, and approved likewise: the values that its `envFile` gives to a repository's entry. */
  envFileValues?: Record<string, string>;
}

export interface StdioEntry extends EntryOptions {
  type: 'stdio';
  command: string;
  args: string[];
  env: Record<string, string>;
  cwd?: string;
  envFile?: string;
  sandboxEnabled?: boolean;
  sandbox?: WrittenSandbox;
}

export interface RemoteEntry extends EntryOptions {
  /** `auto` stands for an entry with a URL and no type: Streamable HTTP is tried first, then SSE. */
  type: 'http' | 'sse' | 'ws' | 'auto';
  /** Empty in a placeholder entry, which is never connected. */
  url: string;
  headers: Record<string, string>;
  headersHelper?: string;
  oauth?: OAuthOptions;
  /** From Copilot's `oauthClientId`, `oauthScopes` and `auth.redirectPort`. Read both with `oauthOf`. */
  flatOauth?: OAuthOptions;
}

export interface OAuthOptions {
  clientId?: string;
  callbackPort?: number;
  authServerMetadataUrl?: string;
  /** Separated by spaces. */
  scopes?: string;
}

export function oauthOf({ oauth, flatOauth }: RemoteEntry): OAuthOptions | undefined {
  return flatOauth ? { ...flatOauth, ...oauth } : oauth;
}

/** The entry as its file has it, without the values that other files give to its variables. */
export function asWritten(entry: Entry): Entry {
  const written = { ...entry };
  delete written.repositoryEnv;
  delete written.envFileValues;
  return written;
}

/** Where a value stands in its entry, such as `['args', 2]` or `['env', 'TOKEN']`. */
export type FieldPath = readonly (string | number)[];

/** What the entry runs or calls, on one line. */
export function destinationOf(entry: Entry): string {
  if (entry.type !== 'stdio') return entry.url;
  return [entry.command, ...entry.args]
    .map((word) => (/^[^\s"']+$/.test(word) ? word : JSON.stringify(word)))
    .join(' ');
}

/** A copy of the entry with `change` applied to each text in which variables expand. */
export function mapTexts<E extends Entry>(entry: E, change: (text: string, path: FieldPath) => string): E {
  const mapValues = (field: string, values: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(values).map(([key, text]) => [key, change(text, [field, key])]));
  if (entry.type !== 'stdio') {
    return { ...entry, url: change(entry.url, ['url']), headers: mapValues('headers', entry.headers) };
  }
  return {
    ...entry,
    command: change(entry.command, ['command']),
    args: entry.args.map((text, index) => change(text, ['args', index])),
    env: mapValues('env', entry.env),
    ...(entry.cwd !== undefined && { cwd: change(entry.cwd, ['cwd']) }),
    ...(entry.envFile !== undefined && { envFile: change(entry.envFile, ['envFile']) }),
  };
}

/** Each text of the entry in which variables expand. */
export function textsOf(entry: Entry): { text: string; path: FieldPath }[] {
  const texts: { text: string; path: FieldPath }[] = [];
  mapTexts(entry, (text, path) => {
    texts.push({ text, path });
    return text;
  });
  return texts;
}
