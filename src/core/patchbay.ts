import { join } from 'node:path';
import { Consent } from './calls/consent';
import { Gate } from './calls/gate';
import { History, isPastCall } from './calls/history';
import { Reader } from './calls/reader';
import { CatalogCache } from './catalog/cache';
import { Toolbox } from './catalog/toolbox';
import { entryKey } from './config/definition';
import { ConfigStore } from './config/store';
import { ProcessLedger } from './connection/stdio/ledger';
import { Emitter, type Event } from './events';
import type { Host } from './host';
import { isObject } from './json';
import { Approvals, isApproval } from './policy/approvals';
import { KnownTools } from './policy/known-tools';
import { Policy } from './policy/policy';
import { learnAhead } from './secrets/learn';
import { Mask } from './secrets/mask';
import { isStoredValue, StoredValues } from './secrets/stored-values';
import { Connector } from './servers/connector';
import { ServerManager } from './servers/manager';
import type { Server } from './servers/server';
import { WatchMode } from './servers/watch-mode';
import { StoredMap } from './stored-map';

/** The core's parts, wired together for one workspace. */
export interface Patchbay {
  host: Host;
  config: ConfigStore;
  servers: ServerManager;
  connector: Connector;
  approvals: Approvals;
  values: StoredValues;
  known: KnownTools;
  watchMode: WatchMode;
  policy: Policy;
  toolbox: Toolbox;
  gate: Gate;
  reader: Reader;
  history: History;
  ledger: ProcessLedger;
  mask: Mask;
  /** Fires for any change to the configuration, a server or a verdict. */
  onDidChange: Event<void>;
  /** Stops every server and saves what is unsaved. */
  close(): Promise<void>;
}

const isString = (value: unknown): value is string => typeof value === 'string';
const isBoolean = (value: unknown): value is boolean => typeof value === 'boolean';

/** Reads the configuration and what was stored. It starts no process and does not load the SDK. */
export async function openPatchbay(host: Host): Promise<Patchbay> {
  const { storage } = host;
  const maps: { load(): Promise<void>; flush(): Promise<void> }[] = [];
  function stored<V>(
    name: string,
    isItem: (value: unknown) => value is V,
    holdsRestrictions = false,
  ): StoredMap<V> {
    const map = new StoredMap(storage && join(storage.workspace, `${name}.json`), isItem, holdsRestrictions);
    maps.push(map);
    return map;
  }

  const mask = new Mask();
  const config = new ConfigStore(host, stored('private-files', isString));
  const approvals = new Approvals(stored('approvals', isApproval));
  const values = new StoredValues(stored('values', isStoredValue), host.secrets, storage);
  const known = new KnownTools(stored('known-tools', isObject, true));
  const watchMode = new WatchMode(stored('watch-mode', isString));
  const history = new History(stored('history', isPastCall), mask);
  const ledger = new ProcessLedger(storage && join(storage.global, 'processes'));
  const cache = new CatalogCache(storage && join(storage.global, 'catalogs'), mask);
  const connector = new Connector(host, config, values, ledger, mask);
  const servers = new ServerManager({
    host,
    config,
    approvals,
    switches: stored('switches', isBoolean, true),
    cache,
    connector,
    mask,
  });
  const policy = new Policy(config, known, {
    home: host.home,
    env: host.env,
    isWatched: (server) => watchMode.globOf(server) !== undefined,
  });
  const toolbox = new Toolbox(servers, policy);
  const parts = { config, servers, toolbox, policy, consent: new Consent(host.user, policy), history, mask };

  const changed = new Emitter();
  config.onDidChange(() => {
    values.follow(config.current.definitions);
    servers.reconcile();
    const runnable = servers.all.flatMap(({ definition, hold }) => (definition && !hold ? [definition] : []));
    learnAhead(mask, runnable, host.env);
    policy.announce();
  });
  known.onDidChange(() => policy.announce());
  watchMode.onDidChange(() => policy.announce());
  const logFailure = (server: Server) => (error: unknown) =>
    server.log.append('patchbay', `Its tools could not be remembered: ${String(error)}`);
  servers.onDidChange((server) => {
    // Tools also come from the cache, and a later listing must be compared with those.
    known.rememberNew(server)?.catch(logFailure(server));
    changed.fire();
  });
  servers.onDidInvalidate((server) => policy.endWindowGrants(server));
  policy.onDidChange(() => changed.fire());
  servers.onDidList((server) => {
    if (watchMode.globOf(server) !== undefined) known.accept(server, server.tools).catch(logFailure(server));
  });
  values.onDidChange((value) => {
    const server = servers.all.find(
      ({ definition }) => definition && entryKey(definition) === value.entryKey,
    );
    if (server?.failure?.needs === 'value') void server.connection.stop();
    changed.fire();
  });

  await Promise.all(maps.map((map) => map.load()));
  await config.load();
  await Promise.all([servers.settled(), values.settled()]);
  return {
    ...{
      host,
      config,
      servers,
      connector,
      approvals,
      values,
      known,
      watchMode,
      policy,
      toolbox,
      history,
      ledger,
      mask,
    },
    gate: new Gate(parts),
    reader: new Reader(parts),
    onDidChange: changed.event,
    async close() {
      config.close();
      await Promise.all([servers.close(), history.flush()]);
      await Promise.allSettled([history.flush(), values.settled(), ...maps.map((map) => map.flush())]);
    },
  };
}
