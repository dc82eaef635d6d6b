import { isDestructive, type CatalogTool } from '../catalog/tool';
import type { ConfigStore } from '../config/store';
import type { Machine } from '../config/workspace';
import { Emitter } from '../events';
import type { JsonObject } from '../json';
import type { ServerSnapshot } from '../servers/snapshot';
import { isTurnOver, nextTurn } from '../turns';
import type { Decision } from './decision';
import type { KnownTools } from './known-tools';
import type { Rule } from './rule';
import { RuleBook } from './rule-book';
import { ruleListsOf, unreadableRules } from './rules';

/** `gesture` is a click or key in our own interface; `typed` is a call on the command line. */
export type UserAction = 'gesture' | 'typed';

const manyRulesAndTools = 2000;

/** Decides whether a call runs, asks or is refused. It never asks by itself, and never runs anything. */
export class Policy {
  revision = 0;
  private readonly changed = new Emitter();
  readonly onDidChange = this.changed.event;
  /** Set while `readAhead` is at work. A question asked meanwhile gets the right answer, but in one go. */
  readingAhead: Promise<void> | undefined;
  private lastBook: RuleBook | undefined;
  /** The names of the tools that are allowed until the window closes, by server key. */
  private readonly windowGrants = new Map<string, Set<string>>();

  constructor(
    private readonly config: Pick<ConfigStore, 'current'>,
    private readonly known: KnownTools,
    private readonly machine: Machine,
    private readonly stateFolders: () => readonly string[],
  ) {}

  get rules(): Rule[] {
    return this.book.rules;
  }

  /** After a change of the configuration, matches thousands of rules or tools in turns. */
  readAhead(serversOf: () => readonly ServerSnapshot[]): void {
    const { book } = this;
    const sizes = [
      ...ruleListsOf(book.config).map(({ texts }) => texts),
      ...serversOf().map(({ tools }) => tools),
    ];
    if (sizes.reduce((sum, { length }) => sum + length, 0) < manyRulesAndTools) return;
    const read = async (): Promise<void> => {
      await nextTurn();
      const steps = book.readAhead(serversOf());
      while (this.lastBook === book && !steps.next().done) while (isTurnOver()) await nextTurn();
      await nextTurn();
    };
    const reading = (this.readingAhead = read().finally(() => {
      if (this.readingAhead === reading) this.readingAhead = undefined;
    }));
  }

  /** Tells those who show or cache verdicts that some may differ now. */
  announce(): void {
    this.revision++;
    this.changed.fire();
  }

  /** Without `args`, rules on arguments are left out. That is the verdict that the tree shows. */
  decide(server: ServerSnapshot, tool: CatalogTool, args?: JsonObject, userAction?: UserAction): Decision {
    const matched = this.book.match(server, tool, args);
    if (matched && matched.verdict !== 'allow') return this.inMode(matched);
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
    return matched ?? this.inMode(this.withoutRule(server, tool, userAction));
  }

  /** For a server's resources, prompts and instructions, which only a rule on the whole server restricts. */
  decideServer(server: ServerSnapshot, args?: JsonObject): Decision {
    const matched = this.book.matchServer(server, args);
    if (matched && matched.verdict !== 'allow') return this.inMode(matched);
    const open = matched ?? {
      verdict: 'allow',
      cause: 'no-rule',
      reason: 'No rule restricts the whole server.',
    };
    return this.inMode(unreadableRules(this.config.current) ?? open);
  }

  /** Turns an allow into a question, for a request that may come from another server's App. */
  inDoubt(
    decision: Decision,
    doubt: string | undefined,
    server: ServerSnapshot,
    tool?: CatalogTool,
  ): Decision {
    if (doubt === undefined || decision.verdict !== 'allow') return decision;
    if (tool && this.windowGrants.get(server.key)?.has(tool.name)) return decision;
    return this.inMode({ verdict: 'ask', cause: 'unknown-app', reason: doubt });
  }

  deniesServer(server: ServerSnapshot): boolean {
    return this.decideServer(server).rule?.list === 'deny';
  }

  /** Whether there is any deny rule, ask rule or list of exposed tools. */
  get hasRestrictions(): boolean {
    return this.book.exposures.length > 0 || this.rules.some(({ list }) => list !== 'allow');
  }

  /** Whether no call of it could ever run, so that models are not told of it. */
  isHidden(server: ServerSnapshot, tool: CatalogTool): boolean {
    const { hiddenBy, unconditional } = this.book.of(server).on(tool);
    return hiddenBy !== undefined || unconditional?.list === 'deny';
  }

  /** Every rule that names the tool, whether or not it decides. */
  rulesOn(server: ServerSnapshot, tool: CatalogTool): Rule[] {
    return this.book
      .of(server)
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

  private get book(): RuleBook {
    const config = this.config.current;
    if (this.lastBook?.config !== config)
      this.lastBook = new RuleBook(config, this.machine, this.stateFolders);
    return this.lastBook;
  }
}
