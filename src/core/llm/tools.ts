import type { CallToolResult } from '@modelcontextprotocol/client';
import { CallError, type CallOrigin } from '../calls/call';
import { refusal } from '../calls/consent';
import { selectedNames } from '../calls/toolbox';
import type { CatalogTool } from '../catalog/tool';
import { gatewayName } from '../config/entries/names';
import { messageOf } from '../errors';
import { abortable } from '../events';
import { isObject, parseJson, type JsonObject } from '../json';
import type { Server } from '../servers/server';
import type { Patchbay } from '../service/core';
import { oneLine } from '../text';
import { restScheme, ResultBudget, type Guard } from './budget';
import { findingsOf, overviewOf, schemaText } from './findings';
import { textBlock } from './parts';
import { knownServers, labelOf } from './roster';

const defaultLimit = 5;
const maxLimit = 20;
const maxQueryLength = 10_000;

const unguarded: Guard = () => undefined;

/**
 * Runs the three tools. They reject only when cancelled: any other
 * trouble is a result with `isError`, which says what to do next.
 */
export class ModelTools {
  private readonly budget: ResultBudget;

  constructor(private readonly bay: Patchbay) {
    this.budget = new ResultBudget(bay);
  }

  /** `tools` are those whose schemas the result gives. */
  async search(
    input: unknown,
    signal?: AbortSignal,
  ): Promise<{ result: CallToolResult; tools: CatalogTool[] }> {
    try {
      signal?.throwIfAborted();
      const { text, tools } = await abortable(this.find(readSearch(input)), signal);
      const guard = (): void => {
        const offered = new Set(this.bay.toolbox.offered);
        if (tools.some((tool) => !offered.has(tool)))
          throw new CallError('unknown', 'The tools have changed since that search. Search again.');
      };
      return { result: this.budget.fit({ content: [textBlock(text)] }, guard), tools };
    } catch (error) {
      return { result: this.failure(error, signal), tools: [] };
    }
  }

  async call(name: unknown, args: unknown, options: CallOrigin): Promise<CallToolResult> {
    if (typeof name !== 'string' || name === '')
      return errorResult('"name" must be a tool\'s full name, as patchbay_searchTools gives it.');
    try {
      const result = await this.bay.gate.call({ ...options, name, arguments: args });
      const source = this.sourceOf(name);
      return this.budget.fit(result, () => this.guardCall(source, args));
    } catch (error) {
      const source = error instanceof CallError && error.kind === 'arguments' && this.sourceOf(name);
      const step = source ? `\nCall it again with arguments that fit: ${schemaText(source.tool)}` : '';
      return this.failure(error, options.signal, step);
    }
  }

  async readResource(input: unknown, options: CallOrigin): Promise<CallToolResult> {
    try {
      options.signal?.throwIfAborted();
      const { server: name, uri = null } = objectOf(input);
      if (uri !== null && typeof uri !== 'string')
        return errorResult('"uri" must be a string. Leave it out to list the resources.');
      await this.bay.config.settle();
      if (name === gatewayName && uri?.startsWith(restScheme)) return this.budget.readOn(uri);

      const server = this.serverNamed(name);
      const content = uri ? await this.read(server, uri, options) : await this.list(server, options);
      return this.budget.fit({ content }, () => this.guardRead(server));
    } catch (error) {
      return this.failure(error, options.signal);
    }
  }

  private async find({ query, limit }: Search): Promise<{ text: string; tools: CatalogTool[] }> {
    const { toolbox } = this.bay;
    if (query === '') {
      await toolbox.complete();
      return { text: overviewOf(this.bay), tools: [] };
    }
    const tools = await toolbox.search(query, limit);
    const misses = selectedNames(query)?.filter((name) => toolbox.named(name).length === 0) ?? [];
    return { text: await findingsOf(this.bay, tools, misses), tools };
  }

  private async read(server: Server, uri: string, options: CallOrigin): Promise<CallToolResult['content']> {
    const { contents } = await this.bay.reader.readResource(server, uri, options).catch((error: unknown) => {
      if (!(error instanceof CallError) || error.kind !== 'connection' || server.failure) throw error;
      throw new CallError('unknown', `${error.message}\nLeave out "uri" to list its resources.`);
    });
    if (contents.length === 0)
      throw new CallError(
        'unknown',
        `${server.id} has nothing at that URI. Leave out "uri" to list its resources.`,
      );
    return contents.map((resource) => ({ type: 'resource', resource }));
  }

  private async list(server: Server, options: CallOrigin): Promise<CallToolResult['content']> {
    const { resources, templates } = await this.bay.reader.list(server, options);
    const lines = [...resources, ...templates].map((item) =>
      JSON.stringify(item, ['uri', 'uriTemplate', 'name', 'mimeType', 'description']),
    );
    if (templates.length > 0)
      lines.push('To read a template, fill in its {variables} and give that as "uri".');
    return [textBlock(this.bay.mask.apply(lines.join('\n')) || `${server.id} lists no resources.`)];
  }

  private serverNamed(name: unknown): Server {
    const server = typeof name === 'string' ? this.bay.servers.find(name) : undefined;
    if (server) return server;
    const fault =
      typeof name === 'string' ? `There is no server "${oneLine(name, 200)}".` : '"server" must be a name.';
    const known = knownServers(this.bay).map(labelOf);
    throw new CallError('unknown', `${fault} The servers are: ${known.join(', ') || 'none'}.`);
  }

  private sourceOf(name: string): Source | undefined {
    const { servers, toolbox } = this.bay;
    const found = servers.findTool(name);
    if (found) return found;
    const [tool, another] = toolbox.named(name);
    return tool && !another ? servers.findTool(tool.fullName) : undefined;
  }

  private guardCall(source: Source | undefined, args: unknown): void {
    if (!source) throw new CallError('refused', 'The tool that gave this result is no longer on offer.');
    const { server, tool } = source;
    this.guardServer(server);
    const decision = this.bay.policy.decide(server, tool, objectOf(args));
    if (decision.verdict === 'deny') throw refusal(tool.fullName, decision);
  }

  private guardRead(server: Server): void {
    this.guardServer(server);
    const decision = this.bay.policy.decideServer(server);
    if (decision.verdict === 'deny') throw refusal(`Reading from ${server.id}`, decision);
  }

  private guardServer(server: Server): void {
    const reason = this.bay.servers.has(server) ? server.block?.reason : 'It has been removed.';
    if (reason !== undefined) throw new CallError('refused', `${server.id}: ${reason}`);
  }

  private failure(error: unknown, signal: AbortSignal | undefined, step = ''): CallToolResult {
    if (signal?.aborted) throw new CallError('cancelled', 'The call was cancelled.');
    return this.budget.fit(errorResult(messageOf(error) + step), unguarded);
  }
}

interface Source {
  server: Server;
  tool: CatalogTool;
}

interface Search {
  query: string;
  limit: number;
}

export function errorResult(text: string): CallToolResult {
  return { isError: true, content: [textBlock(text)] };
}

/** Models sometimes send an object as a string of JSON. */
function objectOf(input: unknown): JsonObject {
  const value = typeof input === 'string' ? parseJson(input) : input;
  return isObject(value) ? value : {};
}

function readSearch(input: unknown): Search {
  const given = objectOf(input);
  const query = given.query ?? '';
  const limit = Number(given.limit ?? defaultLimit);
  if (typeof query !== 'string') {
    throw new CallError(
      'arguments',
      '"query" must be a string: keywords, "select:name", or "" to list everything.',
    );
  }
  if (!(limit >= 1)) throw new CallError('arguments', `"limit" must be a number from 1 to ${maxLimit}.`);
  return { query: query.slice(0, maxQueryLength).trim(), limit: Math.min(Math.floor(limit), maxLimit) };
}
