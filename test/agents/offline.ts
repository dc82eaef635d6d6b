import { networkInterfaces } from 'node:os';

/** An agent must not run where it could reach its maker. */
export function assertOffline() {
  const addresses = Object.values(networkInterfaces()).flat();
  if (addresses.some((address) => !address?.internal))
    throw new Error('This machine has a network. Run "npm run test:agents", which takes it away.');
}
