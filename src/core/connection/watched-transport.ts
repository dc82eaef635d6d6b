import {
  isJSONRPCErrorResponse,
  isSpecType,
  type JSONRPCMessage,
  type Progress,
  type RequestId,
  type Transport,
  type TransportSendOptions,
} from '@modelcontextprotocol/client';
import type { Disposable } from '../events';
import { isObject } from '../json';
import { isShapeError, lostReply, malformedReply } from './failure';
import { repairResult } from './repair';

export interface Watcher {
  isLegacy(): boolean;
  onMessage(direction: 'sent' | 'received', message: JSONRPCMessage): void;
  onNotice(notice: string): void;
}

/** An error response that Patchbay generates on the server's behalf. */
export function errorReply(id: RequestId, message: string): JSONRPCMessage {
  return { jsonrpc: '2.0', id, error: { code: -32603, message } };
}

/** Stands between the SDK and any transport, to trace messages, repair results and fail requests whose reply is lost. */
export class WatchedTransport implements Transport {
  onmessage?: Transport['onmessage'];
  onclose?: () => void;
  onerror?: (error: Error) => void;
  readonly hasPerRequestStream: boolean | undefined;
  private readonly methods = new Map<RequestId, string>();
  private readonly progressListeners = new Map<unknown, (progress: Progress) => void>();
  private unreadMessages = 0;

  constructor(
    private readonly inner: Transport,
    private readonly watcher: Watcher,
  ) {
    this.hasPerRequestStream = inner.hasPerRequestStream;
    inner.onmessage = (message) => this.receive(message);
    inner.onclose = () => this.onclose?.();
    inner.onerror = (error) => {
      if (isShapeError(error)) this.unreadMessages++;
      this.onerror?.(error);
    };
  }

  get sessionId(): string | undefined {
    return this.inner.sessionId;
  }

  start(): Promise<void> {
    return this.inner.start();
  }

  close(): Promise<void> {
    return this.inner.close();
  }

  setProtocolVersion(version: string): void {
    this.inner.setProtocolVersion?.(version);
  }

  /** Takes the progress under a token that the SDK did not make. */
  onProgress(token: string, listener: (progress: Progress) => void): Disposable {
    this.progressListeners.set(token, listener);
    return { dispose: () => this.progressListeners.delete(token) };
  }

  send(message: JSONRPCMessage, options?: TransportSendOptions): Promise<void> {
    this.watcher.onMessage('sent', message);
    if (!('method' in message)) return this.inner.send(message, options);
    if (!('id' in message)) {
      const cancelled = message.method === 'notifications/cancelled' ? message.params?.requestId : undefined;
      if (typeof cancelled === 'number') this.methods.delete(cancelled);
      return this.inner.send(message, options);
    }
    const { id } = message;
    this.methods.set(id, message.method);
    if (!this.hasPerRequestStream) return this.inner.send(message, options);

    options?.requestSignal?.addEventListener('abort', () => this.methods.delete(id));
    const { unreadMessages } = this;
    // Without this the SDK would wait for its timeout, which for a tool call is a day.
    const onRequestStreamEnd = (): void => {
      if (this.methods.has(id))
        this.receive(errorReply(id, this.unreadMessages > unreadMessages ? malformedReply : lostReply));
    };
    const watched = { ...options, onRequestStreamEnd: options?.onRequestStreamEnd ?? onRequestStreamEnd };
    return this.inner.send(message, watched).catch((error: unknown) => {
      this.methods.delete(id);
      throw error;
    });
  }

  private receive(message: JSONRPCMessage): void {
    this.watcher.onMessage('received', message);
    if ('method' in message || message.id === undefined) {
      const listener = 'method' in message && this.progressListeners.get(message.params?.progressToken);
      if (listener && isSpecType.ProgressNotification(message)) {
        const { progress, total, message: text } = message.params;
        listener({ progress, total, message: text });
      } else this.onmessage?.(message);
      return;
    }
    const method = this.methods.get(message.id);
    this.methods.delete(message.id);
    if (method === undefined || !('result' in message) || !isObject(message.result)) {
      // The SDK would drop a reply of the wrong shape, and leave its request waiting.
      const { id } = message;
      this.onmessage?.(
        method === undefined || isJSONRPCErrorResponse(message) ? message : errorReply(id, malformedReply),
      );
      return;
    }
    const legacy = this.watcher.isLegacy();
    const result = repairResult(method, message.result, legacy, (notice) => this.watcher.onNotice(notice));
    this.onmessage?.({ ...message, result });
  }
}
