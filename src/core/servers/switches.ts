import type { SharedFormat } from '../storage/shared-map';
import type { Slot } from '../storage/slot';

/** Off, then perhaps off, then as the entry is written, then on although the entry says `disabled`. */
function strictnessOf(slot: Slot<boolean>): number {
  if (slot.kind === 'item') return slot.value ? 0 : 3;
  return slot.kind === 'lost' ? 2 : 1;
}

/** The user's choice of enabled or disabled, by server key. */
export const switchesFormat: SharedFormat<boolean> = {
  name: 'switches',
  isItem: (value) => typeof value === 'boolean',
  holdsRestrictions: true,
  stricter: (a, b) => (strictnessOf(b) > strictnessOf(a) ? b : a),
};
