import { expect, test } from 'vitest';
import { describeEntries } from '../../../src/core/review/describe-entry';
import { open } from '../../support/core';
import { TestHost } from '../../support/host';

test.each([{}, { sandboxEnabled: true, sandbox: { network: { allowedDomains: ['a.test'] } } }])(
  "a sandbox that only Claude Code's settings approved is not loosened unasked: %j",
  async (looser) => {
    const host = new TestHost();
    host.claude.write('settings.json', { enableAllProjectMcpServers: true });
    host.project.servers({ srv: { command: 'node', sandboxEnabled: true } });
    const first = await open(host);
    expect(first.servers.get('srv')).toMatchObject({ status: 'disconnected', hasApproval: false });
    await first.close();

    host.project.servers({ srv: { command: 'node', ...looser } });
    const bay = await open(host);
    const server = bay.servers.get('srv');
    expect(server.block?.reason).toContain('further than was approved');
    expect(describeEntries([server.definition!], bay.service)).toMatch(
      /^(− The sandbox|\+ May reach: a\.test)$/m,
    );
    await bay.service.approvals.approveAhead(server.definition!, { caller: 'user' });
    expect(server.block).toBeUndefined();
  },
);
