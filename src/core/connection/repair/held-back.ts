// The SDK checks a result in one go, which for a long list would freeze the editor. The items have been checked by
// then, in turns, so they pass the SDK in a wrapper that it does not look into.

import { hasStrings, isArray, type JsonObject } from '../../json';

const heldKey = 'patchbay/heldBack';
const maxItemsForSdk = 200;

/** An instance, so that no server can send one. */
class HeldBack {
  constructor(
    readonly key: string,
    readonly items: unknown[],
    /** The items that the SDK sees as well, and may leave out. */
    readonly shown: unknown[],
    readonly nextCursor?: string,
  ) {}
}

/** A result with these items under `key`. */
export function holdBack(result: JsonObject, key: string, items: unknown[]): JsonObject {
  const fields =
    items.length <= maxItemsForSdk
      ? { [key]: items }
      : { [key]: [], [heldKey]: new HeldBack(key, items, []) };
  // The items come first, as people expect to read them.
  return { ...fields, ...result, ...fields };
}

/** A page of a list. Its cursor is held back too, so that the SDK does not fetch pages by itself. */
export function holdBackPage(
  key: string,
  items: unknown[],
  shown: unknown[],
  nextCursor?: string,
): JsonObject {
  return { [key]: shown, [heldKey]: new HeldBack(key, items, shown, nextCursor) };
}

function nameOf(item: unknown): string | undefined {
  return hasStrings(item, 'name') ? item.name : undefined;
}

/** A result that has passed the SDK, whole again. */
export function rejoin<Result extends object>(result: Result): Result {
  const held = heldKey in result && result[heldKey];
  if (!(held instanceof HeldBack)) return result;
  const { key, items, shown, nextCursor } = held;
  const passed: unknown = Reflect.get(result, key);
  const leftOut = new Set(shown.map(nameOf));
  for (const item of isArray(passed) ? passed : []) leftOut.delete(nameOf(item));
  const kept = leftOut.size === 0 ? items : items.filter((item) => !leftOut.has(nameOf(item)));
  const whole = { ...result, [key]: kept, ...(nextCursor !== undefined && { nextCursor }) };
  Reflect.deleteProperty(whole, heldKey);
  return whole;
}
