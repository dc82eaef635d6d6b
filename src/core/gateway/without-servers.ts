import { CallError } from '../calls/call';
import type { CatalogTool } from '../catalog/tool';
import type { ServerSnapshot } from '../servers/snapshot';
import type { Patchbay } from '../service/patchbay';

/** The service as one client sees it, whose user has switched these servers off. */
export function withoutServers<Service extends Pick<Patchbay, 'servers' | 'toolbox'>>(
  patchbay: Service,
  names: readonly string[],
): Service {
  const { servers, toolbox } = patchbay;
  const isOn = ({ name }: ServerSnapshot): boolean => !names.includes(name);
  const isOffered = ({ server }: CatalogTool): boolean => !names.includes(server);
  return {
    ...patchbay,
    servers: {
      ...servers,
      get all() {
        return servers.all.filter(isOn);
      },
      find: (id: string) => [servers.find(id)].find((server) => server && isOn(server)),
    },
    toolbox: {
      ...toolbox,
      get offered() {
        return toolbox.offered.filter(isOffered);
      },
      named: (...query) => toolbox.named(...query).filter(isOffered),
      search: async (...query) => (await toolbox.search(...query)).filter(isOffered),
      async call(request) {
        const { name } = request;
        // A short name shows its server only once all are listed.
        if (!toolbox.find(name)) await toolbox.listAll(request);
        const isOff =
          servers.all.some((server) => !isOn(server) && name.startsWith(`mcp__${server.prefix}__`)) ||
          !toolbox.named(name, request.caller).every(isOffered);
        if (isOff) throw new CallError('refused', "That server is switched off in the agent's own settings.");
        return toolbox.call(request);
      },
    } satisfies Patchbay['toolbox'],
  };
}
