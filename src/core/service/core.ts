import { join } from 'node:path';
import { Gate } from '../calls/gate';
import { History, isPastCall } from '../calls/history';
import { ResourceReader } from '../calls/reader';
import { Toolbox } from '../calls/toolbox';
import { CatalogCache } from '../catalog/cache';
import { entryKey } from '../config/entries/definition';
import { ConfigStore } from '../config/store';
import { ProcessLedger } from '../connection/stdio/ledger';
import { Emitter, type Event } from '../events';
import type { Host } from '../host';
import { isObject } from '../json';
import { Approvals, isApproval } from '../permissions/approvals';
import { KnownTools } from '../permissions/known-tools';
import { Policy } from '../permissions/policy';
import { learnAhead } from '../secrets/learn';
import { Mask } from '../secrets/mask';
import { isStoredValue } from '../secrets/stored-value';
import { StoredValues } from '../secrets/stored-values';
import { Connector } from '../servers/connector';
import { ServerManager } from '../servers/manager';
import type { Server } from '../servers/server';
import { stateFolderOf } from '../storage/location';
import { StoredMap } from '../storage/stored-map';

/** The core's parts, wired together for one workspace. */
export interface Patchbay {
  host: Host;
  config: ConfigStore;
  servers: ServerManager;
  connector: Connector;
  approvals: Approvals;
  values: StoredValues;
  known: KnownTools;

  policy: Policy;
  toolbox: Toolbox;
  gate: Gate;
  reader: ResourceReader;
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

  const stateFolder = stateFolderOf(host, host.workspace().folders);
  const mask = new Mask();
  const config = new ConfigStore(host, stored('private-files', isString), stateFolder);
  const approvals = new Approvals(stored('approvals', isApproval));
  const values = new StoredValues(stored('values', isStoredValue), host.secrets, storage);
  const known = new KnownTools(stored('known-tools', isObject, true), mask);

  const history = new History(stored('history', isPastCall), mask);
  const ledger = new ProcessLedger(storage && join(storage.global, 'processes'));
  const cache = new CatalogCache(storage && join(storage.global, 'catalogs'), mask);
  const connector = new Connector(host, config, values, ledger, mask);
  const servers = new ServerManager({
    host,
    config,
    approvals,
    switches: stored('switches', isBoolean, true),
    watchGlobs: stored('watch-mode', isString),
    cache,
    connector,
    mask,
  });
  const policy = new Policy(config, known, host, stateFolder);
  const toolbox = new Toolbox(servers, policy);
  const parts = { config, servers, toolbox, policy, user: host.user, history, mask };

  const changed = new Emitter();
  config.onDidChange(() => {
    values.follow(config.current.definitions);
    servers.reconcile();
    const runnable = servers.all.flatMap(({ definition, block }) =>
      definition && !block ? [definition] : [],
    );
    learnAhead(mask, runnable, host.env);
    policy.announce();
  });
  known.onDidChange(() => policy.announce());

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
    if (server.watchGlob !== undefined) known.accept(server, server.tools).catch(logFailure(server));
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
      policy,
      toolbox,
      history,
      ledger,
      mask,
    },
    gate: new Gate(parts),
    reader: new ResourceReader(parts),
    onDidChange: changed.event,
    async close() {
      await Promise.all([config.close(), servers.close(), history.flush()]);
      await Promise.allSettled([history.flush(), values.settled(), ...maps.map((map) => map.flush())]);
    },
  };
}
