import { Accounts } from '../auth/accounts';
import type { Authorization } from '../auth/authorization';
import { placesOf, type Definition } from '../config/entries/definition';
import type { Entry, RemoteEntry } from '../config/entries/entry';
import type { Environment, Places } from '../config/entries/variables';
import { ownEnvironment } from '../config/sources/settings-env';
import type { ConfigStore } from '../config/store';
import type { ClientContext } from '../connection/client';
import type { Attempt } from '../connection/connection';
import { Failure } from '../connection/failure';
import { expandEntry } from '../connection/launch';
import type { ServerQuestions } from '../connection/server-questions';
import type { Session, SessionEvents } from '../connection/session';
import type { ProcessLedger } from '../connection/stdio/ledger';
import type { Host } from '../host';
import { abortable } from '../scheduling';
import type { Mask } from '../secrets/mask';
import type { StoredValues } from '../secrets/stored-values';
import { handlerSession } from './in-process';
import type { Server } from './server';

const defaultStartMilliseconds = 30_000;
/** In effect no limit: a call can be cancelled, and some tools run for hours. */
const defaultCallMilliseconds = 24 * 60 * 60_000;
const longestTimer = 2 ** 30 - 1;

/** Turns a server's definition into a live session, with everything that the host has to supply. */
export class Connector {
  private readonly accounts: Accounts;

  constructor(
    private readonly host: Host,
    private readonly config: ConfigStore,
    private readonly values: StoredValues,
    private readonly ledger: ProcessLedger,
    private readonly mask: Mask,
  ) {
    this.accounts = new Accounts(host.secrets, mask, config);
  }

  async open(server: Server, { signal, interactive }: Attempt, events: SessionEvents): Promise<Session> {
    const { origin, catalog } = server;
    if ('tools' in origin && catalog) return handlerSession(origin.tools, catalog);
    const { openEntry, openServerObject } = await import('../connection/open');
    if ('server' in origin)
      return openServerObject(origin.server, this.clientContext(server, events), signal);
    if (!('entry' in origin) || !origin.entry) throw new Failure('Its entry cannot be loaded.');

    const [entry] = await abortable(
      Promise.all([
        this.expand(origin, origin.entry, interactive ? this.questionsOf(server) : undefined, signal),
        this.ledger.sweep(),
      ]),
      signal,
    );
    const authorizationOf = (remote: RemoteEntry): Authorization =>
      (server.authorization = this.accounts.for(origin, remote));
    const { ledger, mask } = this;
    const context = {
      ...this.clientContext(server, events),
      places: this.places(origin),
      env: this.environment(origin),
    };
    return openEntry(
      entry,
      { ...context, shared: origin.source.shared, era: catalog?.era, ledger, mask, authorizationOf },
      signal,
    );
  }

  /** A remote server's sign-in, found without connecting to it. */
  async authorizationOf({ definition }: Server): Promise<Authorization | undefined> {
    if (!definition?.entry || definition.entry.type === 'stdio') return undefined;
    const entry = await this.expand(definition, definition.entry);
    return entry.type === 'stdio' ? undefined : this.accounts.for(definition, entry);
  }

  private expand(
    definition: Definition,
    entry: Entry,
    user?: ServerQuestions,
    signal?: AbortSignal,
  ): Promise<Entry> {
    const { values, mask } = this;
    return expandEntry(definition, entry, {
      places: this.places(definition),
      env: this.environment(definition),
      values,
      mask,
      user,
      signal,
    });
  }

  private questionsOf({ connection }: Server): ServerQuestions {
    return connection.requesters.questionsFor(this.host.user);
  }

  private environment(definition: Definition | undefined): Environment {
    return ownEnvironment(definition?.source, this.config.current, this.host.env);
  }

  private places({ source }: Definition): Places {
    const { folders, trusted } = this.config.current.workspace;
    // In an untrusted folder even the user's own `npx` or `python -m` would pick up the repository's code.
    return trusted
      ? placesOf(source, folders, this.host.home)
      : placesOf({ ...source, folder: undefined }, [], this.host.home);
  }

  private clientContext(server: Server, events: SessionEvents): ClientContext {
    const { version } = this.host;
    const env = this.environment(server.definition);
    const milliseconds = (value: unknown, fallback: number): number =>
      Math.min(Number(value) > 0 ? Number(value) : fallback, longestTimer);
    const folder = server.definition?.source.folder;
    return {
      server: server.id,
      version,
      user: this.questionsOf(server),
      events,
      log: server.log,
      roots: folder === undefined ? this.config.current.workspace.folders : [folder],
      isTracing: () => this.config.current.settings.traceMessages,
      startTimeout: milliseconds(env.MCP_TIMEOUT, defaultStartMilliseconds),
      callTimeout: milliseconds(
        server.definition?.entry?.timeout ?? env.MCP_TOOL_TIMEOUT,
        defaultCallMilliseconds,
      ),
    };
  }
}
