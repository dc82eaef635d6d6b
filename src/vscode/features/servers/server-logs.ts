import * as vscode from 'vscode';
import { coalesce, type Patchbay } from '../../../core';
import { plain } from '../../ui/plain-text';

/** An output channel for each server whose log the user has asked for. It mirrors the core's bounded log. */
export class ServerLogs implements vscode.Disposable {
  private readonly open = new Map<string, { channel: vscode.OutputChannel; feed: vscode.Disposable }>();

  show(id: string, serverLog: ReturnType<Patchbay['servers']['logOf']>): void {
    const earlier = this.open.get(id);
    earlier?.feed.dispose();
    const channel = earlier?.channel ?? vscode.window.createOutputChannel(`Patchbay: ${plain(id, 60)}`);
    let shown = serverLog.text;
    channel.replace(shown || 'It has not run in this window yet.\n');
    const update = coalesce(100, () => {
      const { text } = serverLog;
      if (shown !== '' && text.startsWith(shown)) channel.append(text.slice(shown.length));
      else channel.replace(text);
      shown = text;
    });
    this.open.set(id, {
      channel,
      feed: vscode.Disposable.from(update, serverLog.onDidAppend(update)),
    });
    channel.show(true);
  }

  dispose(): void {
    for (const { channel, feed } of this.open.values()) vscode.Disposable.from(feed, channel).dispose();
  }
}
