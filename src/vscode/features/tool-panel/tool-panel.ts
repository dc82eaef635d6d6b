import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { Filling } from '../../../core/calls/altered';
import { tokensOf, type CatalogTool } from '../../../core/catalog/tool';
import { coalesce } from '../../../core/events';
import type { JsonObject } from '../../../core/json';
import { withTaggedNumbers } from '../../../core/numbers/results';
import { untagNumbersIn } from '../../../core/numbers/tagged';
import { oneLine } from '../../../core/text';
import type { FromPanel, ToPanel } from '../../../webview/messages';
import { panelPage } from '../../../webview/page';
import { openWebPage } from '../../adapters/browser';
import type { Workbench } from '../../services';
import { ServerNode } from '../../ui/commands/targets';
import { tellError } from '../../ui/notifications';
import { saveCall } from '../saved-calls/save-call';
import { callByHand, lastArguments, type Ending } from './call-by-hand';

/** One tool's tab: the extension's half of `src/webview`. */
class ToolPanel {
  readonly panel: vscode.WebviewPanel;
  private running: { sent: JsonObject; controller: AbortController } | undefined;
  private ending: Ending | undefined;
  private filling: Filling | undefined;
  private described = '';

  constructor(
    private tool: CatalogTool,
    private readonly workbench: Workbench,
  ) {
    const { context, bay } = workbench;
    const dist = vscode.Uri.joinPath(context.extensionUri, 'dist');
    // A call goes on, and a half-filled form stays, while its tab is behind another.
    const options = {
      enableScripts: true,
      localResourceRoots: [dist],
      retainContextWhenHidden: true,
      enableFindWidget: true,
    };
    this.panel = vscode.window.createWebviewPanel(
      'patchbay.tool',
      oneLine(tool.name, 60),
      vscode.ViewColumn.Active,
      options,
    );
    this.panel.iconPath = new vscode.ThemeIcon('tools');
    const { webview } = this.panel;
    const address = (file: string): string =>
      webview.asWebviewUri(vscode.Uri.joinPath(dist, file)).toString();
    const update = coalesce(100, () => this.describe());
    const listeners = vscode.Disposable.from(
      update,
      bay.onDidChange(update),
      webview.onDidReceiveMessage((message: FromPanel) => this.receive(message).catch(tellError)),
    );
    this.panel.onDidDispose(() => {
      listeners.dispose();
      this.running?.controller.abort();
      this.running = undefined;
    });
    this.filling = lastArguments(bay, tool.fullName);
    webview.html = panelPage({
      script: address('webview.js'),
      style: address('webview.css'),
      cspSource: webview.cspSource,
      nonce: randomUUID(),
    });
  }

  get isRunning(): boolean {
    return this.running !== undefined;
  }

  /** Fills the form, and shows how a call with those arguments ended. */
  present(filling: Filling, ending: Ending | undefined): void {
    this.filling = filling;
    this.ending = ending;
    this.restore();
  }

  private post(message: ToPanel): void {
    void this.panel.webview.postMessage(message);
  }

  private restore(): void {
    this.described = '';
    this.describe(this.filling);
    if (this.running) this.post({ type: 'running', sent: this.running.sent });
    else if (this.ending) this.post(this.ending);
  }

  private describe(filling?: Filling): void {
    const { servers, policy } = this.workbench.bay;
    const found = servers.findTool(this.tool.fullName);
    this.tool = found?.tool ?? this.tool;
    const { serverId: server, name, fullName, title, description, inputSchema, annotations } = this.tool;
    const obstacle = found ? found.server.block?.reason : 'Its server does not offer it just now.';
    const { verdict, reason, cause } =
      found && obstacle === undefined
        ? policy.decide(found.server, found.tool)
        : { verdict: 'deny' as const, reason: obstacle ?? '' };
    const tool = {
      server,
      name,
      fullName,
      title,
      description,
      inputSchema,
      annotations,
      tokens: tokensOf([this.tool]),
      permission: {
        verdict,
        reason:
          cause === 'no-rule' && verdict === 'ask' ? 'No rule allows it for models and extensions.' : reason,
      },
    };
    const text = JSON.stringify(tool);
    if (text !== this.described) this.post({ type: 'tool', tool, ...filling });
    this.described = text;
  }

  private async receive(message: FromPanel): Promise<unknown> {
    const { workbench, tool, ending } = this;
    const { bay, documents } = workbench;
    switch (message.type) {
      case 'ready':
        this.restore();
        return;
      case 'run':
        return this.run(message.arguments);
      case 'cancel':
        return this.running?.controller.abort();
      case 'save':
        return saveCall(tool, message.arguments, workbench);
      case 'openResource':
        return (await import('../resources-and-prompts/resources')).showResource(
          bay.servers.get(tool.serverId),
          message.uri,
          workbench,
        );
      case 'openLink':
        return openWebPage(message.url);
      case 'openResult':
        return (
          ending?.type === 'result' &&
          documents.show(
            tool.fullName,
            `${tool.name} result.json`,
            untagNumbersIn(JSON.stringify(withTaggedNumbers(ending.result), null, 2)),
          )
        );
      case 'showLog':
        return vscode.commands.executeCommand(
          'patchbay.showLog',
          new ServerNode(bay.servers.get(tool.serverId)),
        );
    }
  }

  private async run(args: JsonObject): Promise<void> {
    this.running?.controller.abort();
    const running = (this.running = { sent: args, controller: new AbortController() });
    this.filling = { arguments: args };
    const ending = await callByHand(this.workbench.bay, this.tool, args, {
      signal: running.controller.signal,
      onProgress: ({ progress, total, message }) =>
        this.running === running && this.post({ type: 'progress', progress, total, message }),
    });
    if (this.running !== running) return;
    this.running = undefined;
    this.post((this.ending = ending));
  }
}

/** The open tool panels. A tool has one, and gets another only for a call that finds it busy. */
export class ToolPanels implements vscode.Disposable {
  private open: { fullName: string; shown: ToolPanel }[] = [];

  constructor(private readonly workbench: Workbench) {}

  show(tool: CatalogTool, filling?: Filling, ending?: Ending): void {
    // A running call keeps its arguments, its Cancel and the place for its result.
    const found = this.open.find(
      ({ fullName, shown }) => fullName === tool.fullName && !(filling && shown.isRunning),
    )?.shown;
    found?.panel.reveal();
    const shown = found ?? this.create(tool);
    if (filling) shown.present(filling, ending);
  }

  dispose(): void {
    for (const { shown } of this.open) shown.panel.dispose();
  }

  private create(tool: CatalogTool): ToolPanel {
    const shown = new ToolPanel(tool, this.workbench);
    this.open.push({ fullName: tool.fullName, shown });
    shown.panel.onDidDispose(() => (this.open = this.open.filter((other) => other.shown !== shown)));
    return shown;
  }
}
