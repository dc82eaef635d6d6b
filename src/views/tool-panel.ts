import { randomUUID } from 'node:crypto';
import type { CallToolResult } from '@modelcontextprotocol/client';
import * as vscode from 'vscode';
import { saveCall } from '../commands/save-call';
import { CallError } from '../core/calls/call';
import type { RequestOptions } from '../core/connection/session';
import { tokensOf, type CatalogTool } from '../core/catalog/tool';
import { estimateTokens } from '../core/catalog/tokens';
import { messageOf } from '../core/errors';
import { coalesce } from '../core/events';
import { isObject, type JsonObject } from '../core/json';
import type { Patchbay } from '../core/patchbay';
import { oneLine } from '../core/text';
import { openWebPage } from '../host/browser';
import { tellError } from '../host/dialogs';
import type { Workbench } from '../host/workbench';
import type { FromPanel, ToPanel } from '../webview/messages';
import { panelPage } from '../webview/page';
import { ServerNode } from './nodes';

export type Ending = Extract<ToPanel, { type: 'result' | 'failed' }>;

const sampleLength = 200_000;

/** Counting all of a huge result would hold up the extension host, so its start stands for the rest. */
function tokensIn({ content, structuredContent }: CallToolResult): number {
  const texts = content.map((block) =>
    block.type === 'text'
      ? block.text
      : block.type === 'resource' && 'text' in block.resource
        ? block.resource.text
        : '',
  );
  const text = texts.join('') || JSON.stringify(structuredContent ?? '');
  return Math.round(estimateTokens(text.slice(0, sampleLength)) * Math.max(1, text.length / sampleLength));
}

/** Makes a call that the user started in our own interface, and tells how it ended. */
export async function callByHand(
  bay: Patchbay,
  name: string,
  args: JsonObject,
  options: RequestOptions,
): Promise<Ending> {
  try {
    let start = performance.now();
    const onSend = (): void => void (start = performance.now());
    const result = await bay.gate.call({ ...options, name, arguments: args, caller: 'user', onSend });
    const milliseconds = performance.now() - start;
    return {
      type: 'result',
      result,
      milliseconds,
      bytes: Buffer.byteLength(JSON.stringify(result)),
      tokens: tokensIn(result),
    };
  } catch (error) {
    const kind = error instanceof CallError && error.kind !== 'unknown' ? error.kind : 'connection';
    return { type: 'failed', kind, message: messageOf(error) };
  }
}

/** The arguments of the user's last call of a tool. The history holds them, so secrets among them are not kept. */
export function lastArguments({ history }: Patchbay, fullName: string): JsonObject | undefined {
  const last = history.calls.find(
    ({ name, caller, isExact }) => name === fullName && caller === 'user' && isExact,
  );
  return isObject(last?.arguments) ? last.arguments : undefined;
}

/** One tool's tab: the extension's half of `src/webview`. */
class ToolPanel {
  readonly panel: vscode.WebviewPanel;
  private running: AbortController | undefined;
  private ending: Ending | undefined;
  private args: object | undefined;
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
      this.running?.abort();
      this.running = undefined;
    });
    this.args = lastArguments(bay, tool.fullName);
    webview.html = panelPage({
      script: address('webview.js'),
      style: address('webview.css'),
      cspSource: webview.cspSource,
      nonce: randomUUID(),
    });
  }

  /** Fills the form, and shows how a call with those arguments ended. */
  present(args: object, ending: Ending | undefined): void {
    this.args = args;
    this.ending = ending;
    this.restore();
  }

  private post(message: ToPanel): void {
    void this.panel.webview.postMessage(message);
  }

  private restore(): void {
    this.described = '';
    this.describe(this.args);
    if (this.running) this.post({ type: 'running' });
    else if (this.ending) this.post(this.ending);
  }

  private describe(args?: object): void {
    const { servers, policy } = this.workbench.bay;
    const found = servers.findTool(this.tool.fullName);
    this.tool = found?.tool ?? this.tool;
    const { serverId: server, name, fullName, title, description, inputSchema, annotations } = this.tool;
    const obstacle = found ? found.server.hold?.reason : 'Its server does not offer it just now.';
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
    if (text !== this.described) this.post({ type: 'tool', tool, arguments: args });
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
        return this.running?.abort();
      case 'save':
        return saveCall(tool, message.arguments, workbench);
      case 'openResource':
        return (await import('../commands/resources')).showResource(
          bay.servers.get(tool.serverId),
          message.uri,
          workbench,
        );
      case 'openLink':
        return openWebPage(message.url);
      case 'openResult':
        return (
          ending?.type === 'result' &&
          documents.show(tool.fullName, `${tool.name} result.json`, JSON.stringify(ending.result, null, 2))
        );
      case 'showLog':
        return vscode.commands.executeCommand(
          'patchbay.showLog',
          new ServerNode(bay.servers.get(tool.serverId)),
        );
    }
  }

  private async run(args: JsonObject): Promise<void> {
    this.running?.abort();
    const running = (this.running = new AbortController());
    this.args = args;
    const ending = await callByHand(this.workbench.bay, this.tool.fullName, args, {
      signal: running.signal,
      onProgress: ({ progress, total, message }) =>
        this.running === running && this.post({ type: 'progress', progress, total, message }),
    });
    if (this.running !== running) return;
    this.running = undefined;
    this.post((this.ending = ending));
  }
}

/** The open tool panels, one a tool. */
export class ToolPanels implements vscode.Disposable {
  private readonly open = new Map<string, ToolPanel>();

  constructor(private readonly workbench: Workbench) {}

  show(tool: CatalogTool, args?: object, ending?: Ending): void {
    let shown = this.open.get(tool.fullName);
    if (shown) shown.panel.reveal();
    else {
      this.open.set(tool.fullName, (shown = new ToolPanel(tool, this.workbench)));
      shown.panel.onDidDispose(() => this.open.delete(tool.fullName));
    }
    if (args) shown.present(args, ending);
  }

  dispose(): void {
    for (const { panel } of this.open.values()) panel.dispose();
  }
}
