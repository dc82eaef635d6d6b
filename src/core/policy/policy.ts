import { fullName } from '../catalog/names';
import { isDestructive, type CatalogTool } from '../catalog/tool';
import { placesOf } from '../config/definition';
import type { Config, ConfigStore } from '../config/store';
import type { Environment } from '../config/variables';
import { Emitter } from '../events';
import { valueAt, type JsonObject } from '../json';
import type { Server } from '../servers/server';
import { compileCondition } from './condition';
import { decidedBy, type Decision } from './decision';
import type { KnownTools } from './known-tools';
import { exposes, isAbout, reaches } from './reach';
import { coversServer, coversTool, type Rule } from './rule';
import { collectExposures, collectRules, labelOf, type Exposure } from './rules';

/** `gesture` is a click or key in our own interface; `typed` is a call on the command line. */
export type Hand = 'gesture' | 'typed';

/** What the rules say about one tool. It is worked out once, so a call pays only for the rules on its own arguments. */
interface Standing {
  /** Deny first, then ask, then allow. */
  rules: { rule: Rule; holds?: (args: JsonObject) => boolean }[];
  hiddenBy: Exposure | undefined;
}

/** Decides whether a call runs, asks or is refused. It never asks by itself, and never runs anything. */
export class Policy {
  revision = 0;
  private readonly changed = new Emitter();
  readonly onDidChange = this.changed.event;
  private read:
    | { config: Config; rules: Rule[]; exposures: Exposure[]; standings: WeakMap<CatalogTool, Standing> }
    | undefined;
  /** The names of the tools that are allowed until the window closes. */
  private readonly windowGrants = new WeakMap<Server, Set<string>>();

  constructor(
    private readonly config: Pick<ConfigStore, 'current'>,
    private readonly known: KnownTools,
    private readonly context: { home: string; env?: Environment; isWatched(server: Server): boolean },
  ) {}

  get rules(): Rule[] {
    return this.current().rules;
  }

  /** Tells those who show or cache verdicts that some may differ now. */
  announce(): void {
    this.revision++;
    this.changed.fire();
  }

  /** Without arguments it gives the standing verdict, for which rules on arguments are left aside. */
  decide(server: Server, tool: CatalogTool, args?: JsonObject, hand?: Hand): Decision {
    const { rules, hiddenBy } = this.standing(server, tool);
    const rule = rules.find(({ holds }) => !holds || (args !== undefined && holds(args)))?.rule;
    if (rule?.list === 'deny') return decidedBy(rule);
    if (hiddenBy) {
      const reason = `It is not among the tools of "${hiddenBy.server}" in patchbay.exposedTools, in ${hiddenBy.origin.label}.`;
      return { verdict: 'deny', cause: 'not-exposed', reason, origin: hiddenBy.origin };
    }
    if (rule?.list === 'ask') return this.inMode(decidedBy(rule));
    if (tool.definition._meta?.['anthropic/requiresUserInteraction'] === true) {
      return this.inMode({
        verdict: 'ask',
        cause: 'needs-interaction',
        reason: 'Its server wants the user asked each time.',
      });
    }
    const unreadable = this.unreadableRules();
    if (unreadable) return this.inMode(unreadable);
    if (this.hasChanged(server, tool)) {
      return this.inMode({
        verdict: 'ask',
        cause: 'changed',
        reason: 'Its description or schema has changed since the user accepted it.',
      });
    }
    return rule ? decidedBy(rule) : this.inMode(this.withoutRule(server, tool, hand));
  }

  /** For a server's resources, prompts and instructions, which only a rule on the whole server restricts. */
  decideServer(server: Server): Decision {
    const rule = this.rules.find(
      (found) => !found.condition && reaches(found, server.definition?.source) && coversServer(found, server),
    );
    if (rule && rule.list !== 'allow') return this.inMode(decidedBy(rule));
    const open: Decision = rule
      ? decidedBy(rule)
      : { verdict: 'allow', cause: 'no-rule', reason: 'No rule restricts the whole server.' };
    return this.inMode(this.unreadableRules() ?? open);
  }

  deniesServer(server: Server): boolean {
    return this.decideServer(server).rule?.list === 'deny';
  }

  /** Whether a deny rule, an ask rule or a list of exposed tools covers any of it, listed or not. */
  restricts(server: Server): boolean {
    const { rules, exposures } = this.current();
    const ownPrefix = fullName(server.prefix, '');
    const covers = (rule: Rule): boolean =>
      rule.names.startsWith(ownPrefix) ||
      coversServer(rule, server) ||
      server.tools.some((tool) => coversTool(rule, server, tool));
    return (
      rules.some((rule) => rule.list !== 'allow' && covers(rule)) ||
      exposures.some((exposure) => isAbout(exposure, server))
    );
  }

  /** Whether no call of it could ever run, so that models are not told of it. */
  isHidden(server: Server, tool: CatalogTool): boolean {
    const { rules, hiddenBy } = this.standing(server, tool);
    return hiddenBy !== undefined || rules.some(({ rule, holds }) => rule.list === 'deny' && !holds);
  }

  /** Every rule that names the tool, whether or not it decides. */
  rulesOn(server: Server, tool: CatalogTool): Rule[] {
    return this.standing(server, tool).rules.map(({ rule }) => rule);
  }

  hasChanged(server: Server, tool: CatalogTool): boolean {
    const { confirmChangedTools, permissionMode } = this.config.current.settings;
    return (
      confirmChangedTools &&
      permissionMode !== 'bypassPermissions' &&
      this.known.hasChanged(server, tool) &&
      !this.context.isWatched(server)
    );
  }

  allowForWindow(server: Server, tool: CatalogTool): void {
    // The answer came after the server or its tool had changed, so it was about something else.
    if (server.hold || !server.tools.includes(tool)) return;
    this.windowGrants.set(server, (this.windowGrants.get(server) ?? new Set<string>()).add(tool.name));
    this.announce();
  }

  endWindowGrants(server: Server): void {
    if (this.windowGrants.delete(server)) this.announce();
  }

  private withoutRule(server: Server, tool: CatalogTool, hand: Hand | undefined): Decision {
    if (this.config.current.settings.permissionMode === 'bypassPermissions') {
      return {
        verdict: 'allow',
        cause: 'bypass',
        reason: 'No rule matches, and the permission mode is bypassPermissions.',
      };
    }
    if (this.windowGrants.get(server)?.has(tool.name)) {
      return { verdict: 'allow', cause: 'window', reason: 'The user allowed it for this window.' };
    }
    if (hand === 'gesture' && isDestructive(tool))
      return { verdict: 'ask', cause: 'destructive', reason: 'Its server marks it as destructive.' };
    if (hand) return { verdict: 'allow', cause: 'by-hand', reason: 'The user ran it by hand.' };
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

  /** A rules file that never parsed may hold a deny that we cannot see. */
  private unreadableRules(): Decision | undefined {
    const { faults, workspace } = this.config.current;
    const fault = faults.find(
      ({ source, hasLastGood }) => source.format === 'claude-settings' && !hasLastGood,
    );
    if (!fault) return undefined;
    const label = labelOf(fault.source, workspace.folders);
    const reason = `The rules in ${label} cannot be read, so every call asks until that is fixed. ${fault.reason}`;
    return {
      verdict: 'ask',
      cause: 'unreadable-rules',
      reason,
      origin: { ...fault.source, label, pointer: [] },
    };
  }

  private current(): NonNullable<Policy['read']> {
    const config = this.config.current;
    if (this.read?.config !== config) {
      this.read = {
        config,
        rules: collectRules(config),
        exposures: collectExposures(config),
        standings: new WeakMap(),
      };
    }
    return this.read;
  }

  private standing(server: Server, tool: CatalogTool): Standing {
    const { config, rules, exposures, standings } = this.current();
    const cached = standings.get(tool);
    if (cached) return cached;

    const source = server.definition?.source;
    const { home } = this.context;
    const { folders } = config.workspace;
    const serverFolder = source ? placesOf(source, folders, home).folder : (folders[0] ?? home);
    const matching = rules.filter((rule) => reaches(rule, source) && coversTool(rule, server, tool));
    const standing: Standing = {
      rules: matching.map((rule) => {
        const { condition, list, origin, names } = rule;
        if (!condition) return { rule };
        const test = compileCondition(condition, list, {
          ruleFolder: origin.folder ?? serverFolder,
          serverFolder,
          home,
        });
        // A rule on many tools is not in doubt about one that has no such argument at all.
        const [key = ''] = condition.argument.split('.');
        const expectsIt =
          (!names.includes('*') && !coversServer(rule, server)) ||
          valueAt(tool.inputSchema, ['properties', key]) !== undefined;
        return {
          rule,
          holds: (args) =>
            (expectsIt || Object.hasOwn(args, key) || Object.hasOwn(args, condition.argument)) && test(args),
        };
      }),
      hiddenBy: exposures.find((exposure) => isAbout(exposure, server) && !exposes(exposure, tool)),
    };
    standings.set(tool, standing);
    return standing;
  }
}
