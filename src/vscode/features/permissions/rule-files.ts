import { appendToList, removeFromList } from '../../../core/config/entries/edits';
import { nodeAt, valueOf } from '../../../core/config/jsonc/nodes';
import { inSteps, type Span } from '../../../core/config/jsonc/text';
import { readTree, SyntaxFault } from '../../../core/config/jsonc/tree';
import { createWorkspaceRules, workspaceRulesPath } from '../../../core/config/sources/workspace-rules';
import type { Decision } from '../../../core/permissions/decision';
import type { Verdict } from '../../../core/permissions/rule';
import { verdicts } from '../../../core/permissions/rules';
import type { ServerSnapshot } from '../../../core/servers/snapshot';
import type { Patchbay } from '../../../core/service/core';
import type { Files } from '../../ui/files/files';
import { rulePlaces, type RulePlace } from './rule-places';

/** Writes rules, and finds them again. */
export class RuleFiles {
  constructor(
    readonly bay: Patchbay,
    private readonly files: Files,
  ) {}

  /** Narrowest first. */
  placesFor(server: ServerSnapshot): RulePlace[] {
    return rulePlaces(server, this.bay, this.files.userSettings);
  }

  /** Adds allow rules, and leaves every restriction as it is. */
  async allow(place: RulePlace, rules: readonly string[]): Promise<void> {
    await this.prepare(place, 'allow');
    const steps = rules.map((rule) => (text: string) => appendToList(text, place.pointerOf('allow'), rule));
    await this.files.change(place.path, (text) => inSteps(text, steps));
  }

  /** Also takes the same rule out of that file's other lists. Resolves with what the user should know, if anything. */
  async add(place: RulePlace, list: Verdict, rule: string): Promise<string | undefined> {
    const warning = await this.prepare(place, list);
    const steps = verdicts.map(
      (other) => (text: string) =>
        (other === list ? appendToList : removeFromList)(text, place.pointerOf(other), rule),
    );
    await this.files.change(place.path, (text) => inSteps(text, steps));
    return warning;
  }

  /** Opens the user's private rules for this workspace. */
  async open(): Promise<void> {
    const path = workspaceRulesPath(this.bay.host);
    if (path === undefined) return;
    await createWorkspaceRules(path);
    await this.files.show(path);
  }

  /** Opens the file behind a decision, at its rule. */
  async reveal({ origin, rule }: Decision): Promise<void> {
    if (!origin) return;
    await this.files.show(origin.path, (text): Span | undefined => {
      const tree = readTree(text, origin.pointer);
      if (tree instanceof SyntaxFault) return tree.span;
      const list = nodeAt(tree.root, origin.pointer);
      return (
        (list?.type === 'array' && list.members.find((member) => valueOf(member) === rule?.text)) || list
      );
    });
  }

  private async prepare(place: RulePlace, list: Verdict): Promise<string | undefined> {
    await this.files.requireSaved(place.path);
    return place.prepare?.(list);
  }
}
