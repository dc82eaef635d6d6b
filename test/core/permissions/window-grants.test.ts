import { describe, expect, it } from 'vitest';
import { callText } from '../../support/core';
import { entryFor, openRuled, verdictOn } from './setting';

type Opened = Awaited<ReturnType<typeof openRuled>>;

async function revoke({ bay }: Opened) {
  await bay.approvals.revoke(bay.servers.get('srv').definition!);
  bay.servers.reconcile();
}

async function rewrite({ bay, host, project }: Opened, fields: object) {
  project.servers({ srv: { ...entryFor(host, 'srv'), ...fields } });
  await bay.config.reload();
}

async function approveByName({ bay, host }: Opened) {
  host.claude.write('settings.json', { enableAllProjectMcpServers: true });
  await bay.config.reload();
}

const approve = ({ bay }: Opened) => bay.servers.approve(bay.config.current.definitions);

describe('a tool that was allowed for this window', () => {
  async function verdictAfter(change: (opened: Opened) => Promise<unknown>) {
    const opened = await openRuled();
    opened.host.answers = ['window'];
    await callText(opened.bay, 'mcp__srv__tool', {}, 'model');
    expect(verdictOn(opened.bay, 'mcp__srv__tool')).toBe('allow');
    await change(opened);
    await approve(opened);
    return verdictOn(opened.bay, 'mcp__srv__tool');
  }

  it.each<[string, (opened: Opened) => Promise<unknown>]>([
    ['its approval was revoked', revoke],
    [
      'its approval was revoked while another still covers it',
      (each) => approveByName(each).then(() => revoke(each)),
    ],
    [
      'its server was disabled',
      async ({ bay }) => {
        for (const enabled of [false, true]) await bay.servers.setEnabled(bay.servers.get('srv'), enabled);
      },
    ],
    [
      "Claude Code's settings disabled it",
      async ({ bay, host }) => {
        for (const disabledMcpjsonServers of [['srv'], []]) {
          host.claude.write('settings.json', { disabledMcpjsonServers });
          await bay.config.reload();
        }
      },
    ],
    [
      'its entry was changed and changed back',
      async (opened) => {
        await approveByName(opened);
        await rewrite(opened, { env: { A: '1' } });
        await rewrite(opened, {});
      },
    ],
  ])('asks again after %s', async (_, change) => {
    expect(await verdictAfter(change)).toBe('ask');
  });

  it('stays allowed through a restart and a change to another entry', async () => {
    const verdict = await verdictAfter(async ({ bay, host, project }) => {
      project.servers({ other: entryFor(host, 'other'), srv: entryFor(host, 'srv') });
      await bay.config.reload();
      await bay.servers.start(bay.servers.get('srv'));
    });
    expect(verdict).toBe('allow');
  });
});

it('grants nothing by an answer that comes after the approval was revoked', async () => {
  const opened = await openRuled();
  const { bay, host } = opened;
  host.user.confirmCall = () => revoke(opened).then(() => 'window');
  await expect(callText(bay, 'mcp__srv__tool', {}, 'model')).rejects.toThrow();
  await approve(opened);
  expect(verdictOn(bay, 'mcp__srv__tool')).toBe('ask');
});
