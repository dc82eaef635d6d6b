// Parsing and linting against a bare jsonc-parser tree parse of the same text, with disk look-ups cached.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseTree } from 'jsonc-parser';
import { parseConfig } from '../src/core/config/entries/parse';
import type { Source } from '../src/core/config/sources/source';
import { lint } from '../src/core/lint/lint';
import { type LintContext } from '../src/core/lint/context';
import { MachineProbe } from '../src/core/lint/machine';
import { interleave, report } from './measure';

/** The usual kinds of entry. Most raise a problem, as in real files. */
const kinds = [
  (n: number) => ({
    command: 'npx',
    args: ['-y', `@example/server-${n}`],
    env: { API_TOKEN: `\${TOKEN_${n}}` },
  }),
  (n: number) => ({
    type: 'http',
    url: `https://mcp${n}.example.com/mcp`,
    headers: { Authorization: 'Bearer ${TOKEN}' },
  }),
  (n: number) => ({
    type: 'stdio',
    command: 'node',
    args: ['server.js', '--port', `${3000 + n}`],
    env: { LOG_LEVEL: 'info' },
  }),
  (n: number) => ({ url: `https://mcp${n}.example.com/sse`, description: 'A server without a type' }),
  (n: number) => ({
    command: 'uvx',
    args: [`example-${n}==1.2.3`, '--root', '${HOME}/data'],
    timeout: 60_000,
  }),
];

function configOf(count: number) {
  const servers = Array.from({ length: count }, (_, n) => [`server-${n}`, kinds[n % kinds.length](n)]);
  return JSON.stringify({ mcpServers: Object.fromEntries(servers) }, null, 2);
}

async function main() {
  const folder = mkdtempSync(join(tmpdir(), 'patchbay-lint-'));
  writeFileSync(join(folder, 'server.js'), '');
  const path = join(folder, '.mcp.json');
  const source: Source = {
    format: 'mcp-json',
    scope: 'project',
    path,
    pointer: ['mcpServers'],
    folder,
    shared: true,
  };
  const context: LintContext = {
    source,
    places: { folder, fileFolder: folder, home: homedir() },
    env: { ...process.env, TOKEN: 'set' },
    machine: new MachineProbe(),
    isStored: () => false,
    loaded: true,
    disabledCodes: [],
  };
  const check = (text: string) => lint(parseConfig(text, source), context);
  const [small, large] = [configOf(100), configOf(1000)];
  const ms = await interleave(200, {
    bareSmall: () => parseTree(small),
    small: () => check(small),
    bareLarge: () => parseTree(large),
    large: () => check(large),
  });
  const detail = (ours: number, other: number) => `${ours.toFixed(2)} ms against ${other.toFixed(2)} ms`;
  report('100 servers, times a bare parse', ms.small / ms.bareSmall, {
    atMost: 5,
    detail: `${detail(ms.small, ms.bareSmall)}, ${check(small).length} problems`,
  });
  report('1,000 servers, times 100 servers', ms.large / ms.small, {
    atMost: 12,
    detail: detail(ms.large, ms.small),
  });
  report('1,000 servers, times a bare parse', ms.large / ms.bareLarge, {
    detail: detail(ms.large, ms.bareLarge),
  });

  const history = Array.from({ length: 200 }, (_, n) => ({
    display: `prompt ${n} `.repeat(20),
    pastedContents: {},
  }));
  const projects = Object.fromEntries(Array.from({ length: 400 }, (_, n) => [`/projects/${n}`, { history }]));
  const state = JSON.stringify({ projects, ...JSON.parse(small) }, null, 2);
  const stateMs = await interleave(5, {
    bare: () => parseTree(state),
    ours: () => parseConfig(state, { format: 'claude-state', pointer: ['mcpServers'] }),
  });
  report(
    `.claude.json of ${Math.round(state.length / 1e6)} MB, times a bare parse`,
    stateMs.ours / stateMs.bare,
    {
      detail: detail(stateMs.ours, stateMs.bare),
    },
  );
  rmSync(folder, { recursive: true });
}

void main();
