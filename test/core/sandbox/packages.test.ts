import { readdirSync, readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { Project, root } from '../../support/project';
import { installTimeout, needsPython, python, pythonVariables, pythonWith, run } from '../../support/python';
import { failureOf, serve } from '../connections/setting';
import { hasSandbox, hostAtHome, openSandboxed, probe } from './setting';

/** A registry with one package, which `index` describes and `file` holds. */
async function registry(file: string, index: (url: string) => string, type: string) {
  const { origin } = await serve((request, response) => {
    if (request.method !== 'GET') response.writeHead(404).end();
    else if (request.url!.startsWith('/files/')) response.end(readFileSync(file));
    else
      response
        .writeHead(200, { 'content-type': type })
        .end(index(`${origin}/files/${file.split('/').at(-1)}`));
  });
  return origin;
}

async function expectInstall(opened: Awaited<ReturnType<typeof openSandboxed>>, origin: string) {
  const { call, allow, home, project } = opened;
  expect((await failureOf(opened)).message).toContain(`refused it the host ${new URL(origin).host}.`);
  const before = readdirSync(home.path);
  await allow();
  expect(await call('read', { path: project.write('a.txt', 'installed') })).toBe('installed');
  expect(readdirSync(home.path)).toEqual(before);
  expect(readdirSync(home.file('.cache'))).toEqual(['mcp-patchbay-sandbox']);
  expect(opened.server.refusals).toEqual([]);
}

describe.runIf(hasSandbox)(
  "a package runner installs into the server's own cache",
  { timeout: installTimeout },
  () => {
    test('npx', async () => {
      const source = new Project();
      const manifest = { name: 'probe', version: '1.0.0', bin: { probe: 'main.mjs' } };
      source.write('package/package.json', manifest);
      source.write('package/main.mjs', `#!/usr/bin/env node\nimport '${pathToFileURL(probe.args[0])}';`);
      await run('tar', ['czf', 'probe.tgz', 'package'], { cwd: source.path });
      const index = (tarball: string) =>
        JSON.stringify({
          name: 'probe',
          'dist-tags': { latest: '1.0.0' },
          versions: { '1.0.0': { ...manifest, dist: { tarball } } },
        });
      const origin = await registry(source.file('probe.tgz'), index, 'application/json');
      const entry = { command: 'npx', args: ['-y', 'probe@1.0.0'], env: { npm_config_registry: origin } };
      await expectInstall(await openSandboxed(entry), origin);
    });

    test('uvx', async (context) => {
      needsPython(context);
      const source = new Project();
      const words = JSON.stringify([await pythonWith('mcp 1'), `${root}test/servers/probe.py`]);
      source.write('probe.py', `import os\ndef main():\n    os.execv(${words}[0], ${words})\n`);
      const info = 'probe-1.0.dist-info';
      source.write(`${info}/METADATA`, 'Metadata-Version: 2.1\nName: probe\nVersion: 1.0\n');
      source.write(`${info}/WHEEL`, 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n');
      source.write(`${info}/entry_points.txt`, '[console_scripts]\nprobe = probe:main\n');
      source.write(`${info}/RECORD`, '');
      const wheel = 'probe-1.0-py3-none-any.whl';
      await run(python, ['-m', 'zipfile', '-c', wheel, 'probe.py', info], { cwd: source.path });
      const origin = await registry(
        source.file(wheel),
        (url) => `<a href="${url}">${wheel}</a>`,
        'text/html',
      );
      const host = hostAtHome();
      Object.assign(host.env, await pythonVariables());
      const entry = { command: 'uvx', args: ['--default-index', origin, 'probe'] };
      await expectInstall(await openSandboxed(entry, host), origin);
    });
  },
);
