import fc from 'fast-check';
import { afterAll } from 'vitest';
import { removeHome } from '../../scripts/scratch-home';

// Every test file gets a home of its own.
afterAll(removeHome);

fc.configureGlobal({ seed: Number(process.env.PATCHBAY_SEED ?? 20260728), numRuns: 200 });
