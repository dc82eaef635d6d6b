// The programs that `npm install` does not bring. Each is taken from a variable, or installed once into .cache/.
import { execFileSync, type ExecFileSyncOptions } from 'node:child_process';
import { existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import which from 'which';

export const root = fileURLToPath(new URL('..', import.meta.url));

interface Program {
  command: string;
  variable: string;
  /** Packages of conda-forge. */
  conda: string[];
  /** A package that conda-forge lacks. It is compiled for the Node.js among those above. */
  npm?: string;
}

const programs = {
  'code-server-current': {
    command: 'code-server',
    variable: 'PATCHBAY_CODE_SERVER',
    conda: ['nodejs=24'],
    npm: 'code-server@4.139.1',
  },
  // The oldest editor that `engines.vscode` allows.
  'code-server': {
    command: 'code-server',
    variable: 'PATCHBAY_OLDEST_CODE_SERVER',
    conda: ['code-server=4.114.0'],
  },
  copilot: {
    command: 'copilot',
    variable: 'PATCHBAY_COPILOT',
    conda: ['nodejs=24'],
    npm: '@github/copilot@1.0.102',
  },
  inspector: {
    command: 'mcp-inspector',
    variable: 'PATCHBAY_INSPECTOR',
    conda: ['nodejs=24'],
    npm: '@modelcontextprotocol/inspector@2.19.0',
  },
  node: { command: 'node', variable: 'PATCHBAY_NODE24', conda: ['nodejs=24'] },
  python: { command: 'python', variable: 'PATCHBAY_PYTHON', conda: ['python=3.12', 'pip'] },
} satisfies Record<string, Program>;

export function programPath(name: keyof typeof programs): string {
  const program: Program = programs[name];
  const ownCopy = process.env[program.variable];
  if (ownCopy) return ownCopy;

  const prefix = join(root, '.cache', name);
  const packages = [program.conda, program.npm ?? []].flat().join(' and ');
  // Written last, so an install that was cut short, or one of other versions, is done again.
  const receipt = join(prefix, 'installed.txt');
  if (!existsSync(receipt) || readFileSync(receipt, 'utf8') !== packages) {
    const installer = findInstaller(program);
    console.error(`Installing ${packages} into .cache/${name}`);
    rmSync(prefix, { recursive: true, force: true });
    const channel = ['--override-channels', '-c', 'conda-forge'];
    run(installer, ['create', '-q', '-y', '-p', prefix, ...channel, ...program.conda]);
    if (program.npm) installFromNpm(program.npm, program.command, prefix);
    writeFileSync(receipt, packages);
  }
  return join(prefix, 'bin', program.command);
}

function findInstaller({ command, variable }: Program): string {
  const installer = ['micromamba', 'mamba', 'conda'].find((name) => which.sync(name, { nothrow: true }));
  if (installer) return installer;
  throw new Error(
    `${command} is needed. Set ${variable} to its program, or install micromamba and run this again.`,
  );
}

function installFromNpm(spec: string, command: string, prefix: string) {
  const env = {
    ...process.env,
    PATH: `${join(prefix, 'bin')}${delimiter}${process.env.PATH}`,
    // Native modules take Node's headers from here, and need no download.
    CPATH: join(prefix, 'include'),
    npm_config_nodedir: prefix,
    // code-server's install script refuses to run as root without this.
    npm_config_unsafe_perm: 'true',
    // `npm run` sets it, and code-server's install script reads from it which npm is running.
    npm_config_user_agent: undefined,
  };
  // Not with --global, which the npm in code-server's install script would inherit, and then never end.
  writeFileSync(join(prefix, 'package.json'), '{}');
  try {
    run(join(prefix, 'bin', 'npm'), ['install', '--no-audit', '--no-fund', spec], { cwd: prefix, env });
  } catch (cause) {
    throw new Error(
      `${spec} did not install; npm's output is above. It needs a compiler and the libraries that docs/development.md lists.`,
      { cause },
    );
  }
  symlinkSync(join('..', 'node_modules', '.bin', command), join(prefix, 'bin', command));
}

/** Sends the output to stderr, since a caller may print the program's path on stdout. */
function run(command: string, args: string[], options: ExecFileSyncOptions = {}) {
  execFileSync(command, args, { ...options, stdio: ['ignore', 2, 2] });
}
