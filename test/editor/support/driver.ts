import { once } from 'node:events';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import { createInterface } from 'node:readline';
import type * as vscode from 'vscode';
import type { PatchbayApi } from '../../../types/api';

export type Step =
  string | { call: string; input?: object } | { signature: string } | { fail: string } | { hang: true };

/** What code gets that runs in the extension host. See ../driver. */
export interface Scope {
  vscode: typeof vscode;
  extension: vscode.Extension<PatchbayApi>;
  api: PatchbayApi;
  require: NodeJS.Require;
  kept: Record<string, never>;
  model: {
    replies: Step[][];
    requests: { messages: string[]; tools: vscode.LanguageModelChatTool[] }[];
    toolCalling: boolean;
    maxInputTokens: number;
    changed: vscode.EventEmitter<void>;
  };
}

/** The tests' end of the line to the driver extension. */
export class Driver {
  private readonly server = createServer();
  private readonly waiting = new Map<number, (reply: { value: never; error?: string }) => void>();
  private socket?: Socket;
  private sent = 0;

  async listen() {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    return (this.server.address() as AddressInfo).port;
  }

  /** Resolves when the next extension host has started. */
  async nextHost() {
    const [socket] = await once(this.server, 'connection');
    this.socket?.destroy();
    this.socket = socket;
    createInterface({ input: socket })
      .on('error', () => undefined)
      .on('line', (line) => {
        const reply = JSON.parse(line);
        this.waiting.get(reply.id)?.(reply);
      });
  }

  /** The function is sent as text, so it can use nothing from around it. */
  evaluate<T, A>(run: (scope: Scope, argument: A) => T, argument?: A): Promise<Awaited<T>> {
    const id = ++this.sent;
    this.socket!.write(`${JSON.stringify({ id, source: run.toString(), argument })}\n`);
    return new Promise((resolve, reject) =>
      this.waiting.set(id, ({ value, error }) =>
        error === undefined ? resolve(value) : reject(new Error(error)),
      ),
    );
  }

  close() {
    this.socket?.destroy();
    this.server.close();
  }
}
