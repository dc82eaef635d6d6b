// A server in the sandbox, beside the same server outside it. Both go through the whole core.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { openCore } from '../src/core/service/core';
import { TestHost } from '../test/support/host';
import { everything, Project, root } from '../test/support/project';
import { interleave, median, report } from './measure';

execFileSync(process.execPath, [join(root, 'scripts/build.mjs')]);
const host = new TestHost();
host.programFolder = join(root, 'dist');
host.approveAll = true;
host.userSettings = { permissionMode: 'bypassPermissions' };

// A start mounts what is in the home folder, and searches the project.
const home = new Project(host.home);
for (let n = 0; n < 60; n++) home.write(`.tool${n}/config`, '');
for (const name of ['.ssh/id', '.aws/config', '.npmrc', '.config/gh/hosts.yml']) home.write(name, '');
for (let n = 0; n < 5000; n++) host.project.write(`src/${n % 20}/${n % 500}/${n}.ts`, '');
host.project.write('.env', '');

const bare = {
  command: process.execPath,
  args: [join(root, 'test/servers/plain.mjs'), host.project.write('src/script.json', {})],
};
const sandboxed = { sandboxEnabled: true, sandbox: { filesystem: { allowWrite: ['src'] } } };
host.project.servers({
  outside: everything,
  inside: { ...everything, ...sandboxed },
  bareOutside: bare,
  bareInside: { ...bare, ...sandboxed },
});
const bay = await openCore(host);

async function compareStarts(label: string, ids: [string, string], atMost?: number) {
  const times: number[][] = [[], []];
  for (let round = 0; round < 21; round++) {
    for (const [index, id] of ids.entries()) {
      const server = bay.servers.get(id);
      const start = performance.now();
      await bay.servers.start(server);
      times[index].push(performance.now() - start);
      await server.connection.stop();
    }
  }
  const [outside, inside] = times.map(median);
  report(label, inside / outside, {
    atMost,
    detail: `${inside.toFixed(0)} ms beside ${outside.toFixed(0)} ms`,
  });
}
await compareStarts('A start in the sandbox, times one outside', ['outside', 'inside'], 2.5);
await compareStarts('The same for a script that loads no library', ['bareOutside', 'bareInside'], 2.5);

const echo = (id: string) => () =>
  bay.gate.call({ name: `mcp__${id}__echo`, arguments: { message: 'hello' }, caller: 'model' });
const call = await interleave(5000, { outside: echo('outside'), inside: echo('inside') });
report('A call in the sandbox, times one outside', call.inside / call.outside, {
  atMost: 1.1,
  detail: `outside ${call.outside.toFixed(3)} ms`,
});
await bay.close();
