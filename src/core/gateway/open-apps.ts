// A client sends an App's requests as its own, with the tool's original name and no sign of which App made them.
// So the gateway goes by the Apps that the client has loaded.
import { appUriOf, hasApp, isVisibleTo } from '../catalog/apps';
import type { CatalogTool } from '../catalog/tool';
import type { ServerSnapshot } from '../servers/snapshot';
import type { Needs } from './needs';

const doubt = 'An App of another server is open, and the client does not say whether that is asking.';

export function isAppOf({ tools }: ServerSnapshot, uri: string): boolean {
  return tools.some((tool) => appUriOf(tool) === uri);
}

/** The Apps of one client. */
export class OpenApps {
  /** The keys of their servers, the latest last. */
  private readonly opened = new Set<string>();

  constructor(private readonly patchbay: Needs) {}

  /** The tools that some App may call. */
  get tools(): CatalogTool[] {
    const { offered } = this.patchbay.toolbox;
    const withApps = new Set(offered.filter(hasApp).map(({ serverId }) => serverId));
    return offered.filter((tool) => withApps.has(tool.serverId) && isVisibleTo('app', tool));
  }

  open({ key }: ServerSnapshot): void {
    this.opened.delete(key);
    this.opened.add(key);
  }

  /** The server of the only App that is open. */
  get onlyServer(): ServerSnapshot | undefined {
    const [key, another] = this.opened;
    return key === undefined || another !== undefined ? undefined : this.patchbay.servers.find(key);
  }

  /** Why a request to this server may come from another's App. */
  doubtAbout({ key }: ServerSnapshot): string | undefined {
    return [...this.opened].some((other) => other !== key) ? doubt : undefined;
  }

  /** The tool that an App means by this name: that of the latest App whose server has it. */
  resolve(name: string): { tool: CatalogTool; doubt: string | undefined } | undefined {
    const { servers } = this.patchbay;
    const withApps = servers.all.filter(({ tools }) => tools.some(hasApp));
    // The client may have kept an App from an earlier session.
    const keys = this.opened.size > 0 ? [...this.opened].reverse() : withApps.map(({ key }) => key);
    const [tool] = keys.flatMap((key) => servers.find(key)?.tools.find((each) => each.name === name) ?? []);
    return tool && { tool, doubt: keys.length > 1 ? doubt : undefined };
  }
}
