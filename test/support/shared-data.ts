import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** Public data sets that are kept beside the checkout, not in it. Whatever reads them skips without them. */
export const sharedData = fileURLToPath(new URL('../../../shared/data', import.meta.url));
export const hasSharedData = existsSync(sharedData);
