import fc from 'fast-check';
import { expect, it } from 'vitest';
import type { Core } from '../../../src/core/service/core';
import { open } from '../../support/core';
import { TestHost } from '../../support/host';
import { entryFor, openRuled } from './setting';

const rule = fc
  .tuple(
    fc.constantFrom('mcp__srv', 'mcp__mine', 'mcp__*', 'mcp__s*', '*', 'Bash'),
    fc.constantFrom('', '__*', '__tool', '__get_*', '__erase', '__*e*'),
    fc.constantFrom('', '', '', '(path:src/**)', '(path:*)', '(broken'),
  )
  .map((parts) => parts.join(''));
const rules = fc.array(rule, { maxLength: 3 });
const ourSettings = fc.record(
  {
    allowedTools: rules,
    askTools: rules,
    disallowedTools: rules,
    permissionMode: fc.constantFrom('default', 'dontAsk', 'bypassPermissions'),
    exposedTools: fc.dictionary(fc.constantFrom('srv', 'mine'), fc.subarray(['tool', 'get_*', '*'])),
    confirmChangedTools: fc.boolean(),
  },
  { requiredKeys: [] },
);
const claudeSettings = fc.record({
  permissions: fc.record({
    allow: rules,
    ask: rules,
    deny: rules,
    defaultMode: fc.constant('bypassPermissions'),
  }),
  enableAllProjectMcpServers: fc.boolean(),
  enabledMcpjsonServers: fc.subarray(['srv', 'extra']),
});
const repository = fc.record({ workspace: ourSettings, shared: claudeSettings, local: claudeSettings });

function write(host: TestHost, files: { workspace: object; shared: object; local: object }) {
  host.workspaceSettings = { ...files.workspace };
  host.project.write('.claude/settings.json', files.shared);
  host.project.write('.claude/settings.local.json', files.local);
}

const strictness = { allow: 0, ask: 1, deny: 2 };

async function decisions(bay: Core) {
  await bay.config.reload();
  return bay.servers.all.flatMap((server) =>
    server.tools.flatMap((tool) =>
      [{}, { path: 'src/a' }, { path: 'b' }].flatMap((args) =>
        ([undefined, 'gesture'] as const).map((hand) => {
          const { verdict, cause } = bay.policy.decide(server, tool, args, hand);
          return { server: server.id, cause, strictness: strictness[verdict] };
        }),
      ),
    ),
  );
}

it('never allows more after a deny rule is added', async () => {
  const { bay, host } = await openRuled();
  await fc.assert(
    fc.asyncProperty(ourSettings, repository, rule, async (own, files, added) => {
      host.userSettings = own;
      write(host, files);
      const before = await decisions(bay);
      host.userSettings = { ...own, disallowedTools: [added, ...(own.disallowedTools ?? [])] };
      const after = await decisions(bay);
      expect(before).toHaveLength(60);
      expect(after.filter((now, index) => now.strictness < before[index].strictness)).toEqual([]);
    }),
    { numRuns: 100 },
  );
});

it("lets no file of the repository lift a user's restriction, or loosen anything on the user's servers", async () => {
  const { bay, host } = await openRuled();
  await fc.assert(
    fc.asyncProperty(ourSettings, repository, async (own, files) => {
      host.userSettings = own;
      write(host, { workspace: {}, shared: {}, local: {} });
      const before = await decisions(bay);
      write(host, files);
      const after = await decisions(bay);
      const loosened = before.filter((then, index) => after[index].strictness < then.strictness);
      const isOpen = ({ server, cause }: (typeof before)[0]) =>
        server === 'srv' && ['no-rule', 'destructive'].includes(cause);
      expect(loosened.filter((decision) => !isOpen(decision))).toEqual([]);
      expect(
        after.some(({ cause }) => cause === 'bypass') && own.permissionMode !== 'bypassPermissions',
      ).toBe(false);
    }),
    { numRuns: 100 },
  );
});

it('lets no file of the repository start a server or lift strict mode', async () => {
  const host = new TestHost();
  const entry = entryFor(host, 'srv');
  host.project.servers({ srv: entry });
  host.project.write('more.json', { mcpServers: { extra: entry } });
  const bay = await open(host);
  await fc.assert(
    fc.asyncProperty(
      ourSettings,
      fc.boolean(),
      repository,
      async (own, strictConfig, { workspace, shared, local }) => {
        host.userSettings = { ...own, strictConfig };
        write(host, {
          workspace: {
            ...workspace,
            strictConfig: false,
            servers: { given: entry },
            configFiles: ['more.json'],
          },
          shared: { ...shared, mcpServers: { inShared: entry } },
          local: { ...local, mcpServers: { inLocal: entry } },
        });
        await bay.config.reload();
        await bay.toolbox.complete();
        const starts = await Promise.allSettled(bay.servers.all.map((server) => bay.servers.start(server)));
        expect(starts.map(({ status }) => status)).toEqual(Array(strictConfig ? 2 : 5).fill('rejected'));
        expect(host.project.starts('srv')).toEqual([]);
      },
    ),
    { numRuns: 50 },
  );
});
