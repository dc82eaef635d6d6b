import { join } from 'node:path';
import type { Host } from '../host';

/** The folder of the state that all of the user's windows and command-line runs share. */
export function stateFolderOf({ home, env }: Pick<Host, 'home' | 'env'>): string {
  return env.PATCHBAY_HOME ?? join(home, '.local', 'state', 'mcp-patchbay');
}
