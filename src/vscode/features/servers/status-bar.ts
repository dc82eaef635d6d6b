import * as vscode from 'vscode';
import { tokensOf } from '../../../core/catalog/tool';
import { coalesce } from '../../../core/events';
import { offerOf } from '../../../core/llm/offer';
import { summaryOf, tokensLabel } from '../../../core/servers/summary';
import type { Patchbay } from '../../../core/service/core';
import { count, oneLine } from '../../../core/text';
import { card } from '../../ui/plain';

const maxListed = 15;

export function registerStatusBar(bay: Patchbay): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('patchbay', vscode.StatusBarAlignment.Right);
  item.name = 'MCP Patchbay';
  item.command = 'patchbay.servers.focus';
  const update = coalesce(200, () => {
    const { all } = bay.servers;
    if (all.length === 0) {
      item.hide();
      return;
    }
    const running = all.filter(({ status }) => status === 'connected').length;
    const failed = all.filter(({ status }) => status === 'error').length;
    const { offered } = bay.toolbox;
    const { direct, deferred } = offerOf(bay);
    const heading = `${running} of ${count(all.length, 'MCP server')} running`;
    item.text = `$(plug) ${running}/${all.length}${failed > 0 ? ` $(error) ${failed}` : ''}`;
    item.accessibilityInformation = { label: failed > 0 ? `${heading}, ${failed} failed` : heading };
    item.tooltip = card(
      heading,
      all
        .slice(0, maxListed)
        .map((server) => `${oneLine(server.id, 60)}: ${summaryOf(server, bay)}`)
        .join('\n'),
      all.length > maxListed && `and ${all.length - maxListed} more`,
      `In all ${count(offered.length, 'tool')}, ${tokensLabel(tokensOf(offered))} (estimate).`,
      deferred.length > 0 &&
        `Models get ${direct.length} directly (${tokensLabel(tokensOf(direct))}) and search for the rest.`,
    );
    item.show();
  });
  update();
  return vscode.Disposable.from(item, update, bay.onDidChange(update));
}
