import * as vscode from 'vscode';
import { coalesce } from '../../../core/events';
import type { Server } from '../../../core/servers/server';
import { plain } from '../../ui/plain';

/** An output channel for each server whose log the user has asked for. It mirrors the core's bounded log. */
export class Logs implements vscode.Disposable {
  private readonly open = new Map<string, { channel: vscode.OutputChannel; feed: vscode.Disposable }>();

  show(server: Server): void {
    const earlier = this.open.get(server.id);
    earlier?.feed.dispose();
    const channel =
      earlier?.channel ?? vscode.window.createOutputChannel(`Patchbay: ${plain(server.id, 60)}`);
    let shown = server.log.text;
    channel.replace(shown || 'It has not run in this window yet.\n');
    const update = coalesce(100, () => {
      const { text } = server.log;
      if (shown !== '' && text.startsWith(shown)) channel.append(text.slice(shown.length));
      else channel.replace(text);
      shown = text;
    });
    this.open.set(server.id, {
      channel,
      feed: vscode.Disposable.from(update, server.log.onDidAppend(update)),
    });
    channel.show(true);
  }

  dispose(): void {
    for (const { channel, feed } of this.open.values()) vscode.Disposable.from(feed, channel).dispose();
  }
}
