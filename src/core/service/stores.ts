import { join } from 'node:path';
import { listingsFormat, type Listing } from '../agents/listings';
import { openWorkspacesFormat, type OpenWorkspaces } from '../agents/open-workspaces';
import { historyFormat } from '../calls/history';
import type { PastCall } from '../calls/past-call';
import type { Host } from '../host';
import type { JsonObject } from '../json';
import { approvalsFormat, type Approval } from '../permissions/approvals';
import { knownToolsFormat } from '../permissions/known-tools';
import { isStoredValue } from '../secrets/stored-value';
import { ValueIndex } from '../secrets/value-index';
import { switchesFormat } from '../servers/switches';
import { PrivateRules } from '../storage/private-rules';
import type { SharedMap } from '../storage/shared-map';
import { SharedState } from '../storage/shared-state';
import { StoredMap } from '../storage/stored-map';
import { unmigratedIn } from '../storage/unmigrated';
import { WriteRetries } from '../storage/write-retries';

/** Everything that the core keeps on disk and must not lose. */
export interface Stores {
  shared: SharedState;
  retries: WriteRetries;
  approvals: SharedMap<Approval>;
  switches: SharedMap<boolean>;
  knownTools: SharedMap<JsonObject>;
  history: SharedMap<PastCall>;
  listings: SharedMap<Listing>;
  openWorkspaces: OpenWorkspaces;
  rules: PrivateRules;
  /** These three are the editor's own. */
  values: ValueIndex;
  watchGlobs: StoredMap<string>;
  privateFiles: StoredMap<string>;
  /** Tries once more to save what is unsaved. */
  close(): Promise<void>;
}

const isString = (value: unknown): value is string => typeof value === 'string';

/** It writes nothing, unless an earlier release left state to take in. */
export async function openStores(host: Host): Promise<Stores> {
  const { storage } = host;
  const retries = new WriteRetries(host);
  const editorMaps: Pick<StoredMap<unknown>, 'flush'>[] = [];
  function inEditor<V>(
    scope: 'global' | 'workspace',
    name: string,
    isItem: (value: unknown) => value is V,
  ): StoredMap<V> {
    const map = new StoredMap(storage && join(storage[scope], `${name}.json`), { isItem }, retries);
    editorMaps.push(map);
    return map;
  }

  const shared = new SharedState(host, retries);
  const stores: Stores = {
    shared,
    retries,
    approvals: shared.open(approvalsFormat),
    switches: shared.open(switchesFormat),
    knownTools: shared.open(knownToolsFormat),
    history: shared.open(historyFormat),
    listings: shared.open(listingsFormat),
    openWorkspaces: shared.open(openWorkspacesFormat),
    rules: new PrivateRules(shared),
    values: new ValueIndex(
      inEditor('workspace', 'values', isStoredValue),
      inEditor('global', 'user-values', isStoredValue),
    ),
    watchGlobs: inEditor('workspace', 'watch-mode', isString),
    privateFiles: inEditor('workspace', 'private-files', isString),
    async close() {
      retries.close();
      // Each failure has been reported by `retries`.
      await Promise.allSettled([shared.flush(), ...editorMaps.map((map) => map.flush())]);
    },
  };

  const unmigrated = storage ? unmigratedIn(storage.workspace) : [];
  if (storage && unmigrated.length > 0) {
    const { Migration } = await import('../storage/migration');
    await new Migration(storage, unmigrated, shared.placement, host.home).importInto(stores);
  }
  return stores;
}
