import { isOffline } from '../../scripts/offline';

/** An agent must not run where it could reach its maker. */
export function assertOffline() {
  if (!isOffline())
    throw new Error('This machine has a network. Run "npm run test:agents", which takes it away.');
}
