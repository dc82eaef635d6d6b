import type { Config } from '../config/assemble';
import { Emitter, type Disposable } from '../events';
import { log } from '../log';
import type { StoredValue } from '../secrets/stored-value';
import type { ServerSnapshot } from '../servers/snapshot';
import type { Core } from './core';

export type Change =
  /** What the files or the settings say. */
  | { kind: 'config'; config: Config }
  | { kind: 'server'; server: ServerSnapshot; isRemoved: boolean }
  /** Some call may get another verdict now. */
  | { kind: 'permissions' }
  | { kind: 'stored-value'; value: StoredValue }
  | { kind: 'history' };

/** Subscribes to the changes of these kinds. */
export type ChangeFeed = <Kind extends Change['kind']>(
  kinds: readonly Kind[],
  listener: (change: Extract<Change, { kind: Kind }>) => void,
) => Disposable;

export function changeFeed({
  config,
  servers,
  policy,
  values,
  history,
}: Pick<Core, 'config' | 'servers' | 'policy' | 'values' | 'history'>): ChangeFeed {
  const changes = new Emitter<Change>();
  // A view that is told of a change asks about every tool at once.
  const fire = (change: Change): void => {
    if (policy.readingAhead) void policy.readingAhead.then(() => changes.fire(change));
    else changes.fire(change);
  };
  config.onDidChange(() => fire({ kind: 'config', config: config.current }));
  servers.onDidChange((server) =>
    fire({ kind: 'server', server: server.snapshot, isRemoved: !servers.has(server) }),
  );
  policy.onDidChange(() => fire({ kind: 'permissions' }));
  values.onDidChange((value) => fire({ kind: 'stored-value', value }));
  history.onDidChange(() => fire({ kind: 'history' }));

  return (kinds, listener) =>
    changes.event((change) => {
      // A view that fails to redraw must not fail the action that it was told of.
      try {
        if (isOneOf(kinds, change)) listener(change);
      } catch (error) {
        log.error(`A listener failed on a change of kind "${change.kind}"`, error);
      }
    });
}

function isOneOf<Kind extends Change['kind']>(
  kinds: readonly Kind[],
  change: Change,
): change is Extract<Change, { kind: Kind }> {
  return kinds.some((kind) => kind === change.kind);
}
