import { join } from 'node:path';
import { expect, it } from 'vitest';
import { TestHost } from '../support/host';
import { everything, root } from '../support/project';
import { start } from './program';

it.skipIf(process.platform === 'win32')(
  'runs outside the checkout, installed from what npm packs',
  async () => {
    const host = new TestHost();
    host.project.write('package.json', {});
    host.project.servers({ everything });
    const run = async (command: string, ...args: string[]) => {
      const { code, stdout, stderr } = await start(host, command, args).ended;
      expect(code, stderr).toBe(0);
      return stdout.trim();
    };
    const tarball = await run('npm', 'pack', '--silent', root);
    await run('npm', 'install', '--offline', '--no-audit', tarball);
    const program = join('node_modules', '.bin', 'mcp-patchbay');
    expect(await run(program, 'call', '--trust', 'mcp__everything__echo', '{"message":"hi"}')).toBe(
      'Echo: hi',
    );
  },
);
