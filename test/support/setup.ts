import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll } from 'vitest';

// No test may see the developer's own Claude Code files, so every test file gets a home of its own.
const home = realpathSync(mkdtempSync(join(tmpdir(), 'patchbay-test-')));
process.env.HOME = process.env.USERPROFILE = home;
process.env.CLAUDE_CONFIG_DIR = join(home, '.claude');
mkdirSync(process.env.CLAUDE_CONFIG_DIR);
afterAll(() => rmSync(home, { recursive: true, force: true, maxRetries: 5 }));

fc.configureGlobal({ seed: Number(process.env.PATCHBAY_SEED ?? 20260728), numRuns: 200 });
