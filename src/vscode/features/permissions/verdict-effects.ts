import type { Verdict } from '../../../core';

/** What a verdict means for a call, as the end of a sentence. */
export const effects: Record<Verdict, string> = {
  allow: 'runs without a question',
  ask: 'asks first',
  deny: 'is refused',
};
