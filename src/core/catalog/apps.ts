// What a tool's `_meta` says of MCP Apps.
import { stringsOf, valueAt } from '../json';
import type { CatalogTool } from './tool';

export const appsExtension = 'io.modelcontextprotocol/ui';
export const appMimeType = 'text/html;profile=mcp-app';
/** Early Apps have only this key. */
export const flatAppKey = 'ui/resourceUri';

type Tool = Pick<CatalogTool, 'definition'>;

/** The resource that draws the tool's result. */
export function appUriOf({ definition: { _meta } }: Tool): string | undefined {
  const uri = valueAt(_meta, ['ui', 'resourceUri']) ?? _meta?.[flatAppKey];
  return typeof uri === 'string' && uri.startsWith('ui://') ? uri : undefined;
}

export function hasApp(tool: Tool): boolean {
  return appUriOf(tool) !== undefined;
}

/** A tool that does not say is for both. */
export function isVisibleTo(caller: 'model' | 'app', { definition: { _meta } }: Tool): boolean {
  const visibility = valueAt(_meta, ['ui', 'visibility']);
  return stringsOf(visibility ?? caller).includes(caller);
}
