import type { CallToolResult } from '@modelcontextprotocol/client';
import type { CallOrigin } from '../calls/call';
import { isVisibleTo } from '../catalog/apps';
import type { CatalogTool } from '../catalog/tool';
import { namedTools } from '../gateway/listing';
import { isObject } from '../json';
import { offerOf } from '../llm/offer';
import { modelSchemaOf } from '../llm/schema';
import { toolNames } from '../llm/tool-names';
import type { ModelTools } from '../llm/tools';
import type { Patchbay } from '../service/patchbay';
import { runSteps } from '../turns';
import type { ToolCall, ToolDefinition } from './messages';

type Needs = Pick<Patchbay, 'config' | 'host' | 'permissions' | 'resources' | 'servers' | 'toolbox'>;

const maxNameLength = 64;
/** More than a request takes, since a tool with a long schema may not fit where a later one does. */
const maxCandidates = 200;

/**
 * The tools of one chat turn: the three `patchbay_*` tools, those that searches have found, and those offered
 * directly.
 */
export class ChatTools {
  /**
   * The full name behind each name that the model was given. It is fixed for the turn, even if the servers change.
   */
  private readonly fullNames = new Map<string, string>();

  /** @param found Full names, the latest first. */
  constructor(
    private readonly patchbay: Needs,
    private readonly tools: ModelTools,
    readonly essential: readonly ToolDefinition[],
    public found: string[],
  ) {}

  /** In order of priority. A tool that does not fit into the request can still be searched for and run. */
  async definitions(): Promise<ToolDefinition[]> {
    const named = await runSteps(namedTools(this.patchbay));
    const offered = new Map(this.patchbay.toolbox.offered.map((tool) => [tool.fullName, tool]));
    const wanted = new Set([
      ...this.found.flatMap((name) => offered.get(name) ?? []).filter((tool) => isVisibleTo('model', tool)),
      ...offerOf(this.patchbay).direct,
    ]);
    const shortNames = new Map([...named].map(([name, tool]) => [tool, name]));
    const define = (tool: CatalogTool): ToolDefinition[] => {
      const name = tool.fullName.length <= maxNameLength ? tool.fullName : shortNames.get(tool);
      if (name === undefined || (this.fullNames.get(name) ?? tool.fullName) !== tool.fullName) return [];
      this.fullNames.set(name, tool.fullName);
      return [
        {
          name,
          description: tool.description ?? tool.title ?? tool.name,
          inputSchema: modelSchemaOf(tool.inputSchema),
        },
      ];
    };
    return [...this.essential, ...[...wanted].slice(0, maxCandidates).flatMap(define)];
  }

  /** Rewrites a direct call of a server's tool as a call of `patchbay_callTool`. */
  resolve({ name, input }: ToolCall): { name: string; input: object } {
    if (this.essential.some((tool) => tool.name === name)) return { name, input };
    return { name: toolNames.call, input: { name: this.fullNames.get(name) ?? name, arguments: input } };
  }

  async run(call: ToolCall, request: Omit<CallOrigin, 'caller'>): Promise<CallToolResult> {
    const { name, input } = this.resolve(call);
    const options = { ...request, caller: 'chat' as const };
    if (name === toolNames.read) return this.tools.readResource(input, options);
    if (name === toolNames.call) {
      const given = isObject(input) ? input : {};
      return this.tools.call(given.name, given.arguments, options);
    }
    const { result, tools } = await this.tools.search(input, options);
    this.found = [...new Set([...tools.map(({ fullName }) => fullName), ...this.found])];
    return result;
  }
}
