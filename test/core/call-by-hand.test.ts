import { expect, it } from 'vitest';
import { callByHand } from '../../src/vscode/features/tool-panel/call-by-hand';
import { open } from '../support/core';
import { TestHost } from '../support/host';
import { linesReceived, verbatim } from '../support/verbatim';

it('refuses a null that the gate would leave out, and sends one that the tool takes', async () => {
  const host = new TestHost();
  host.approveAll = true;
  host.project.servers({ db: verbatim(host.project) });
  const bay = await open(host);
  await bay.servers.start(bay.servers.get('db'));
  const { tool } = bay.servers.findTool('mcp__db__update')!;

  expect(await callByHand(bay.service, tool, { id: 1, extra: null }, {})).toMatchObject({
    type: 'failed',
    kind: 'arguments',
    message: 'The tool does not take null for "extra". Leave it out.',
  });
  expect(linesReceived(host.project)).toBe('');

  expect(await callByHand(bay.service, tool, { extra: { note: null }, other: null }, {})).toMatchObject({
    type: 'result',
  });
  expect(linesReceived(host.project)).toContain('{"extra":{"note":null},"other":null}');
});
