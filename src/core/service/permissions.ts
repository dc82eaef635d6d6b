import type { CallOrigin } from '../calls/call';
import type { CatalogTool } from '../catalog/tool';
import type { JsonObject } from '../json';
import type { Policy } from '../permissions/policy';
import type { ServerSnapshot } from '../servers/snapshot';
import { count } from '../text';
import { begin } from './begin-action';
import type { Core } from './core';

type Verdicts =
  | 'rules'
  | 'decide'
  | 'decideServer'
  | 'deniesServer'
  | 'hasRestrictions'
  | 'isHidden'
  | 'rulesOn'
  | 'hasChanged';

/** What the rules say of a server and a tool, both as the service gave them. Asking runs nothing. */
export interface PermissionService extends Pick<Policy, Verdicts> {
  /** The tool as the user last accepted it, masked. Undefined for a new one, or one whose record was lost. */
  acceptedVersionOf(server: ServerSnapshot, tool: CatalogTool): JsonObject | undefined;
  /** Unlike `hasChanged`, it is also true where a setting or watch mode lets the change pass. */
  differsFromAccepted(server: ServerSnapshot, tool: CatalogTool): boolean;
  /** Accepts these very versions. Where the server has replaced one since, its successor counts as changed. */
  acceptTools(id: string, tools: readonly CatalogTool[], origin: CallOrigin): Promise<void>;
}

export function permissionService({
  policy,
  known,
  servers,
}: Pick<Core, 'policy' | 'known' | 'servers'>): PermissionService {
  return {
    get rules() {
      return policy.rules;
    },
    get hasRestrictions() {
      return policy.hasRestrictions;
    },
    decide: policy.decide.bind(policy),
    decideServer: policy.decideServer.bind(policy),
    deniesServer: policy.deniesServer.bind(policy),
    isHidden: policy.isHidden.bind(policy),
    rulesOn: policy.rulesOn.bind(policy),
    hasChanged: policy.hasChanged.bind(policy),
    acceptedVersionOf: (server, tool) => known.accepted(server, tool),
    differsFromAccepted: (server, tool) => known.hasChanged(server, tool),
    async acceptTools(id, tools, origin) {
      const server = servers.get(id);
      begin(`accept ${count(tools.length, 'changed tool')} of ${server.id}`, origin);
      await known.accept(server, tools);
    },
  };
}
