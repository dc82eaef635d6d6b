// An approval covers a repository's entry at most as far as it reached when the user saw it.
import { mapLists, sandboxLists, type SandboxList } from '../config/entries/sandbox-keys';
import { isInside } from '../config/sources/file-paths';
import { stringsOf, valueAt } from '../json';
import type { Confinement } from './confinement';
import { grantLists, type RepositorySandbox } from './sandbox';

/** Stored with an approval. One that lacks it covers no root outside the workspace, and no sandbox. */
export interface Reach {
  outsideRoots: string[];
  sandbox: RepositorySandbox;
}

/** Undefined where there is nothing to keep, which reads the same. */
export function reachOf({ roots, repository }: Confinement): Reach | undefined {
  const lists = [roots.outside, ...sandboxLists.map((list) => repository[list])];
  const isEmpty = !repository.isOn && lists.every((items) => items.length === 0);
  return isEmpty ? undefined : { outsideRoots: roots.outside, sandbox: repository };
}

export function readReach(stored: unknown): Reach {
  return {
    outsideRoots: stringsOf(valueAt(stored, ['outsideRoots'])),
    sandbox: {
      isOn: valueAt(stored, ['sandbox', 'isOn']) === true,
      ...mapLists((list) => stringsOf(valueAt(stored, ['sandbox', list]))),
    },
  };
}

export const listLabels: Record<SandboxList, string> = {
  allowWrite: 'May write to',
  allowRead: 'May read',
  allowedDomains: 'May reach',
  denyRead: 'Cannot read',
  denyWrite: 'Cannot write to',
  deniedDomains: 'Cannot reach',
};

/** `*.example.com` takes in `api.example.com`, and a host without a port takes in each of its ports. */
function coversHost(pattern: string, host: string): boolean {
  const split = (item: string): string[] => item.split(/:(?=\d+$)/);
  const [[wide = '', widePort], [name = '', port]] = [split(pattern), split(host)];
  const isNamed = wide === name || (/^\*(?:\.|$)/.test(wide) && name.endsWith(wide.slice(1)));
  return isNamed && (widePort === undefined || widePort === port);
}

const isAmong = (items: readonly string[], item: string, list?: SandboxList): boolean =>
  items.some((each) => (list?.endsWith('Domains') ? coversHost(each, item) : isInside(each, item)));

/** Each way in which the repository now lets the server do more than was approved, as a line for the user. */
export function wideningsOf(approved: Reach, { roots, repository, isUsers }: Confinement): string[] {
  const newRoots = roots.outside
    .filter((root) => !isAmong(approved.outsideRoots, root))
    .map((root) => `+ A root outside the workspace: ${root}`);
  const before = approved.sandbox;
  if (before.isOn && !repository.isOn && !isUsers) return ['− The sandbox', ...newRoots];
  // Any sandbox is tighter than none.
  if (!before.isOn && !isUsers) return newRoots;
  const changes = sandboxLists.flatMap((list) => {
    const isGrant = grantLists.includes(list);
    const [wider, narrower] = isGrant ? [repository, before] : [before, repository];
    return wider[list]
      .filter((item) => !isAmong(narrower[list], item, list))
      .map((item) => `${isGrant ? '+' : '−'} ${listLabels[list]}: ${item}`);
  });
  return [...newRoots, ...changes];
}
