import { foldText, type CallValues } from './call-values';
import { globOf } from './condition';
import { PatternIndex } from './pattern-index';
import type { RulePattern } from './rule';

/** Of the hundreds of rules that a tool can have on its arguments, finds the few that a call could match. */
export class Shortlist<Item extends { rule: RulePattern }> {
  /** The positions of the ask and deny rules on plain text, by their argument. */
  private readonly onText = new Map<string, PatternIndex<number>>();
  private readonly others: number[] = [];

  constructor(private readonly items: readonly Item[]) {
    for (const [position, { rule }] of items.entries()) {
      const { condition, list } = rule;
      if (!condition || list === 'allow' || globOf(condition, list) !== undefined) {
        this.others.push(position);
        continue;
      }
      const index = this.onText.get(condition.argument) ?? new PatternIndex<number>();
      index.add(position, [foldText(condition.pattern)]);
      this.onText.set(condition.argument, index);
    }
  }

  /** In their order. */
  for(call: CallValues): readonly Item[] {
    let positions = this.others;
    for (const [argument, index] of this.onText) {
      const { isMissing, isLeftOut, areAllText, foldedTexts } = call.at(argument);
      // Such rules also match where a value is in doubt.
      positions = positions.concat(
        isMissing || isLeftOut || !areAllText ? index.items : index.candidates(foldedTexts),
      );
    }
    if (positions.length === this.items.length) return this.items;
    return positions
      .toSorted((a, b) => a - b)
      .map((position) => this.items[position])
      .filter((item) => item !== undefined);
  }
}
