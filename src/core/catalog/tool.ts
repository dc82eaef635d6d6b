import type { Tool, ToolAnnotations } from '@modelcontextprotocol/client';
import type { Steps } from '../steps';
import { fullName, toolSuffixes } from './names';
import { definitionTokens } from './tokens';

/** A tool of one server. The object is replaced only when the tool changes, so it can key a cache. */
export interface CatalogTool {
  /** `server` and `name` are the original names, before normalising. */
  server: string;
  name: string;
  serverId: string;
  prefix: string;
  fullName: string;
  title?: string;
  description?: string;
  inputSchema: Tool['inputSchema'];
  annotations?: ToolAnnotations;
  definition: Tool;
}

/** A definition that is the same object as in `earlier` keeps its tool. */
export function* nameTools(
  server: { id: string; name: string; prefix: string },
  definitions: readonly Tool[],
  earlier: readonly CatalogTool[],
): Steps<CatalogTool[]> {
  const { id: serverId, prefix } = server;
  const suffixes = toolSuffixes(definitions.map(({ name }) => name));
  yield;
  const before = new Map(earlier.map((tool) => [tool.definition, tool]));
  const unique = new Map(definitions.map((definition) => [definition.name, definition]));
  const tools: CatalogTool[] = [];
  for (const definition of unique.values()) {
    const { name, description, inputSchema, annotations } = definition;
    const title = definition.title ?? annotations?.title;
    const full = fullName(prefix, suffixes.get(name) ?? name);
    const same = before.get(definition);
    tools.push(
      same?.fullName === full
        ? same
        : {
            server: server.name,
            name,
            serverId,
            prefix,
            fullName: full,
            title,
            description,
            inputSchema,
            annotations,
            definition,
          },
    );
    yield;
  }
  return tools;
}

export function isDestructive({ annotations }: Pick<CatalogTool, 'annotations'>): boolean {
  return annotations?.destructiveHint === true && annotations.readOnlyHint !== true;
}

/** What the server claims about the tool. None of it is checked, and none of it grants anything. */
export function annotationLabels(tool: Pick<CatalogTool, 'annotations'>): string[] {
  const { readOnlyHint, idempotentHint, openWorldHint } = tool.annotations ?? {};
  const labels = {
    'read-only': readOnlyHint,
    destructive: isDestructive(tool),
    idempotent: idempotentHint,
    'open-world': openWorldHint,
  };
  return Object.entries(labels).flatMap(([label, holds]) => (holds ? [label] : []));
}

const costs = new WeakMap<CatalogTool, number>();

/** An estimate of what the tools' definitions cost a model. */
export function tokensOf(tools: readonly CatalogTool[]): number {
  return tools.reduce((sum, tool) => {
    const cost = costs.get(tool) ?? definitionTokens(tool);
    costs.set(tool, cost);
    return sum + cost;
  }, 0);
}
