// Each rule of .dependency-cruiser.mjs, broken on purpose in a copy of the source.
import { spawnSync } from 'node:child_process';
import { appendFileSync, cpSync, symlinkSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import config from '../../.dependency-cruiser.mjs';
import { Project, root } from '../support/project';

const breaches = [
  ['no-circle', 'src/core/errors.ts', 'src/core/log'],
  ['core-stands-alone', 'src/core/new.ts', 'src/cli/terminal'],
  ['editor-api', 'src/core/new.ts', 'vscode'],
  ['one-door', 'src/cli/new.ts', 'src/core/servers/manager'],
  ['webview-door', 'src/webview/new.ts', 'src/core/index'],
  ['hosts-apart', 'src/cli/new.ts', 'src/vscode/ui/plain-text'],
  ['extension-downwards', 'src/vscode/ui/new.ts', 'src/cli/terminal'],
  ['features-apart', 'src/vscode/features/history/new.ts', 'src/vscode/features/tool-panel/panel'],
  ['features-on-top', 'src/vscode/ui/new.ts', 'src/vscode/features/tool-panel/panel'],
  ['ui-below-adapters', 'src/vscode/ui/new.ts', 'src/vscode/adapters/host'],
  ['clients-use-the-service', 'src/core/llm/new.ts', 'src/core/servers/manager'],
  ['only-the-gate-sends', 'src/core/calls/new.ts', 'src/core/connection/send-tool-call'],
  ['no-client-of-your-own', 'src/core/gateway/new.ts', '@modelcontextprotocol/client'],
  ['only-the-connector-connects', 'src/core/gateway/new.ts', 'src/core/connection/open'],
];

let found: string[];

beforeAll(() => {
  const copy = new Project();
  for (const name of ['src', 'types', 'package.json', '.dependency-cruiser.mjs'])
    cpSync(join(root, name), copy.file(name), { recursive: true });
  symlinkSync(join(root, 'node_modules'), copy.file('node_modules'), 'junction');
  for (const [, from, to] of breaches) {
    const specifier = to.startsWith('src/') ? `./${relative(dirname(from), to).replaceAll('\\', '/')}` : to;
    appendFileSync(copy.file(from), `import '${specifier}';\n`);
  }
  const program = join(root, 'node_modules/dependency-cruiser/bin/dependency-cruise.mjs');
  const { stdout } = spawnSync(process.execPath, [program, 'src', '--output-type', 'json'], {
    cwd: copy.path,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  found = JSON.parse(stdout).summary.violations.map(
    ({ rule, from }: { rule: { name: string; severity: string }; from: string }) =>
      `${rule.severity} ${rule.name} ${from}`,
  );
}, 180_000);

it('has a breach for every rule', () => {
  expect(breaches.map(([name]) => name)).toEqual(config.forbidden.map(({ name }) => name));
});

it.each(breaches)('%s refuses that %s imports %s', (rule, from) => {
  expect(found).toContain(`error ${rule} ${from}`);
});
