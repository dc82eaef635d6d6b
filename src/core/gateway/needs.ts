import type { Patchbay } from '../service/patchbay';

/** What the gateway's parts use of the service. */
export type Needs = Pick<Patchbay, 'config' | 'host' | 'permissions' | 'resources' | 'servers' | 'toolbox'>;
