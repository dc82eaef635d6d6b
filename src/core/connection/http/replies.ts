// The SDK's transports would parse each message in one go, round its long numbers, and drop it for a slip in its
// envelope. So the messages are read here, and the SDK gets stubs: enough to resume a stream, and to know its end.

import type { FetchLike, JSONRPCMessage, RequestId } from '@modelcontextprotocol/client';
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { isObject, parseJson } from '../../json';
import type { Steps } from '../../steps';
import { oneLine } from '../../text';
import { isTurnOver, nextTurn, runSteps } from '../../turns';
import { Failure, malformedReply, maxMessageBytes, Oddity, tooLarge } from '../failure';
import type { Inbox } from '../link';
import { errorReply, isReply, readMessages, stubName } from '../messages';
import { isEventStream } from './fetch';

export interface ReplyHandlers {
  onMessage(message: JSONRPCMessage): void;
  onOddity(oddity: Oddity): void;
  onOverflow(failure: Failure): void;
}

const replyStub = { jsonrpc: '2.0', id: stubName, result: {} };
const otherStub = { jsonrpc: '2.0', method: stubName };
/** How long a reply may take to come on the notification stream, from a server that has never sent one there. */
const detourMilliseconds = 5000;

function idOf(message: unknown): RequestId | undefined {
  const id = isObject(message) ? message.id : undefined;
  return typeof id === 'number' || typeof id === 'string' ? id : undefined;
}

function requestIdOf(init: RequestInit | undefined): RequestId | undefined {
  const sent = typeof init?.body === 'string' ? parseJson(init.body) : undefined;
  return isObject(sent) && 'method' in sent ? idOf(sent) : undefined;
}

/** Reads the messages of one connection from its responses. */
export class ReplyReader {
  private notificationStreams = 0;
  /** The ids of the requests that were accepted with no reply. */
  private readonly accepted = new Set<string>();
  private repliesByDetour: boolean;

  /** In the older SSE transport every reply takes the detour. */
  constructor(
    private readonly kind: 'http' | 'sse',
    private readonly inbox: Inbox,
    private readonly handlers: ReplyHandlers,
  ) {
    this.repliesByDetour = kind === 'sse';
  }

  wrap(fetch: FetchLike): FetchLike {
    return async (url, init) => {
      if ((init?.method ?? 'GET') === 'GET') return this.listen(fetch(url, init));
      const response = await fetch(url, init);
      const id = requestIdOf(init);
      if (id === undefined || !response.ok) return response;
      if (response.status === 200 && isEventStream(response)) return this.withStubs(response, id);
      return this.readBody(response, id);
    };
  }

  private async listen(responding: Promise<Response>): Promise<Response> {
    this.notificationStreams++;
    let isOpen = false;
    try {
      const response = await responding;
      isOpen = response.status === 200 && isEventStream(response);
      return isOpen ? this.withStubs(response, undefined) : response;
    } finally {
      if (!isOpen) this.notificationStreams--;
    }
  }

  private async readBody(response: Response, id: RequestId): Promise<Response> {
    const { status, statusText } = response;
    const headers = new Headers(response.headers);
    const text = await response.text();
    const messages = await runSteps(readMessages(text));
    const isAccepted = messages.length === 0 && (status === 202 || text.trim() === '');
    if (isAccepted) {
      this.awaitDetour(id, status);
      return new Response(null, { status: 202, headers });
    }
    if (messages.length === 0) {
      this.handlers.onOddity(new Oddity(`It answered "${oneLine(text, 100)}", which is no MCP message.`));
      return new Response(text, { status, statusText, headers });
    }
    const deliver = async (): Promise<unknown> => {
      await runSteps(this.deliver(messages, id));
      const isAnswer = (message: JSONRPCMessage): boolean =>
        isReply(message) && String(idOf(message) ?? id) === String(id);
      if (this.kind === 'http' && !messages.some(isAnswer))
        this.handlers.onMessage(errorReply(id, malformedReply('is not for the id of the request')));
      return replyStub;
    };
    // The older transport never looks at the body.
    if (this.kind === 'sse') await deliver();
    headers.set('content-type', 'application/json');
    // The SDK notes the session's id before it calls `json`, and the next request needs that id.
    return Object.assign(new Response(null, { headers }), { json: deliver });
  }

  private awaitDetour(id: RequestId, status: number): void {
    if (this.repliesByDetour) return;
    const fail = (): void => {
      this.accepted.delete(String(id));
      const message = `The server answered ${status} with no reply, and the request may have run. If it uses the older SSE transport, set "type" to "sse".`;
      if (!this.repliesByDetour) this.handlers.onMessage(errorReply(id, message));
    };
    this.accepted.add(String(id));
    setTimeout(fail, this.notificationStreams > 0 ? detourMilliseconds : 0).unref();
  }

  /** A reply without an id, in the response to a request, answers that request. */
  private *deliver(messages: JSONRPCMessage[], request: RequestId | undefined): Steps {
    for (const [index, message] of messages.entries()) {
      if (index > 0) yield;
      const id = isReply(message) ? (idOf(message) ?? request) : undefined;
      if (this.accepted.has(String(id))) this.repliesByDetour = true;
      this.handlers.onMessage(id === undefined ? message : { ...message, id });
    }
  }

  /** What the SDK gets in place of an event. */
  private async stubOf(
    { id, event, data }: EventSourceMessage,
    request: RequestId | undefined,
  ): Promise<string> {
    const head = id === undefined ? '' : `id: ${id}\n`;
    if (event === 'endpoint') return `${head}event: ${event}\ndata: ${oneLine(data, 8000)}\n\n`;
    const isMessage = (event ?? 'message') === 'message';
    const messages = isMessage ? await runSteps(readMessages(data)) : [];
    if (messages.length === 0 && data.trim() !== '' && isMessage)
      this.handlers.onOddity(new Oddity(`It sent "${oneLine(data, 100)}", which is no MCP message.`));
    await runSteps(this.deliver(messages, request));
    const hasReply = messages.some(isReply);
    return hasReply || head ? `${head}data: ${JSON.stringify(hasReply ? replyStub : otherStub)}\n\n` : '';
  }

  private withStubs(response: Response, request: RequestId | undefined): Response {
    const { status, statusText, headers, body } = response;
    const stubs = ReadableStream.from(this.stubsIn(body ?? [], request));
    return new Response(stubs, { status, statusText, headers });
  }

  private async *stubsIn(
    body: AsyncIterable<Uint8Array> | Uint8Array[],
    request: RequestId | undefined,
  ): AsyncGenerator<Uint8Array> {
    const events: EventSourceMessage[] = [];
    let output = '';
    const parser = createParser({
      maxBufferSize: maxMessageBytes,
      onEvent: (event) => events.push(event),
      onRetry: (milliseconds) => (output += `retry: ${milliseconds}\n\n`),
      onError: ({ type }) => {
        if (type !== 'max-buffer-size-exceeded') return;
        const failure = new Failure(tooLarge);
        this.handlers.onOverflow(failure);
        throw failure;
      },
    });
    const decoder = new TextDecoder();
    try {
      for await (const chunk of body) {
        parser.feed(decoder.decode(chunk, { stream: true }));
        do {
          while (isTurnOver()) await nextTurn();
          const event = events.shift();
          if (event) output += await this.stubOf(event, request);
        } while (events.length > 0);
        if (output !== '') yield Buffer.from(output);
        output = '';
        await this.inbox.backlog;
      }
      // Some servers end the stream without the blank line that ends its last event.
      parser.feed('\n\n');
      for (const event of events) {
        if (isObject(parseJson(event.data))) yield Buffer.from(await this.stubOf(event, request));
      }
    } finally {
      if (request === undefined) this.notificationStreams--;
    }
  }
}
