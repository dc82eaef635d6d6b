import type { CallToolResult } from '@modelcontextprotocol/client';
import { fullName } from '../catalog/names';
import type { CatalogTool } from '../catalog/tool';
import type { Toolbox } from '../catalog/toolbox';
import type { ConfigStore } from '../config/store';
import type { Session } from '../connection/session';
import { abortable } from '../events';
import type { JsonObject } from '../json';
import type { Decision } from '../policy/decision';
import type { Hand, Policy } from '../policy/policy';
import { schemaFaults, withoutSkipped } from '../schema/check';
import type { Mask } from '../secrets/mask';
import type { ServerManager } from '../servers/manager';
import type { Server } from '../servers/server';
import { shorten } from '../text';
import { snapshot } from './arguments';
import { CallError, type Caller, type CallPrompt, type CallRequest } from './call';
import { refusal, type Consent } from './consent';
import type { History } from './history';
import { toCallError, useServer } from './use-server';

export interface GateParts {
  config: ConfigStore;
  servers: ServerManager;
  toolbox: Toolbox;
  policy: Policy;
  consent: Consent;
  history: History;
  mask: Mask;
}

/** How far a call has come, for the history to tell. */
interface Passage {
  server?: Server;
  tool?: CatalogTool;
  args?: JsonObject;
  decision?: Decision;
  /** The question that the user has answered, and the tool as it was then. */
  agreed?: { tool: CatalogTool; reason: string };
  clearedAt?: number;
  sentAt?: number;
}

const hands: Partial<Record<Caller, Hand>> = { user: 'gesture', cli: 'typed' };

/** The one path of every tool call: resolve the name, decide, check the arguments, ask, send, record. */
export class Gate {
  constructor(private readonly parts: GateParts) {}

  /** Rejects with a `CallError`. */
  async call(request: CallRequest): Promise<CallToolResult> {
    const passage: Passage = {};
    const record = (outcome: CallToolResult | CallError): void => {
      const { server, tool, args, decision, sentAt } = passage;
      const milliseconds = sentAt === undefined ? 0 : performance.now() - sentAt;
      const name = tool?.fullName ?? request.name;
      this.parts.history.record({
        caller: request.caller,
        server: server?.id,
        tool: tool?.name,
        name,
        args,
        decision,
        milliseconds,
        outcome,
      });
    };
    try {
      const result = await this.pass(request, passage);
      record(result);
      return result;
    } catch (error) {
      const failure = toCallError(error, passage.server, request.signal, this.parts.mask);
      record(failure);
      throw failure;
    }
  }

  /** What a call would be asked, with nothing asked or sent. Throws as the call would before its prompt. */
  async preview(request: CallRequest): Promise<CallPrompt> {
    await this.parts.config.settle();
    const given = snapshot(request.arguments);
    const { server, tool } = await this.resolve(request);
    const args = withoutSkipped(tool.inputSchema, given);
    return {
      server,
      tool,
      arguments: args,
      caller: request.caller,
      decision: this.judge(server, tool, args, request),
    };
  }

  private async pass(request: CallRequest, passage: Passage): Promise<CallToolResult> {
    const { signal } = request;
    signal?.throwIfAborted();
    const given = (passage.args = snapshot(request.arguments));
    const settling = this.parts.config.settle();
    if (settling) await settling;
    const { server, tool } = this.parts.servers.findTool(request.name) ?? (await this.resolve(request));
    const args = withoutSkipped(tool.inputSchema, given);
    Object.assign(passage, { server, tool, args });
    await this.clear(server, tool, args, request, passage);

    const send = async (session: Session): Promise<CallToolResult> => {
      // Starting a server lists its tools anew, and rules can change while a prompt is open.
      while (passage.clearedAt !== this.revision) {
        const current = server.tools.find(({ name }) => name === tool.name);
        if (!current) throw new CallError('unknown', `${server.id} no longer has the tool "${tool.name}".`);
        await this.clear(server, current, args, request, passage);
      }
      passage.sentAt = performance.now();
      request.onSend?.();
      return session.sendToolCall(tool.name, args, request);
    };
    return useServer(server, send, signal);
  }

  /** Goes up with every change that could alter a decision. */
  private get revision(): number {
    return this.parts.servers.revision + this.parts.policy.revision;
  }

  private async resolve({ name, signal }: CallRequest): Promise<{ server: Server; tool: CatalogTool }> {
    const { servers, toolbox, policy } = this.parts;
    await servers.settled();
    const owner = servers.all.find(({ prefix }) => name.startsWith(fullName(prefix, '')));
    if (owner && !servers.findTool(name)) {
      const decision = policy.decideServer(owner);
      if (decision.rule?.list === 'deny') throw refusal(name, decision);
      // Its catalogue is missing, or may be out of date.
      await useServer(owner, () => Promise.resolve(), signal).catch((error: unknown) => {
        throw toCallError(error, owner, signal, this.parts.mask);
      });
    } else if (!owner) await abortable(toolbox.complete(), signal);

    const matches = toolbox.named(name).map((tool) => tool.fullName);
    const found =
      servers.findTool(name) ?? (matches.length === 1 ? servers.findTool(matches[0] ?? '') : undefined);
    if (found) return found;
    if (matches.length > 1)
      throw new CallError(
        'unknown',
        `Several tools are named "${name}". Give the full name: ${matches.join(', ')}.`,
      );
    const near = await toolbox.suggest(name);
    const step = near.length > 0 ? `Did you mean ${near.join(', ')}?` : 'Search the tools to find its name.';
    throw new CallError('unknown', `There is no tool "${shorten(name, 200)}". ${step}`);
  }

  /** The decision on a call that could run, and an error for any other. */
  private judge(
    server: Server,
    tool: CatalogTool,
    args: JsonObject,
    { caller }: CallRequest,
    passage: Passage = {},
  ): Decision {
    if (server.hold) throw new CallError('refused', `${server.id}: ${server.hold.reason}`);
    const decision = (passage.decision = this.parts.policy.decide(server, tool, args, hands[caller]));
    if (decision.verdict === 'deny') throw refusal(tool.fullName, decision);
    if (tool.definition.execution?.taskSupport === 'required') {
      throw new CallError(
        'refused',
        `${tool.fullName} can only run as an MCP task, and tasks are not supported.`,
      );
    }
    const faults = schemaFaults(tool.inputSchema, args);
    if (faults.length > 0)
      throw new CallError(
        'arguments',
        `The arguments do not fit ${tool.fullName}:\n- ${faults.join('\n- ')}`,
      );
    return decision;
  }

  /** Resolves when the call may be sent as things stand at `passage.clearedAt`. */
  private async clear(
    server: Server,
    tool: CatalogTool,
    args: JsonObject,
    request: CallRequest,
    passage: Passage,
  ): Promise<void> {
    passage.clearedAt = this.revision;
    const decide = (): Decision => this.judge(server, tool, args, request, passage);
    const decision = decide();
    if (decision.verdict === 'allow') return;
    const { agreed } = passage;
    if (agreed?.tool === tool && agreed.reason === decision.reason) return;

    const prompt = { server, tool, arguments: args, caller: request.caller };
    const answered = request.isAgreed?.({ ...prompt, decision })
      ? decision
      : await this.parts.consent.obtain(tool.fullName, prompt, decide, request.signal);
    passage.agreed = { tool, reason: answered.reason };
  }
}
