import {
  appendToList,
  createWorkspaceRules,
  inSteps,
  nodeAt,
  readTree,
  removeFromList,
  SyntaxFault,
  valueOf,
  verdicts,
  type Decision,
  type ServerSnapshot,
  type Span,
  type Verdict,
} from '../../../core';
import type { Services } from '../../services';
import { rulePlaces, type RulePlace } from './rule-places';

type Needs = Pick<Services, 'config' | 'files' | 'host'>;

/** Writes rules, and finds them again. */
export class RuleFiles {
  constructor(private readonly services: Needs) {}

  /** Narrowest first. */
  placesFor(server: ServerSnapshot | undefined): RulePlace[] {
    return rulePlaces(server?.definition, this.services, this.services.files.userSettings);
  }

  /** Adds allow rules, and leaves every restriction as it is. */
  async allow(place: RulePlace, rules: readonly string[]): Promise<void> {
    await this.prepare(place, 'allow');
    const steps = rules.map((rule) => (text: string) => appendToList(text, place.pointerOf('allow'), rule));
    await this.services.files.change(place.path, (text) => inSteps(text, steps));
  }

  /** Also takes the same rule out of that file's other lists. Resolves with what the user should know, if anything. */
  async add(place: RulePlace, list: Verdict, rule: string): Promise<string | undefined> {
    const warning = await this.prepare(place, list);
    const steps = verdicts.map(
      (other) => (text: string) =>
        (other === list ? appendToList : removeFromList)(text, place.pointerOf(other), rule),
    );
    await this.services.files.change(place.path, (text) => inSteps(text, steps));
    return warning;
  }

  /** Opens the user's private rules for this workspace. */
  async open(): Promise<void> {
    const path = this.services.config.current.workspaceRules?.source.path;
    if (path === undefined) return;
    await createWorkspaceRules(path);
    await this.services.files.show(path);
  }

  /** Opens the file behind a decision, at its rule. */
  async reveal({ origin, rule }: Decision): Promise<void> {
    if (!origin) return;
    await this.services.files.show(origin.path, (text): Span | undefined => {
      const tree = readTree(text, origin.pointer);
      if (tree instanceof SyntaxFault) return tree.span;
      const list = nodeAt(tree.root, origin.pointer);
      return (
        (list?.type === 'array' && list.members.find((member) => valueOf(member) === rule?.text)) || list
      );
    });
  }

  private async prepare(place: RulePlace, list: Verdict): Promise<string | undefined> {
    await this.services.files.requireSaved(place.path);
    return place.prepare?.(list);
  }
}
