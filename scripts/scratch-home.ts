// Imported first by a script that runs the product, so that it never sees the developer's own Claude Code files
// or Patchbay's state.
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const home = realpathSync(mkdtempSync(join(tmpdir(), 'patchbay-')));
process.env.HOME = process.env.USERPROFILE = home;
process.env.CLAUDE_CONFIG_DIR = join(home, '.claude');
mkdirSync(process.env.CLAUDE_CONFIG_DIR);
// Without these, the state is kept under whichever home a test gives the product.
delete process.env.PATCHBAY_HOME;
delete process.env.XDG_STATE_HOME;
delete process.env.LOCALAPPDATA;

export const removeHome = () => rmSync(home, { recursive: true, force: true, maxRetries: 5 });
process.once('exit', removeHome);
