import { join } from 'node:path';
import { AgentCalls } from '../agents/agent-calls';
import { ListingWriter } from '../agents/listings';
import { WorkspaceAnnouncer } from '../agents/open-workspaces';
import { Gate } from '../calls/gate';
import { History } from '../calls/history';
import { ResourceReader } from '../calls/reader';
import { Toolbox } from '../calls/toolbox';
import { CatalogCache } from '../catalog/cache';
import { tokensOf } from '../catalog/tool';
import { entryKey } from '../config/entries/definition';
import { ownEnvironment } from '../config/sources/settings-env';
import { ConfigStore } from '../config/store';
import { ProcessLedger } from '../connection/stdio/ledger';
import type { Host } from '../host';
import { Approvals } from '../permissions/approvals';
import { KnownTools } from '../permissions/known-tools';
import { Policy } from '../permissions/policy';
import { learnAhead } from '../secrets/learn';
import { Mask } from '../secrets/mask';
import { StoredValues } from '../secrets/stored-values';
import { Connector } from '../servers/connector';
import { ServerManager } from '../servers/manager';
import type { Server } from '../servers/server';
import { inTurns, pause, runSteps } from '../turns';
import { openStores } from './stores';

/** The core's parts, wired together for one workspace. */
export interface Core {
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
  /** Undefined where nothing can be stored. */
  stateFolder: () => string | undefined;
  /** Stops every server and saves what is unsaved. */
  close(): Promise<void>;
}

/** Fewer are dealt with in a fraction of a turn, and so are left until they are needed. */
const manyTools = 200;

/** Reads the configuration and what was stored. It starts no process and does not load the SDK. */
export async function openCore(host: Host, mask = new Mask()): Promise<Core> {
  const { storage } = host;
  const stores = await openStores(host);
  const stateFolder = (): string | undefined => stores.shared.placement.stateFolder;
  const values = new StoredValues(stores.values, host.secrets);
  const config = new ConfigStore(
    host,
    stores.privateFiles,
    stores.rules,
    stateFolder,
    stores.retries,
    (definition) => values.list(definition).map(({ variable }) => variable),
  );
  const approvals = new Approvals(stores.approvals, host);
  const known = new KnownTools(stores.knownTools, mask, !host.storesNoTools);
  const agentCalls = new AgentCalls(() => stores.shared.placement);
  const history = new History(stores.history, mask, (id) => servers.find(id)?.key, agentCalls);
  const listings = new ListingWriter(stores.listings, mask);
  const announcer = new WorkspaceAnnouncer(stores.openWorkspaces);
  const inState = (name: string): string | undefined => {
    const folder = stateFolder();
    return folder && join(folder, name);
  };
  const ledger = new ProcessLedger(() => inState('processes'), storage && join(storage.global, 'processes'));
  const cacheFolder = (): string | undefined => (host.cachesNoCatalogs ? undefined : inState('catalogs'));
  const cache = new CatalogCache(cacheFolder, storage && join(storage.global, 'catalogs'), mask);
  const closedFolders = (): string[] => stores.shared.placement.protectedFolders;
  const connector = new Connector({ host, config, values, ledger, mask, closedFolders });
  const servers = new ServerManager({
    host,
    config,
    approvals,
    switches: stores.switches,
    watchGlobs: stores.watchGlobs,
    cache,
    connector,
    mask,
    async prepare(server, tools) {
      if (tools.length < manyTools) return;
      await policy.readingAhead;
      await inTurns(tools, (tool) => {
        known.prepare(server, tool);
        policy.isHidden(server, tool);
        tokensOf([tool]);
      });
      await runSteps(pause());
    },
  });
  const policy: Policy = new Policy(config, known, host, closedFolders);
  const toolbox = new Toolbox(servers, policy);
  const parts = { config, servers, toolbox, policy, user: host.user, history, mask };

  let { folders } = config.current.workspace;
  config.onDidChange(() => {
    policy.readAhead(() => servers.all);
    // Other folders have other projects, with their own records.
    if (String(folders) !== String(config.current.workspace.folders)) {
      known.reload();
      history.announce();
    }
    ({ folders } = config.current.workspace);
    void stores.rules.publish();
    void announcer.announce(config.current.workspace);
    values.follow(config.current.definitions);
    servers.reconcile();
    const runnable = servers.all.flatMap(({ definition, block }) =>
      definition && !block ? [definition] : [],
    );
    for (const definition of runnable)
      learnAhead(mask, [definition], ownEnvironment(definition.source, config.current, host.env));
    policy.announce();
  });
  known.onDidChange(() => policy.announce());

  const logFailure = (server: Server) => (error: unknown) =>
    server.log.append('patchbay', `Its tools could not be remembered: ${String(error)}`);
  const rememberNew = (server: Server): void => void known.rememberNew(server)?.catch(logFailure(server));
  // Tools also come from the cache, and a later listing must be compared with those.
  servers.onDidChange(rememberNew);
  servers.onDidChange((server) => listings.follow(server));
  servers.onDidInvalidate((server) => policy.endWindowGrants(server));
  servers.onDidList((server) => {
    if (server.watchGlob !== undefined) known.accept(server, server.tools).catch(logFailure(server));
  });
  values.onDidChange((value) => {
    const server = servers.all.find(
      ({ definition }) => definition && entryKey(definition) === value.entryKey,
    );
    if (server?.failure?.needs === 'value') void server.connection.stop();
  });

  const { shared, rules } = stores;
  config.onWillSettle(() => shared.catchUp());
  stores.approvals.onDidChange(() => servers.reconcile());
  stores.switches.onDidChange(() => servers.reconcile());
  stores.knownTools.onDidChange(() => servers.all.forEach(rememberNew));
  rules.onDidChange(() => void config.reload());

  await config.load();
  shared.watch(() => {
    void rules.publish();
    agentCalls.refresh();
  });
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
      stateFolder,
    },
    gate: new Gate(parts),
    reader: new ResourceReader(parts),
    async close() {
      shared.stopWatching();
      await Promise.all([config.close(), servers.close(), history.flush()]);
      await Promise.allSettled([
        history.flush(),
        values.settled(),
        rules.publish(),
        listings.flush(),
        announcer.announce(),
      ]);
      await stores.close();
    },
  };
}
