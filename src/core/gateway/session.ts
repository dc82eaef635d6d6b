import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { NodeStreamableHTTPServerTransport } from '@modelcontextprotocol/node';
import {
  McpServer,
  type CallToolRequest,
  type CallToolResult,
  type Progress,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { gatewayName } from '../config/entries/names';
import { errorKindOf } from '../errors';
import { briefingOf } from '../llm/briefing';
import { errorResult, type ModelTools } from '../llm/tools';
import { log, logged } from '../log';
import type { Patchbay } from '../service/patchbay';
import { oneLine } from '../text';
import type { Directory } from './tool-table';
import { elicitationPlace } from './elicitation';

type Needs = Pick<Patchbay, 'config' | 'host' | 'permissions' | 'resources' | 'servers' | 'toolbox'>;

export interface SessionContext {
  patchbay: Needs;
  tools: ModelTools;
  directory: Directory;
  /** Whether questions may be asked in the client's own chat, if the client supports elicitation. */
  mayElicit: boolean;
  onOpen(id: string): void;
  onClose(id: string): void;
}

const maxRequestBodySize = 4 * 1024 * 1024;

/** One client's connection to the gateway. */
export class GatewaySession {
  private readonly transport: NodeStreamableHTTPServerTransport;
  private readonly server: McpServer['server'];
  /** The versions of the list that the client last fetched, and that it was last told to fetch. */
  private fetched: string | undefined;
  private announced: string | undefined;
  private streams: number | undefined;

  constructor(private readonly context: SessionContext) {
    const { patchbay, directory } = context;
    this.transport = new NodeStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => context.onOpen(id),
      maxRequestBodySize,
    });
    // VS Code takes the prefix of its tool names from the label, the title or the name, depending on its version.
    const info = { name: gatewayName, title: gatewayName, version: patchbay.host.version };
    this.server = new McpServer(info, { instructions: briefingOf(patchbay) }).server;
    this.server.registerCapabilities({ tools: { listChanged: true } });
    this.server.setRequestHandler('tools/list', async () => {
      await directory.catchUp();
      const { tools, version } = directory.listing;
      this.fetched = this.announced = version;
      return { tools };
    });
    this.server.setRequestHandler('tools/call', (request, call) => this.call(request, call));
    this.server.onclose = () => context.onClose(this.transport.sessionId ?? '');
  }

  /** A client can leave without ending its session. The only sign is that its event stream has closed. */
  get hasClient(): boolean {
    return this.streams !== 0;
  }

  /** Serves the first request, and closes again unless that was an `initialize`. */
  async open(request: IncomingMessage, response: ServerResponse): Promise<void> {
    await this.server.connect(this.transport);
    await this.transport.handleRequest(request, response);
    if (this.transport.sessionId === undefined) await this.close();
  }

  serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.method === 'GET') {
      this.streams = (this.streams ?? 0) + 1;
      response.once('close', () => (this.streams = (this.streams ?? 1) - 1));
      // What was announced while no stream was open never arrived.
      this.announced = this.fetched;
    }
    return this.transport.handleRequest(request, response);
  }

  announce(version: string): void {
    if (this.announced === undefined || this.announced === version) return;
    this.announced = version;
    this.server
      .sendToolListChanged()
      .catch(logged("The gateway's client was not told that the tools changed", 'debug'));
  }

  close(): Promise<void> {
    return this.server.close();
  }

  private async call({ params }: CallToolRequest, { mcpReq }: ServerContext): Promise<CallToolResult> {
    const { patchbay, directory, tools, mayElicit } = this.context;
    const { id, signal, notify } = mcpReq;
    // A cancelled request gets no reply, so nothing else would end its stream.
    signal.addEventListener('abort', () => this.transport.closeSSEStream(id), { once: true });
    await patchbay.config.settle();
    const name = directory.resolve(params.name);
    if (name === undefined) {
      return errorResult(
        `There is no tool "${oneLine(params.name, 200)}" now. Find the present ones with patchbay_searchTools.`,
      );
    }
    const progressToken = mcpReq._meta?.progressToken;
    let hasLoggedFailure = false;
    // Once a call, since the server decides how many updates there are.
    const logFailure = (error: unknown): void => {
      if (!hasLoggedFailure) log.debug("Progress did not reach the gateway's client", errorKindOf(error));
      hasLoggedFailure = true;
    };
    const onProgress =
      progressToken === undefined
        ? undefined
        : ({ progress, total, message }: Progress): void => {
            const update = { progressToken, progress, total, message };
            notify({ method: 'notifications/progress', params: update }).catch(logFailure);
          };
    const canElicit = mayElicit && this.server.getClientCapabilities()?.elicitation?.form !== undefined;
    const ended = new AbortController();
    const place = canElicit ? elicitationPlace(mcpReq, ended.signal) : undefined;
    return tools
      .call(name, params.arguments, { caller: 'gateway', signal, onProgress, place })
      .finally(() => ended.abort());
  }
}
