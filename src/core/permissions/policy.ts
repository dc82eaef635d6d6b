import { isDestructive, type CatalogTool } from '../catalog/tool';
import type { Config } from '../config/assemble';
import type { Environment } from '../config/entries/variables';
import type { ConfigStore } from '../config/store';
import { Emitter } from '../events';
import type { JsonObject } from '../json';
import type { ServerSnapshot } from '../servers/snapshot';
import { decidedBy, type Decision } from './decision';
import type { KnownTools } from './known-tools';
import { withinListLimit } from './limits';
import { serverPlaces } from './paths/server-folders';
import type { Rule } from './rule';
import { collectExposures, collectRules, unreadableRules, type Exposure } from './rules';
import { ServerRules } from './server-rules';
import { refuseStatePaths } from './state-folder';

/** `gesture` is a click or key in our own interface; `typed` is a call on the command line. */
export type UserAction = 'gesture' | 'typed';

/** Decides whether a call runs, asks or is refused. It never asks by itself, and never runs anything. */
export class Policy {
  revision = 0;
  private readonly changed = new Emitter();
  readonly onDidChange = this.changed.event;
  private read:
    { config: Config; rules: Rule[]; exposures: Exposure[]; byServer: Map<string, ServerRules> } | undefined;
  /** The names of the tools that are allowed until the window closes, by server key. */
  private readonly windowGrants = new Map<string, Set<string>>();

  constructor(
    private readonly config: Pick<ConfigStore, 'current'>,
    private readonly known: KnownTools,
    private readonly context: { home: string; env: Environment },
    private readonly stateFolders: () => readonly string[],
  ) {}

  get rules(): Rule[] {
    return this.current().rules;
  }

  /** Tells those who show or cache verdicts that some may differ now. */
  announce(): void {
    this.revision++;
    this.changed.fire();
  }

  /** Without `args`, rules on arguments are left out. That is the verdict that the tree shows. */
  decide(server: ServerSnapshot, tool: CatalogTool, args?: JsonObject, userAction?: UserAction): Decision {
    const rules = this.rulesOf(server);
    const { hiddenBy } = rules.on(tool);
    const withPaths =
      args && rules.mayHoldPath(tool, args) ? rules.valuesOf(args, tool.inputSchema) : undefined;
    const rule = rules.deciding(tool, args, withPaths);
    if (rule?.list === 'deny') return decidedBy(rule);
    if (hiddenBy) {
      const reason = `It is not among the tools of "${hiddenBy.server}" in patchbay.exposedTools, in ${hiddenBy.origin.label}.`;
      return { verdict: 'deny', cause: 'not-exposed', reason, origin: hiddenBy.origin };
    }
    const refusal = withPaths && refuseStatePaths(withPaths, this.stateFolders());
    if (refusal) return refusal;
    if (rule?.list === 'ask') return this.inMode(decidedBy(rule));
    if (tool.definition._meta?.['anthropic/requiresUserInteraction'] === true) {
      return this.inMode({
        verdict: 'ask',
        cause: 'needs-interaction',
        reason: 'Its server wants the user asked each time.',
      });
    }
    const unreadable = unreadableRules(this.config.current);
    if (unreadable) return this.inMode(unreadable);
    if (this.hasChanged(server, tool)) {
      return this.inMode({
        verdict: 'ask',
        cause: 'changed',
        reason: this.known.describeChange(server, tool),
      });
    }
    return rule ? decidedBy(rule) : this.inMode(this.withoutRule(server, tool, userAction));
  }

  /** For a server's resources, prompts and instructions, which only a rule on the whole server restricts. */
  decideServer(server: ServerSnapshot, args?: JsonObject): Decision {
    const rules = this.rulesOf(server);
    const rule = rules.onWholeServer;
    const refusal = args && refuseStatePaths(rules.valuesOf(args, {}), this.stateFolders());
    if (refusal && rule?.list !== 'deny') return refusal;
    if (rule && rule.list !== 'allow') return this.inMode(decidedBy(rule));
    const open: Decision = rule
      ? decidedBy(rule)
      : { verdict: 'allow', cause: 'no-rule', reason: 'No rule restricts the whole server.' };
    return this.inMode(unreadableRules(this.config.current) ?? open);
  }

  deniesServer(server: ServerSnapshot): boolean {
    return this.decideServer(server).rule?.list === 'deny';
  }

  /** Whether a deny rule, an ask rule or a list of exposed tools covers any of it, listed or not. */
  restricts(server: ServerSnapshot): boolean {
    return this.rulesOf(server).restricts(server.tools);
  }

  /** Whether no call of it could ever run, so that models are not told of it. */
  isHidden(server: ServerSnapshot, tool: CatalogTool): boolean {
    const { hiddenBy, unconditional } = this.rulesOf(server).on(tool);
    return hiddenBy !== undefined || unconditional?.list === 'deny';
  }

  /** Every rule that names the tool, whether or not it decides. */
  rulesOn(server: ServerSnapshot, tool: CatalogTool): Rule[] {
    return this.rulesOf(server)
      .on(tool)
      .rules.map(({ rule }) => rule);
  }

  hasChanged(server: ServerSnapshot, tool: CatalogTool): boolean {
    const { confirmChangedTools, permissionMode } = this.config.current.settings;
    return (
      confirmChangedTools &&
      permissionMode !== 'bypassPermissions' &&
      this.known.hasChanged(server, tool) &&
      server.watchGlob === undefined
    );
  }

  allowForWindow(server: ServerSnapshot, tool: CatalogTool): void {
    // The answer came after the server or its tool had changed, so it was about something else.
    if (server.block || !server.tools.includes(tool)) return;
    this.windowGrants.set(
      server.key,
      (this.windowGrants.get(server.key) ?? new Set<string>()).add(tool.name),
    );
    this.announce();
  }

  endWindowGrants(server: ServerSnapshot): void {
    if (this.windowGrants.delete(server.key)) this.announce();
  }

  private withoutRule(
    server: ServerSnapshot,
    tool: CatalogTool,
    userAction: UserAction | undefined,
  ): Decision {
    if (this.config.current.settings.permissionMode === 'bypassPermissions') {
      return {
        verdict: 'allow',
        cause: 'bypass',
        reason: 'No rule matches, and the permission mode is bypassPermissions.',
      };
    }
    if (this.windowGrants.get(server.key)?.has(tool.name)) {
      return { verdict: 'allow', cause: 'window', reason: 'The user allowed it for this window.' };
    }
    if (userAction === 'gesture' && isDestructive(tool))
      return { verdict: 'ask', cause: 'destructive', reason: 'Its server marks it as destructive.' };
    if (userAction) return { verdict: 'allow', cause: 'by-hand', reason: 'The user ran it by hand.' };
    return { verdict: 'ask', cause: 'no-rule', reason: 'No rule allows it.' };
  }

  private inMode(decision: Decision): Decision {
    if (decision.verdict !== 'ask' || this.config.current.settings.permissionMode !== 'dontAsk')
      return decision;
    return {
      ...decision,
      verdict: 'deny',
      reason: `${decision.reason} In the permission mode dontAsk, what would ask is refused.`,
    };
  }

  private current(): NonNullable<Policy['read']> {
    const config = this.config.current;
    if (this.read?.config !== config) {
      this.read = {
        config,
        rules: withinListLimit(collectRules(config)),
        exposures: collectExposures(config),
        byServer: new Map(),
      };
    }
    return this.read;
  }

  private rulesOf(server: ServerSnapshot): ServerRules {
    const { config, rules, exposures, byServer } = this.current();
    let found = byServer.get(server.key);
    if (found?.prefix !== server.prefix || found.definition !== server.definition) {
      found = new ServerRules(server, rules, exposures, () =>
        serverPlaces(server, config.workspace, this.context),
      );
      byServer.set(server.key, found);
    }
    return found;
  }
}
