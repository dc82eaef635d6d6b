/** What a stored map knows about one key. */
export type Slot<V> =
  | { kind: 'item'; value: V }
  /** Nothing was ever stored. */
  | { kind: 'empty' }
  /** The user took the item back, which an older copy of it must not undo. */
  | { kind: 'removed' }
  /** An item may have been stored, and cannot be read. */
  | { kind: 'lost'; reason: string };

/** It runs again on whatever another process has written meanwhile. To change nothing, it returns its argument. */
export type SlotChange<V> = (slot: Slot<V>) => Slot<V>;

export function slotOf<V>(value: V | undefined): Slot<V> {
  return value === undefined ? { kind: 'removed' } : { kind: 'item', value };
}

export function valueIn<V>(slot: Slot<V>): V | undefined {
  return slot.kind === 'item' ? slot.value : undefined;
}

export function lossIn<V>(slot: Slot<V>): string | undefined {
  return slot.kind === 'lost' ? slot.reason : undefined;
}

export function isSameSlot<V>(a: Slot<V>, b: Slot<V>): boolean {
  return a.kind === b.kind && JSON.stringify(valueIn(a)) === JSON.stringify(valueIn(b));
}
