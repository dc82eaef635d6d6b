// `serve` keeps the client's session itself, and hands each request to the gateway that is best just then. So a
// window can open, reload or close without the client noticing more than a changed list.
import { clientName } from '../../config/entries/names';
import { maxMessageBytes } from '../../connection/failure';
import { idAtEitherEnd, LineReader } from '../../connection/stdio/lines';
import { isObject, parseJson, valueAt, type JsonObject } from '../../json';
import { mayHoldLongNumber, numberFaultIn } from '../../numbers/long-numbers';
import { listNames } from '../capabilities';
import { Backend, type Destination, type Request, type SessionState } from './backend';
import {
  errorCodes,
  errorLine,
  failureLine,
  isId,
  lineOf,
  readMessage,
  type Id,
  type Message,
} from './messages';

export interface RelayOptions {
  toClient(line: string): void;
  /** Where requests should go now. It is asked before each. */
  destination(): Destination;
  onToolCall?(): void;
}

/** These run a server's code, so they are never sent a second time. */
const calls = new Set(['tools/call', 'prompts/get', 'resources/read']);
const maxTries = 4;
const maxOpenApps = 1000;
const mayHaveRun =
  'The VS Code window closed or reloaded before the reply came. The request may have run, so check before you repeat it.';

function remember({ subscriptions, openApps }: SessionState, method: string, uri: string): void {
  if (method === 'resources/subscribe') subscriptions.add(uri);
  if (method === 'resources/unsubscribe') subscriptions.delete(uri);
  if (method !== 'resources/read' || !uri.startsWith('ui:')) return;
  if (openApps.delete(uri) || openApps.size < maxOpenApps) openApps.add(uri);
}

/** One client's session, on any stream of lines. */
export class Relay {
  private readonly lines = new LineReader(maxMessageBytes, {
    onLine: (line) => this.receive(line),
    onOverflow: (start, end) =>
      this.refuse(idAtEitherEnd(start, end), 'The message is larger than the limit of 64 MB.'),
  });
  private readonly backends = new Set<Backend>();
  private current: Backend | undefined;
  private session: SessionState | undefined;
  /** The client's `initialize`, until it is answered. */
  private greeting: Request | undefined;
  private isClosed = false;

  constructor(private readonly options: RelayOptions) {}

  push(chunk: Buffer): void {
    this.lines.push(chunk);
  }

  /** Moves to a better gateway, if there is one. */
  follow(): void {
    if (this.session && !this.isClosed) this.backend(this.session);
  }

  /** Cancels what is running, and resolves when each gateway has closed. */
  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all([...this.backends].map((backend) => backend.close()));
  }

  private receive(line: string): void {
    if (line === '') return;
    const message = readMessage(line);
    if (!message) {
      const data = parseJson(line);
      if (data === undefined)
        this.options.toClient(errorLine(undefined, errorCodes.parse, 'The line is not JSON.'));
      else
        this.refuse(
          isObject(data) && isId(data.id) ? data.id : undefined,
          'The line is not a JSON-RPC 2.0 message.',
        );
      return;
    }
    const { id, method, params } = message;
    if (id !== undefined && method !== undefined)
      this.request({ id, method, line, isSent: false, tries: 0 }, message);
    else if (id !== undefined) [...this.backends].some((backend) => backend.answer({ ...message, id }));
    else if (method === 'notifications/cancelled' && isId(params?.requestId)) {
      const { requestId } = params;
      [...this.backends].some((backend) => backend.cancel(requestId, line));
    }
  }

  private request(request: Request, { params }: Message): void {
    const { id, method, line } = request;
    const { session, options } = this;
    const numberFault = method === 'tools/call' && mayHoldLongNumber(line) ? numberFaultIn(line) : undefined;
    if (method === 'ping') options.toClient(lineOf({ id, result: {} }));
    else if (method === 'initialize') this.initialize(request, params);
    // A client of the newest revision takes this as the sign to begin with `initialize`.
    else if (!session) options.toClient(errorLine(id, errorCodes.noMethod, 'Begin with "initialize".'));
    else if (numberFault !== undefined) options.toClient(failureLine(id, method, numberFault));
    else {
      if (method === 'tools/call') options.onToolCall?.();
      const uri = params?.uri;
      const onSuccess = typeof uri === 'string' ? () => remember(session, method, uri) : undefined;
      this.backend(session).request({ ...request, onSuccess });
    }
  }

  private initialize(request: Request, params: JsonObject | undefined): void {
    if (valueAt(params, ['clientInfo', 'name']) === clientName)
      this.refuse(
        request.id,
        "This entry starts Patchbay's own gateway, which Patchbay does not use as a server.",
      );
    else if (this.session) this.refuse(request.id, 'The session has begun already.');
    else {
      this.greeting = request;
      this.session = { params, subscriptions: new Set(), openApps: new Set() };
      this.backend(this.session);
    }
  }

  private refuse(id: Id | undefined, reason: string): void {
    this.options.toClient(errorLine(id, errorCodes.invalid, reason));
  }

  private backend(session: SessionState): Backend {
    const destination = this.options.destination();
    const earlier = this.current;
    if (earlier?.destination.id === destination.id) return earlier;
    const backend: Backend = new Backend(destination, session, {
      toClient: (line) => this.options.toClient(line),
      onReady: (reply) => this.onReady(reply),
      onLost: (unanswered, cause) => this.onLost(backend, unanswered, cause),
    });
    this.current = backend;
    this.backends.add(backend);
    earlier?.retire();
    return backend;
  }

  private onReady(reply: Message): void {
    const { greeting, options } = this;
    this.greeting = undefined;
    if (greeting) {
      options.toClient(lineOf({ ...reply, id: greeting.id }));
      return;
    }
    for (const list of listNames) options.toClient(lineOf({ method: `notifications/${list}/list_changed` }));
    for (const uri of this.session?.subscriptions ?? [])
      options.toClient(lineOf({ method: 'notifications/resources/updated', params: { uri } }));
  }

  private onLost(backend: Backend, unanswered: Request[], cause: string): void {
    const { session, greeting, options } = this;
    void backend.close().then(() => this.backends.delete(backend));
    if (this.current === backend) this.current = undefined;
    if (!session || this.isClosed) return;
    const fail = ({ id, method }: Request, text: string): void =>
      options.toClient(failureLine(id, method, text));
    if (greeting && ++greeting.tries < maxTries) this.backend(session);
    else if (greeting) {
      this.session = this.greeting = undefined;
      fail(greeting, `The gateway did not start. ${cause}`);
    }
    for (const request of unanswered) {
      if (request.isSent && calls.has(request.method)) fail(request, mayHaveRun);
      else if (++request.tries >= maxTries) fail(request, `The gateway did not start. ${cause}`);
      else this.backend(session).request({ ...request, isSent: false });
    }
  }
}
