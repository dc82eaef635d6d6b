import { join } from 'node:path';
import { describe, expect, test, type TestContext } from 'vitest';
import { programPath } from '../../../scripts/programs';
import { root } from '../../support/project';
import { installTimeout, needsPython, pythonWith } from '../../support/python';
import { hasSandbox, hostAtHome, openSandboxed, probe, website } from './setting';

const servers: Record<string, (context: TestContext) => Promise<object> | object> = {
  'this Node.js': () => probe,
  'Node.js 24, which knows proxies': () => ({ ...probe, command: programPath('node') }),
  async Python(context) {
    needsPython(context);
    return { command: await pythonWith('mcp 1'), args: [join(root, 'test/servers/probe.py')] };
  },
};

test.runIf(hasSandbox)('a server runs in the sandbox under tsx, as a new one does', async () => {
  const { call } = await openSandboxed({
    args: [join(root, 'node_modules/tsx/dist/cli.mjs'), ...probe.args, 'a'],
  });
  expect(await call('args')).toBe('["a"]');
});

describe.runIf(hasSandbox).each(Object.keys(servers))(
  'a sandboxed server on %s',
  { timeout: installTimeout },
  (name) => {
    test('is refused a host, and reaches it once that is granted', async (context) => {
      const [site, other] = [await website(), await website()];
      const { call, allow, server } = await openSandboxed(await servers[name](context));
      for (let round = 0; round < 2; round++)
        expect(await call('fetch', { url: site.origin })).toContain(`refused it the host ${site.host}.`);
      expect(server.refusals).toMatchObject([{ grant: { list: 'allowedDomains', item: site.host } }]);
      expect(site.paths).toEqual([]);

      await allow();
      expect(server.refusals).toEqual([]);
      expect(await call('fetch', { url: `${site.origin}/a` })).toBe('hello');
      expect(await call('fetch', { url: other.origin })).toContain(`refused it the host ${other.host}.`);
      expect([site.paths, other.paths]).toEqual([['/a'], []]);
    });

    test('is refused a write, and makes it once the folder is granted', async (context) => {
      const { call, allow, project, server } = await openSandboxed(await servers[name](context));
      project.write('my notes/old.txt', 'old');
      const path = 'my notes/new.txt';
      expect(await call('read', { path: 'my notes/old.txt' })).toBe('old');
      expect(await call('write', { path })).toContain(`kept it from writing ${project.file(path)}.`);
      expect(project.has(path)).toBe(false);
      expect(server.refusals).toMatchObject([
        { grant: { list: 'allowWrite', item: project.file('my notes') } },
      ]);

      await allow();
      expect(await call('write', { path })).toBe('done');
      expect(project.read(path)).toBe('written');
      expect(await call('write', { path: 'beside.txt' })).toContain('kept it from writing');
    });

    test('cannot read a key or .env, until the user opens it', async (context) => {
      const { call, setOwn, home, project, server } = await openSandboxed(await servers[name](context));
      const paths = [home.write('.ssh/id_ed25519', 'private'), project.write('.env', 'A=private')];
      for (const path of paths) {
        const answer = await call('read', { path });
        expect(answer).toContain(`The sandbox hides ${path} from it.`);
        expect(answer).not.toContain('private');
      }
      expect(server.refusals.map(({ kind, grant }) => [kind, grant])).toEqual(
        paths.map(() => ['read', undefined]),
      );

      const sibling = home.write('.ssh/other', 'private');
      await setOwn({ sandbox: { filesystem: { allowRead: ['~/.ssh/id_ed25519', '.env'] } } });
      for (const path of paths) expect(await call('read', { path })).toContain('private');
      expect(await call('read', { path: sibling })).toContain('The sandbox hides');
    });

    test("gets its entry's variables, and not the user's", async (context) => {
      const host = hostAtHome();
      Object.assign(host.env, { GITHUB_TOKEN: 'not for it', PASSED: 'for it', LANG: 'C.UTF-8' });
      const fields = { ...(await servers[name](context)), env: { KEY: '${PASSED}' } };
      const env = JSON.parse(await (await openSandboxed(fields, host)).call('env'));
      expect(env).toMatchObject({ KEY: 'for it', LANG: 'C.UTF-8', HOME: host.home, PATH: host.env.PATH });
      expect(JSON.stringify(env)).not.toMatch(/not for it|PASSED|CLAUDE_CONFIG_DIR|PATCHBAY_WORD/);
    });
  },
);
