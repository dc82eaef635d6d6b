import type { CallToolRequestParams, CallToolResult } from '@modelcontextprotocol/server';
import { CallError, type CallOrigin } from '../calls/call';
import { hasApp } from '../catalog/apps';
import type { CatalogTool } from '../catalog/tool';
import type { Settings } from '../config/settings';
import type { Fitted } from '../llm/budget';
import { obstacleLines } from '../llm/findings';
import { repairImage } from '../llm/images';
import { gatewayToolNames as names } from '../llm/tool-names';
import { errorResult, type ModelTools } from '../llm/tools';
import { oneLine } from '../text';
import { listingOf, type Listing } from './listing';
import type { Needs } from './needs';
import type { OpenApps } from './open-apps';
import type { Directory } from './tool-table';
import type { Uris } from './uris';

export interface ToolParts {
  patchbay: Needs;
  tools: ModelTools;
  directory: Directory;
  uris: Uris;
  apps: OpenApps;
  toolSearch: Settings['toolSearch'];
  drawsApps(): boolean;
  /** The list differs now. */
  onListChange(): void;
}

/** The tools of one client of the gateway. */
export class GatewayTools {
  private hasCut = false;

  constructor(private readonly parts: ToolParts) {}

  get listing(): Listing {
    const { patchbay, directory, uris, apps, toolSearch } = this.parts;
    const outward = uris.outward();
    return listingOf(patchbay, directory.assignNames(), {
      toolSearch,
      hasCut: this.hasCut,
      appTools: this.parts.drawsApps() ? apps.tools : undefined,
      uriOf: ({ serverId }, uri) => outward(patchbay.servers.get(serverId), uri),
    });
  }

  /** The gateway's own three answer even while they are not listed, since a model may hold an older list. */
  async call({ name, arguments: args }: CallToolRequestParams, origin: CallOrigin): Promise<CallToolResult> {
    const { patchbay, tools, directory, apps } = this.parts;
    if (name === names.search) return (await tools.search(args, origin)).result;
    if (name === names.read) return tools.readResource(args, origin);
    if (name === names.call)
      return tools.call(args?.name, args?.arguments, origin, (fitted, _whole, tool) =>
        this.finish(fitted, tool),
      );

    const settling = patchbay.config.settle();
    if (settling) await settling;
    await directory.nameAhead();
    const fullName =
      directory.resolve(name) ?? (await directory.catchUp().then(() => directory.resolve(name)));
    if (fullName !== undefined) {
      // An App draws from the whole result, and the model gets its content too.
      const isDrawn = (tool: CatalogTool): boolean => this.parts.drawsApps() && hasApp(tool);
      return tools.call(fullName, args, origin, (fitted, whole, tool) =>
        this.finish(
          isDrawn(tool)
            ? { result: { ...whole, content: whole.content.map(repairImage) }, isCut: false }
            : fitted,
          tool,
        ),
      );
    }
    const ofApp = this.parts.drawsApps() ? apps.resolve(name) : undefined;
    if (ofApp) return this.callForApp(ofApp.tool, args, { ...origin, caller: 'app', doubt: ofApp.doubt });
    return errorResult(
      [`There is no tool "${oneLine(name, 200)}" now.`, ...obstacleLines(patchbay)].join('\n'),
    );
  }

  /** No model reads this result, so it is not cut. */
  private async callForApp(tool: CatalogTool, args: unknown, origin: CallOrigin): Promise<CallToolResult> {
    try {
      const result = await this.parts.patchbay.toolbox.call({
        ...origin,
        name: tool.fullName,
        arguments: args,
      });
      return this.finish({ result, isCut: false }, tool);
    } catch (error) {
      if (error instanceof CallError && error.kind !== 'cancelled') return errorResult(error.message);
      throw error;
    }
  }

  private finish({ result, isCut }: Fitted, tool: CatalogTool): CallToolResult {
    const { patchbay, uris } = this.parts;
    if (isCut && !this.hasCut) {
      this.hasCut = true;
      this.parts.onListChange();
    }
    const server = result.content.some(({ type }) => type !== 'text') && patchbay.servers.find(tool.serverId);
    return server
      ? { ...result, content: result.content.map((block) => uris.relink(server, block)) }
      : result;
  }
}
