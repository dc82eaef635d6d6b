// Imported first by a script that runs the product, so that it never sees the developer's own Claude Code files.
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const home = realpathSync(mkdtempSync(join(tmpdir(), 'patchbay-')));
process.env.HOME = process.env.USERPROFILE = home;
process.env.CLAUDE_CONFIG_DIR = join(home, '.claude');
mkdirSync(process.env.CLAUDE_CONFIG_DIR);

export const removeHome = () => rmSync(home, { recursive: true, force: true, maxRetries: 5 });
process.once('exit', removeHome);
