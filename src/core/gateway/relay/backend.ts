import { messageOf } from '../../errors';
import { valueAt, type JsonObject } from '../../json';
import { log, logged } from '../../log';
import type { Peer, PeerEvents } from '../channel/peer';
import { isId, lineOf, readFromGateway, type Id, type Message } from './messages';

/** Where a gateway runs: in a window, or in this process. */
export interface Destination {
  /** Differs between any two. */
  id: string;
  open(events: PeerEvents, openApps: string[]): Promise<Peer>;
}

/** What a gateway must be told to carry on a client's session. */
export interface SessionState {
  /** Those of the client's `initialize`. */
  params: JsonObject | undefined;
  subscriptions: Set<string>;
  /** The URIs of the Apps that it has loaded, the latest last. */
  openApps: Set<string>;
}

export interface Request {
  id: Id;
  method: string;
  line: string;
  onSuccess?: () => void;
  /** Whether a gateway may have read it. */
  isSent: boolean;
  /** How many gateways it was meant for. */
  tries: number;
}

export interface BackendEvents {
  toClient(line: string): void;
  /** With the gateway's reply to `initialize`. */
  onReady(reply: Message): void;
  /** It is gone, or never opened. */
  onLost(unanswered: Request[], cause: string): void;
}

/** The ids of the relay's own requests. */
const ownId = 'mcp-patchbay:';
let questionCount = 0;

/** One session with one gateway, on the client's behalf. */
export class Backend {
  private peer: Peer | undefined;
  private state: 'opening' | 'ready' | 'ended' = 'opening';
  private isRetired = false;
  private readonly requests = new Map<Id, Request>();
  /** The gateway's id for each question that it has open, by the id that the client was given. */
  private readonly questions = new Map<Id, Id>();
  private readonly opening: Promise<void>;
  private closing: Promise<void> | undefined;

  constructor(
    readonly destination: Destination,
    private readonly session: SessionState,
    private readonly events: BackendEvents,
  ) {
    const lose = (cause: unknown): void => this.lose(messageOf(cause));
    const peerEvents = { onLine: (line: string) => this.receive(line), onClose: () => lose('It closed.') };
    this.opening = destination.open(peerEvents, [...session.openApps]).then((peer) => {
      this.peer = peer;
      peer.send(lineOf({ id: `${ownId}initialize`, method: 'initialize', params: session.params }));
    }, lose);
  }

  request(request: Request): void {
    this.requests.set(request.id, request);
    if (this.state === 'ready') this.send(request);
  }

  /** Says whether the request was one of its own. */
  cancel(id: Id, line: string): boolean {
    const request = this.requests.get(id);
    if (request?.isSent) this.peer?.send(line);
    return this.finish(id);
  }

  /** Says whether the question was one of its own. */
  answer(reply: Message & { id: Id }): boolean {
    const id = this.questions.get(reply.id);
    if (id !== undefined) this.peer?.send(lineOf({ ...reply, id }));
    return this.questions.delete(reply.id);
  }

  /** It gets no more requests, and closes when those that it has are answered. */
  retire(): void {
    this.isRetired = true;
    if (this.state === 'opening' || this.requests.size === 0) this.lose('Another gateway has taken over.');
  }

  close(): Promise<void> {
    this.state = 'ended';
    return (this.closing ??= this.opening
      .then(() => this.peer?.close())
      .catch(logged('A gateway did not close cleanly')));
  }

  private send(request: Request): void {
    request.isSent = true;
    this.peer?.send(request.line);
  }

  private finish(id: Id): boolean {
    const wasOpen = this.requests.delete(id);
    if (wasOpen && this.isRetired) queueMicrotask(() => this.retire());
    return wasOpen;
  }

  private lose(cause: string): void {
    if (this.state === 'ended') return;
    log.info(`The session with ${this.destination.id} has ended. ${cause}`);
    void this.close();
    for (const requestId of this.questions.keys())
      this.events.toClient(lineOf({ method: 'notifications/cancelled', params: { requestId } }));
    this.events.onLost([...this.requests.values()], cause);
  }

  private receive(line: string): void {
    const message = this.state === 'ended' ? undefined : readFromGateway(line);
    if (!message) return;
    const { id, method } = message;
    if (id === `${ownId}initialize`) this.begin(message);
    else if (method === undefined) {
      if (id !== undefined && message.error === undefined) this.requests.get(id)?.onSuccess?.();
      if (id !== undefined && this.finish(id)) this.events.toClient(line);
    } else if (id !== undefined) {
      // Two gateways can have questions open at once, and each counts from the start.
      this.questions.set(++questionCount, id);
      this.events.toClient(lineOf({ ...message, id: questionCount }));
    } else if (method === 'notifications/cancelled') this.withdraw(valueAt(message, ['params', 'requestId']));
    else this.events.toClient(line);
  }

  private withdraw(own: unknown): void {
    const [requestId] = [...this.questions].find(([, id]) => id === own) ?? [];
    if (!isId(requestId)) return;
    this.questions.delete(requestId);
    this.events.toClient(lineOf({ method: 'notifications/cancelled', params: { requestId } }));
  }

  private begin(reply: Message): void {
    this.state = 'ready';
    this.peer?.send(lineOf({ method: 'notifications/initialized' }));
    for (const [index, uri] of [...this.session.subscriptions].entries())
      this.peer?.send(lineOf({ id: `${ownId}${index}`, method: 'resources/subscribe', params: { uri } }));
    this.events.onReady(reply);
    for (const request of this.requests.values()) this.send(request);
  }
}
