// The programs that npm does not bring. Each is taken from a variable, or installed once into .cache/.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import which from 'which';

export const root = fileURLToPath(new URL('..', import.meta.url));

const programs = {
  'code-server': { variable: 'PATCHBAY_CODE_SERVER', packages: ['code-server=4.114.0'] },
  node: { variable: 'PATCHBAY_NODE24', packages: ['nodejs=24'] },
  python: { variable: 'PATCHBAY_PYTHON', packages: ['python=3.12', 'mcp=1.28.1'] },
};

export function programPath(name: keyof typeof programs): string {
  const { variable, packages } = programs[name];
  const prefix = join(root, '.cache', name);
  const path = process.env[variable] || join(prefix, 'bin', name);
  if (process.env[variable] || existsSync(path)) return path;

  const installer = ['micromamba', 'mamba', 'conda'].find((command) =>
    which.sync(command, { nothrow: true }),
  );
  if (!installer) {
    throw new Error(
      `${packages.join(' and ')} is needed. Set ${variable} to its program, or install micromamba and run this again.`,
    );
  }
  console.error(`Installing ${packages.join(' and ')} into .cache/${name}`);
  execFileSync(
    installer,
    ['create', '-q', '-y', '-p', prefix, '--override-channels', '-c', 'conda-forge', ...packages],
    { stdio: ['ignore', 2, 2] },
  );
  return path;
}
