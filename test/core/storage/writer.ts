// A process that changes the shared state in every way, as fast as it can, once its parent says so.
import { once } from 'node:events';
import type { Host } from '../../../src/core/host';
import { openCore } from '../../../src/core/service/core';

const [folder = '', home = '', own = '', count = ''] = process.argv.slice(2);
const host: Host = {
  version: '0.0.0',
  programFolder: home,
  home,
  env: process.env,
  secrets: { get: async () => undefined, store: async () => undefined, delete: async () => undefined },
  user: { confirmCall: async () => 'refuse' },
  warn: (text) => console.error(text),
  workspace: () => ({ folders: [folder], trusted: true, settings: [] }),
};
const core = await openCore(host);
const shared = core.servers.get('shared');
console.log('ready');
await once(process.stdin.resume(), 'end');

for (let index = 0; index < Number(count); index++) {
  const name = `${own}-${index}`;
  const server = core.servers.get(name);
  const tool = { name, description: name, inputSchema: {}, definition: {} };
  core.history.record({ caller: 'cli', name, args: {}, outcome: {}, milliseconds: 0 });
  await Promise.all([
    core.approvals.approve(server.definition!, core.config.current),
    core.servers.setEnabled(server, false),
    core.known.accept(shared, [tool as never]),
    core.history.flush(),
  ]);
}
await core.close();
