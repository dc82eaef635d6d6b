import { chmodSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { parseConfig } from '../../src/core/config/entries/parse';
import type { Source } from '../../src/core/config/sources/source';
import { lint } from '../../src/core/lint/lint';
import { type LintContext } from '../../src/core/lint/context';
import { MachineProbe } from '../../src/core/lint/machine';
import type { Problem } from '../../src/core/lint/problem';

/** A project in the test's own home, with a few programs that are found and never run. */
export const folder = mkdtempSync(join(homedir(), 'project-'));

export function addFile(path: string, { program = false } = {}) {
  const file = join(folder, program && process.platform === 'win32' ? `${path}.cmd` : path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, '');
  if (program) chmodSync(file, 0o755);
}

for (const name of ['node', 'npx', 'uv', 'uvx', 'docker', 'sh', 'cmd'])
  addFile(`bin/${name}`, { program: true });
addFile('server.js');

export const source: Source = {
  format: 'mcp-json',
  scope: 'project',
  path: join(folder, '.mcp.json'),
  pointer: ['mcpServers'],
  folder,
  shared: true,
};

export function check(text: string, changes: Partial<LintContext> = {}): Problem[] {
  const context: LintContext = {
    source,
    places: { folder, fileFolder: folder, home: homedir() },
    env: { PATH: join(folder, 'bin'), HOME: homedir(), USERPROFILE: homedir(), SET: 'a-set-value' },
    machine: new MachineProbe(),
    isStored: () => false,
    loaded: true,
    disabledCodes: [],
    ...changes,
  };
  return lint(parseConfig(text, context.source), context);
}

export const fileOf = (entry: unknown, name = 'a') =>
  JSON.stringify({ mcpServers: { [name]: entry } }, null, 2);

/** Each problem as `severity code the-text-that-it-marks`. */
export const summary = (text: string, problems: Problem[]) =>
  problems.map(
    ({ severity, code, span }) => `${severity} ${code} ${text.slice(span.offset, span.offset + span.length)}`,
  );

/** Assembled here so that no scanner takes it for a real one. */
export const token = ['ghp', 'A1b2'.repeat(9)].join('_');
