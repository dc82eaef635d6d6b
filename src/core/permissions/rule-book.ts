import type { CatalogTool } from '../catalog/tool';
import type { Config } from '../config/assemble';
import type { Machine } from '../config/workspace';
import type { JsonObject } from '../json';
import { Stepwise, type Steps } from '../steps';
import { decidedBy, type Decision } from './decision';
import { serverPlaces } from './paths/server-folders';
import type { Rule } from './rule';
import { collectExposures, collectRules, type Exposure } from './rules';
import { ServerRules, type RuledServer } from './server-rules';
import { refuseStatePaths } from './state-folder';

/** What the rules of one configuration say of a call, before any mode or approval. The gate and the hook share it. */
export class RuleBook {
  readonly exposures: Exposure[];
  private readonly collected: Stepwise<Rule[]>;
  private readonly byServer = new Map<string, ServerRules>();

  constructor(
    readonly config: Config,
    private readonly machine: Machine,
    private readonly stateFolders: () => readonly string[],
  ) {
    this.collected = new Stepwise(collectRules(config));
    this.exposures = collectExposures(config);
  }

  get rules(): Rule[] {
    return this.collected.value;
  }

  /** Works out what is otherwise worked out at the first question about each tool. */
  *readAhead(servers: readonly (RuledServer & { tools: readonly CatalogTool[] })[]): Steps {
    yield* this.collected.workAhead();
    for (const server of servers) yield* this.of(server).readAhead(server.tools);
  }

  /** Undefined when nothing matches. Without `args`, rules on arguments are left out. */
  match(server: RuledServer, tool: CatalogTool, args?: JsonObject): Decision | undefined {
    const rules = this.of(server);
    const withPaths =
      args && rules.mayHoldPath(tool, args) ? rules.valuesOf(args, tool.inputSchema) : undefined;
    const rule = rules.deciding(tool, args, withPaths);
    if (rule?.list === 'deny') return decidedBy(rule);
    const refusal =
      rules.on(tool).hiddenBy ?? (withPaths && refuseStatePaths(withPaths, this.stateFolders()));
    return refusal ?? (rule && decidedBy(rule));
  }

  /** For a server's resources, prompts and instructions, which only a rule on the whole server restricts. */
  matchServer(server: RuledServer, args?: JsonObject): Decision | undefined {
    const rules = this.of(server);
    const rule = rules.onWholeServer;
    if (rule?.list === 'deny') return decidedBy(rule);
    const refusal = args && refuseStatePaths(rules.valuesOf(args, {}), this.stateFolders());
    return refusal ?? (rule && decidedBy(rule));
  }

  of(server: RuledServer): ServerRules {
    let found = this.byServer.get(server.key);
    if (found?.prefix !== server.prefix || found.definition !== server.definition) {
      const { rules, exposures, machine } = this;
      const { workspace } = this.config;
      found = new ServerRules(server, { rules, exposures, folders: workspace.folders }, () =>
        serverPlaces(server, this.config, machine),
      );
      this.byServer.set(server.key, found);
    }
    return found;
  }
}
