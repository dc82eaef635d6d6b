import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/server';
import type { Settings } from '../config/settings';
import type { Disposable } from '../events';
import { isObject, parseJson } from '../json';
import { gatewayToolNames } from '../llm/tool-names';
import { ModelTools } from '../llm/tools';
import { coalesce } from '../scheduling';
import type { Patchbay } from '../service/patchbay';
import { nextTurn } from '../turns';
import type { Peer, PeerEvents } from './channel/peer';
import type { FormCheck } from './client-questions';
import type { Needs } from './needs';
import { Outbox } from './outbox';
import { GatewaySession } from './session';
import { Directory } from './tool-table';
import { withoutServers } from './without-servers';

/** What a client may choose for itself. It changes nothing for any other. */
export interface SessionOptions {
  toolSearch?: Settings['toolSearch'];
  /** The names of servers that it does not want. */
  without?: readonly string[];
  /** The Apps that it loaded from an earlier gateway. */
  openApps?: readonly string[];
}

/** The SDK checks the rest of a message's shape. */
function isMessage(value: unknown): value is JSONRPCMessage {
  return isObject(value);
}

/** The one MCP server that stands for all. This file loads the SDK, so import it on demand. */
export class Gateway {
  private readonly directory: Directory;
  private readonly tools: ModelTools;
  private readonly sessions = new Set<GatewaySession>();
  private readonly announceSoon = coalesce(50, () => {
    for (const session of this.sessions) void session.announceInTurns();
  });
  private readonly subscription: Disposable;

  constructor(
    private readonly patchbay: Needs & Pick<Patchbay, 'mask' | 'onChange'>,
    tools: ModelTools,
    private readonly showsForm: FormCheck = () => true,
  ) {
    this.directory = new Directory(patchbay);
    this.tools = tools.named(gatewayToolNames);
    this.subscription = patchbay.onChange(['config', 'server', 'permissions'], this.announceSoon);
  }

  /** Whether a client that calls itself so is connected, and so hears of changes. */
  hasClient(name: string): boolean {
    return [...this.sessions].some(({ clientName }) => clientName === name);
  }

  /** Begins a client's session. Closing it cancels the calls that it has running. */
  async open(
    { toolSearch, without = [], openApps = [] }: SessionOptions,
    client: Pick<PeerEvents, 'onLine'>,
  ): Promise<Peer> {
    const { showsForm } = this;
    const patchbay = without.length > 0 ? withoutServers(this.patchbay, without) : this.patchbay;
    const [tools, directory] =
      without.length > 0
        ? [new ModelTools(patchbay, gatewayToolNames), new Directory(patchbay)]
        : [this.tools, this.directory];
    // Instructions are given once a session, and they come from the catalogues.
    await directory.catchUp();
    // The first session sets up the SDK, which takes a turn of its own.
    await nextTurn();
    const session = new GatewaySession({ patchbay, tools, directory, showsForm, toolSearch, openApps });
    const outbox = new Outbox(client);
    const transport: Transport = {
      start: () => Promise.resolve(),
      send: (message) => outbox.send(message),
      close: () => Promise.resolve(this.sessions.delete(session) ? transport.onclose?.() : undefined),
    };
    await session.connect(transport);
    this.sessions.add(session);
    return {
      send(line) {
        const message = parseJson(line);
        if (isMessage(message)) transport.onmessage?.(message);
      },
      close: () => transport.close(),
    };
  }

  dispose(): void {
    this.subscription.dispose();
    this.announceSoon.dispose();
  }
}
