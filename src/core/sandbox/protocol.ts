// Between Patchbay and the wrapper, the process that sets up one server's sandbox and runs its proxy.
import type { Plan } from './plan';
import type { RunFolders } from './run-folders';

/** The command line's first argument. No person types it. */
export const wrapperCommand = 'run-sandboxed';

/** It goes over the channel, since the environment holds secrets. */
export interface SandboxOrder {
  command: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
  plan: Plan;
  folders: RunFolders;
  allowedDomains: string[];
  deniedDomains: string[];
}

export type WrapperReport =
  /** The sandbox stands, and whatever comes on stderr from now on is the server's. */
  | { kind: 'started' }
  | { kind: 'failed'; reason: string }
  /** `isListed` tells a host that a list rules out from one that is only not granted. */
  | { kind: 'refused'; host: string; port: number; isListed: boolean }
  /** The server was ended, because its sandbox no longer covered this path. */
  | { kind: 'uncovered'; path: string };
