import * as vscode from 'vscode';
import { coalesce, count, inTurns, offerOf, oneLine, summaryOf, tokensLabel, tokensOf } from '../../../core';
import type { Services } from '../../services';
import { card } from '../../ui/plain-text';

type Needs = Pick<Services, 'config' | 'host' | 'onChange' | 'permissions' | 'servers' | 'toolbox'>;

const maxListed = 15;

export function registerStatusBar(services: Needs): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('patchbay', vscode.StatusBarAlignment.Right);
  item.name = 'MCP Patchbay';
  item.command = 'patchbay.servers.focus';
  const draw = (): void => {
    const { all } = services.servers;
    if (all.length === 0) {
      item.hide();
      return;
    }
    const running = all.filter(({ status }) => status === 'connected').length;
    const failed = all.filter(({ status }) => status === 'error').length;
    const { offered } = services.toolbox;
    const { direct, deferred } = offerOf(services);
    const heading = `${running} of ${count(all.length, 'MCP server')} running`;
    item.text = `$(plug) ${running}/${all.length}${failed > 0 ? ` $(error) ${failed}` : ''}`;
    item.accessibilityInformation = { label: failed > 0 ? `${heading}, ${failed} failed` : heading };
    item.tooltip = card(
      heading,
      all
        .slice(0, maxListed)
        .map((server) => `${oneLine(server.id, 60)}: ${summaryOf(server, services)}`)
        .join('\n'),
      all.length > maxListed && `and ${all.length - maxListed} more`,
      `In all ${count(offered.length, 'tool')}, ${tokensLabel(tokensOf(offered))} (estimate).`,
      deferred.length > 0 &&
        `Models get ${direct.length} directly (${tokensLabel(tokensOf(direct))}) and search for the rest.`,
    );
    item.show();
  };
  // The estimate for each tool is kept, and the first one for thousands of tools takes long.
  const update = coalesce(
    200,
    () => void inTurns(services.toolbox.offered, (tool) => tokensOf([tool])).then(draw),
  );
  update();
  return vscode.Disposable.from(item, update, services.onChange(['config', 'server', 'permissions'], update));
}
