import { isInside } from '../config/sources/file-paths';
import type { Sandbox } from '../confinement/sandbox';

/** One more item for a list of a server's sandbox. */
export interface Grant {
  list: 'allowedDomains' | 'allowWrite';
  item: string;
}

/** Something that the sandbox kept a server from. */
export interface Refusal {
  kind: 'host' | 'write' | 'read' | 'socket';
  /** A host with its port, or a path. A path is only the server's claim. */
  target: string;
  /** Says what was refused, and without a `grant`, why no click can allow it. */
  message: string;
  grant?: Grant;
}

/** After a change of the sandbox. One that no click could grant goes, and comes back if it happens again. */
export function stillHolds({ grant }: Refusal, sandbox: Sandbox | undefined): boolean {
  if (!grant || !sandbox) return false;
  const { list, item } = grant;
  return !sandbox[list].some((granted) =>
    list === 'allowWrite' ? isInside(granted, item) : granted === item,
  );
}
