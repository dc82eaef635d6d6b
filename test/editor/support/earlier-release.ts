import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { root } from '../../../scripts/programs';

const run = promisify(execFile);

/** Builds the package of an earlier commit from its own sources and lock file, once. It needs git's history. */
export async function packageOfCommit(commit: string) {
  const vsix = join(root, '.cache/releases', `${commit}.vsix`);
  if (existsSync(vsix)) return vsix;
  const folder = join(root, '.cache/releases', commit);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  await run('git', ['archive', '--output', join(folder, 'sources.tar'), commit], { cwd: root });
  const options = { cwd: folder, shell: process.platform === 'win32' };
  await run('tar', ['-xf', 'sources.tar'], options);
  rmSync(join(folder, 'sources.tar'));
  await run('npm', ['ci', '--no-audit', '--no-fund'], options);
  await run('npm', ['run', 'package', '--', '--out', 'release.vsix'], options);
  renameSync(join(folder, 'release.vsix'), vsix);
  rmSync(folder, { recursive: true });
  return vsix;
}
