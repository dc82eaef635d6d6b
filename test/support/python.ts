// Real Python environments for tests. Given a Python, it installs uv and the packages from PyPI as they are today.
import { execFile, type ExecFileOptions } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import type { TestContext } from 'vitest';
import { root } from './project';

/** Python 3.11 or later, with pip. */
export const python = process.env.PATCHBAY_PYTHON ?? '';

/** For a test that may have to download. */
export const installTimeout = 300_000;

const isWindows = process.platform === 'win32';

export function needsPython(context: TestContext) {
  context.skip(!python, 'Set PATCHBAY_PYTHON to a Python 3.11 or later.');
}

export async function run(command: string, args: string[], options: ExecFileOptions = {}) {
  return (await promisify(execFile)(command, args, { ...options, encoding: 'utf8' })).stdout.trim();
}

/** The folder of `uv` and `uvx`, which are installed once into .cache/uv. */
async function uvFolder() {
  const prefix = join(root, '.cache/uv');
  if (!existsSync(prefix)) {
    // Test files run side by side, so each installs apart and the first to finish wins.
    mkdirSync(dirname(prefix), { recursive: true });
    const draft = mkdtempSync(`${prefix}-`);
    try {
      await run(python, ['-m', 'pip', 'install', '--quiet', '--target', draft, 'uv']);
      renameSync(draft, prefix);
    } catch (error) {
      rmSync(draft, { recursive: true, force: true });
      if (!existsSync(prefix)) throw error;
    }
  }
  return join(prefix, 'bin');
}

/** Variables for a host or a process. They put `uv`, `uvx` and the Python on PATH, with a cache that lasts. */
export async function pythonVariables() {
  return {
    PATH: [await uvFolder(), dirname(python), process.env.PATH].join(delimiter),
    UV_PYTHON: python,
    UV_PYTHON_DOWNLOADS: 'never',
    UV_CACHE_DIR: join(root, '.cache/uv-packages'),
    // A loaded machine takes long to import a package for the first time.
    MCP_TIMEOUT: String(installTimeout),
  };
}

/** Makes a virtual environment with these packages, and gives the path of its Python. */
export async function makeEnvironment(folder: string, ...requirements: string[]) {
  const env = { ...process.env, ...(await pythonVariables()) };
  const interpreter = join(folder, isWindows ? 'Scripts/python.exe' : 'bin/python');
  await run('uv', ['venv', '--no-project', folder], { env });
  if (requirements.length > 0)
    await run('uv', ['pip', 'install', '--python', interpreter, ...requirements], { env });
  return interpreter;
}

export const sdks = { 'mcp 1': 'mcp>=1,<2', 'mcp 2': 'mcp>=2,<3', FastMCP: 'fastmcp' };
export type Sdk = keyof typeof sdks;

const environments = new Map<Sdk, Promise<string>>();

/** The Python of an environment with that SDK. The tests of one file share it. */
export function pythonWith(sdk: Sdk) {
  if (!environments.has(sdk))
    environments.set(sdk, makeEnvironment(mkdtempSync(join(process.env.HOME!, 'venv-')), sdks[sdk]));
  return environments.get(sdk)!;
}

/** An entry for test/servers/python_server.py. `pause` is in seconds before it listens. */
export async function pythonServer(sdk: Sdk, pause = 0) {
  return {
    command: await pythonWith(sdk),
    args: [join(root, 'test/servers/python_server.py'), sdk, String(pause)],
    // FastMCP would ask PyPI for its newest version at each start.
    env: { FASTMCP_CHECK_FOR_UPDATES: 'off' },
  };
}
