import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import {
  log,
  logged,
  shorten,
  coalesce,
  oneLine,
  tokensOf,
  untagNumbersIn,
  withTaggedNumbers,
  type CatalogTool,
  type Prefill,
  type JsonObject,
} from '../../../core';
import type { FromPanel, LargeResult, ToPanel } from '../../../webview/messages';
import { panelPage } from '../../../webview/page';
import type { Services } from '../../services';
import { ServerTarget } from '../../ui/commands/targets';
import { tellError } from '../../ui/notifications';
import { openWebPage } from '../../ui/open-web-page';
import { callByHand, lastArguments, type Ending } from './call-by-hand';
import { GrantOffers } from './grant-offers';

export type Needs = Pick<
  Services,
  | 'context'
  | 'documents'
  | 'history'
  | 'onChange'
  | 'permissions'
  | 'saveCall'
  | 'servers'
  | 'showResource'
  | 'toolbox'
>;

const largeResultBytes = 500_000;

/** One tool's tab: the extension's half of `src/webview`. */
export class ToolPanel {
  readonly panel: vscode.WebviewPanel;
  private running: { sent: JsonObject; controller: AbortController } | undefined;
  private ending: Ending | undefined;
  private offers = new GrantOffers();
  private prefill: Prefill | undefined;
  private described = '';

  constructor(
    private tool: CatalogTool,
    private readonly services: Needs,
  ) {
    const { context } = services;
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
    const update = coalesce(100, () => {
      this.describe();
      this.postOffers();
    });
    const listeners = vscode.Disposable.from(
      update,
      services.onChange(['server', 'permissions'], update),
      webview.onDidReceiveMessage((message: FromPanel) => this.receive(message).catch(tellError)),
    );
    this.panel.onDidDispose(() => {
      listeners.dispose();
      this.running?.controller.abort();
      this.running = undefined;
    });
    this.prefill = lastArguments(services, tool.fullName);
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
  present(prefill: Prefill, ending: Ending | undefined): void {
    this.prefill = prefill;
    this.keep(ending);
    this.restore();
  }

  private keep(ending: Ending | undefined): void {
    this.ending = ending;
    this.offers = new GrantOffers(ending, this.services.servers.find(this.tool.serverId));
  }

  private postOffers(): void {
    this.post({
      type: 'offers',
      offers: this.offers.shownFor(this.services.servers.find(this.tool.serverId)),
    });
  }

  private post(message: ToPanel | LargeResult): void {
    void this.panel.webview.postMessage(message);
  }

  private postEnding(ending: Ending): void {
    this.postOffers();
    if (ending.type === 'failed') {
      this.post(ending);
      return;
    }
    const { result, json, ...rest } = ending;
    this.post(json.length > largeResultBytes ? { ...rest, type: 'large-result', json } : { ...rest, result });
  }

  private restore(): void {
    this.described = '';
    this.describe(this.prefill);
    if (this.running) this.post({ type: 'running', sent: this.running.sent });
    else if (this.ending) this.postEnding(this.ending);
  }

  private describe(prefill?: Prefill): void {
    const { toolbox, permissions } = this.services;
    const found = toolbox.find(this.tool.fullName);
    this.tool = found?.tool ?? this.tool;
    const { serverId: server, name, fullName, title, description, inputSchema, annotations } = this.tool;
    const obstacle = found ? found.server.block?.reason : 'Its server does not offer it just now.';
    const { verdict, reason, cause } =
      found && obstacle === undefined
        ? permissions.decide(found.server, found.tool)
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
    if (text !== this.described) this.post({ type: 'tool', tool, ...prefill });
    this.described = text;
  }

  private async receive(message: FromPanel): Promise<unknown> {
    const { services, tool, ending } = this;
    const { documents } = services;
    switch (message.type) {
      case 'ready':
        this.restore();
        return;
      case 'run':
        return this.run(message.arguments);
      case 'refused':
        // Why a server does not start is shown in the tree, and when the tool is run.
        return services.toolbox
          .verify(tool.serverId, { caller: 'api' })
          .catch(logged(`${tool.serverId} was not listed again`, 'debug'));
      case 'cancel':
        return this.running?.controller.abort();
      case 'allow':
        return this.offers.allow(message.id, services.servers.get(tool.serverId));
      case 'save':
        return services.saveCall(tool, message.arguments);
      case 'openResource':
        return services.showResource(services.servers.get(tool.serverId), message.uri);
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
      case 'log':
        log.warn(`The panel of ${tool.fullName}: ${shorten(message.text, 1000)}`);
        return undefined;
      case 'showLog':
        return vscode.commands.executeCommand(
          'patchbay.showLog',
          new ServerTarget(services.servers.get(tool.serverId)),
        );
    }
  }

  private async run(args: JsonObject): Promise<void> {
    this.running?.controller.abort();
    const running = (this.running = { sent: args, controller: new AbortController() });
    this.prefill = { arguments: args };
    const ending = await callByHand(this.services, this.tool, args, {
      signal: running.controller.signal,
      onProgress: ({ progress, total, message }) =>
        this.running === running && this.post({ type: 'progress', progress, total, message }),
    });
    if (this.running !== running) return;
    this.running = undefined;
    this.keep(ending);
    this.postEnding(ending);
  }
}
