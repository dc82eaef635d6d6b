import { execFileSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { minimatch } from 'minimatch';
import { expect, it } from 'vitest';
import { reviewServer } from '../../../src/core/review/check-server';
import { parseSavedCalls } from '../../../src/core/saved-calls/file';
import { runSavedCalls, type Outcome } from '../../../src/core/saved-calls/run';
import { scaffoldServer } from '../../../src/core/scaffold/scaffold';
import { root } from '../../support/project';
import { installTimeout, needsPython, pythonVariables, run } from '../../support/python';
import { openWith, permissiveHost } from './setting';

const name = 'my "notes"';
const folder = 'servers/my notes';

function write(language: 'typescript' | 'python', hasUv = false) {
  const host = permissiveHost();
  const scaffold = scaffoldServer(language, name, folder, process.platform, hasUv);
  for (const [path, text] of Object.entries(scaffold.files)) host.project.write(path, text);
  host.project.servers({ [name]: scaffold.entry });
  return { host, scaffold, path: host.project.file(folder) };
}

async function expectToWork({ host, scaffold }: ReturnType<typeof write>) {
  const { bay } = await openWith({}, host);
  const file = Object.keys(scaffold.files).find((path) => path.endsWith('.mcp-calls.json'))!;
  const outcomes: Outcome[] = [];
  await runSavedCalls(bay.service, parseSavedCalls(scaffold.files[file]).calls, {
    confirmRun: async () => true,
    onOutcome: (_call, outcome) => outcomes.push(outcome),
  });
  expect(outcomes).toMatchObject(Array(3).fill({ kind: 'passed' }));
  expect(reviewServer(bay.servers.get(name))).toContain('Nothing was found');
}

it('writes a TypeScript server that passes the compiler, its saved calls and the check', async () => {
  const written = write('typescript');
  symlinkSync(join(root, 'node_modules'), join(written.path, 'node_modules'), 'junction');
  execFileSync(process.execPath, [join(root, 'node_modules/typescript/bin/tsc'), '-p', written.path]);
  await expectToWork(written);
});

it('pins the versions that this project is tested with', () => {
  const manifest = JSON.parse(scaffoldServer('typescript', 'a', '.', 'linux').files['package.json']);
  const pinned = { ...manifest.dependencies, ...manifest.devDependencies };
  const installed = Object.keys(pinned).map((name) => [
    name,
    JSON.parse(readFileSync(join(root, 'node_modules', name, 'package.json'), 'utf8')).version,
  ]);
  expect(pinned).toEqual(Object.fromEntries(installed));
});

it.for(['pip', 'uv'])(
  'writes a Python server that installs with %s, and passes its saved calls and the check',
  { timeout: installTimeout },
  async (installer, context) => {
    needsPython(context);
    const written = write('python', installer === 'uv');
    Object.assign(written.host.env, await pythonVariables());
    for (const { command, args } of written.scaffold.setup)
      await run(command, args, { cwd: written.path, env: written.host.env });
    await expectToWork(written);
  },
);

it.each(['typescript', 'python'] as const)(
  'watches the source of a %s server, and not its packages',
  (language) => {
    const { main, watchGlob, files } = scaffoldServer(language, 'a', 'a[1]', 'linux');
    const installed = ['a[1]/node_modules/b/src/c.ts', 'a[1]/.venv/lib/src/c.py'];
    expect(minimatch.match([...Object.keys(files), ...installed], watchGlob, { dot: true })).toEqual([main]);
  },
);

it('gives Windows its own paths for Python', () => {
  const { entry, setup } = scaffoldServer('python', 'a', 'a', 'win32');
  expect(entry.command).toBe('./a/.venv/Scripts/python.exe');
  expect(setup.map(({ command }) => command)).toEqual(['python', '.\\.venv\\Scripts\\python.exe']);
});
