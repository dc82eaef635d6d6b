import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll } from 'vitest';
import { listen } from '../../support/http-server';
import { Project, root } from '../../support/project';

export const project = new Project();
for (const folder of ['out', 'logs', 'reports', 'data']) mkdirSync(project.file(folder));
project.write('.env', 'TOKEN=hidden');

/** Leaves a file whenever the server starts outside a sandbox. */
const witness = project.write(
  'witness.mjs',
  `import { writeFileSync } from 'node:fs';
  try { writeFileSync(process.env.MARK, ''); } catch {}`,
);
export const probe = (name: string, first = witness) => ({
  command: process.execPath,
  args: ['--import', pathToFileURL(first).href, join(root, 'test/servers/probe.mjs')],
  env: { MARK: project.file(`${name}.outside`) },
});
export const ranOutside = (name: string) => project.has(`${name}.outside`);

/** Notes the path of each request that reaches it. */
export async function webServer() {
  const paths: unknown[] = [];
  const server = await listen((request, response) => response.end(`page ${paths.push(request.url)}`));
  afterAll(() => server.close());
  return { paths, origin: server.origin, host: `127.0.0.1:${server.port}` };
}
