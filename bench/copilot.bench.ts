// What the real Copilot CLI sends its model for the tools of LiveMCPBench, connected and with its own copies.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { bundleCli } from '../scripts/bundles.mjs';
import { isOffline, runOffline } from '../scripts/offline';
import { programPath } from '../scripts/programs';
import { runCopilot, type ModelRequest, type ToolCall } from '../test/agents/copilot';
import { TestHost } from '../test/support/host';
import { Project, root } from '../test/support/project';
import { report } from './measure';
import { hasSearchData, readQueries, readTools } from './search-data';

const sizeOf = ({ messages, tools }: ModelRequest) => JSON.stringify([messages, tools]).length;

async function measure() {
  const host = new TestHost();
  const { project } = host;
  const tools = readTools('livemcpbench');
  const entries = [...new Set(tools.map(({ server }) => server))].map((server, index) => {
    const own = tools.flatMap(({ name, description, inputSchema, ...tool }) =>
      tool.server === server ? { name, description, inputSchema } : [],
    );
    const script = project.write(`.scripts/${index}.json`, { tools: own });
    return [server, { command: process.execPath, args: [join(root, 'test/servers/plain.mjs'), script] }];
  });
  const send = async (folder: string, calls: ToolCall[] = []) =>
    (await runCopilot({ home: host.home, folder }, calls)).requests;

  const [without] = await send(new Project().path);
  project.servers(Object.fromEntries(entries));
  const [direct] = await send(project.path);
  const all = sizeOf(direct) - sizeOf(without);
  console.log(
    `Its own copies add ${direct.tools.length - without.tools.length} tools, and ${all} characters.`,
  );

  host.claude.write('settings.json', { enableAllProjectMcpServers: true });
  await bundleCli(host.programFolder);
  const cli = join(host.programFolder, 'cli.cjs');
  execFileSync(process.execPath, [cli, 'connect', 'copilot'], { cwd: project.path, env: host.env });
  // An empty query waits until every server is listed.
  await send(project.path, [['patchbay-searchTools', { query: '' }]]);

  // Each search has a request of its own, and is counted as if it were the first.
  const queries = readQueries('livemcpbench');
  const searches: number[] = [];
  let first!: ModelRequest;
  for (let start = 0; start < queries.length; start += 20) {
    const calls = queries
      .slice(start, start + 20)
      .map(({ query }): ToolCall => ['patchbay-searchTools', { query }]);
    const requests = await send(project.path, calls);
    [first] = requests;
    if (!requests.slice(1).every(({ messages }) => messages.at(-1)!.content.includes('mcp__')))
      throw new Error('A search found nothing.');
    searches.push(...requests.slice(1).map((request, index) => sizeOf(request) - sizeOf(requests[index])));
  }
  const before = sizeOf(first) - sizeOf(without);
  const saving = (search: number) => 100 * (1 - (before + search) / all);
  const mean = searches.reduce((sum, size) => sum + size, 0) / searches.length;
  const reaching = searches.filter((size) => saving(size) >= 97).length;
  report('Saved before the first search, %', saving(0), { atLeast: 98, detail: `${before} characters` });
  report('Saved after the mean search, %', saving(mean), {
    atLeast: 97,
    detail: `${Math.round(mean)} more; ${reaching} of ${searches.length} searches reach 97`,
  });
  report('After the largest search, %', saving(Math.max(...searches)));
}

if (!hasSearchData) console.log('Skipped: the LiveMCPBench data is not beside this checkout.');
else if (isOffline()) await measure();
else {
  // Nothing can be installed from inside.
  programPath('copilot');
  process.exitCode = runOffline(process.execPath, ...process.execArgv, process.argv[1]);
}
