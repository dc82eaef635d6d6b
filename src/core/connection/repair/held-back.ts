// The SDK checks a result in one go, which for a long list would freeze the editor. The items have been checked by
// then, in turns, so most of them pass the SDK in a wrapper that it does not look into.

import { isArray, type JsonObject } from '../../json';

const heldKey = 'patchbay/heldBack';
const maxItemsForSdk = 200;

/** An instance, so that no server can send one. */
class HeldBack {
  constructor(readonly fields: JsonObject) {}
}

/** Holds back the end of the list under `key`, and the cursor, so that the SDK does not fetch pages by itself. */
export function holdBack(result: JsonObject, key: string, items: unknown[]): JsonObject {
  const { nextCursor, ...rest } = result;
  if (items.length <= maxItemsForSdk && nextCursor === undefined) return { ...rest, [key]: items };
  const fields = { [key]: items.slice(maxItemsForSdk), ...(nextCursor !== undefined && { nextCursor }) };
  return { ...rest, [key]: items.slice(0, maxItemsForSdk), [heldKey]: new HeldBack(fields) };
}

/** A result that has passed the SDK, whole again. */
export function rejoin<Result extends object>(result: Result): Result {
  const held = heldKey in result && result[heldKey];
  if (!(held instanceof HeldBack)) return result;
  const whole = { ...result };
  Reflect.deleteProperty(whole, heldKey);
  for (const [key, value] of Object.entries(held.fields)) {
    const start: unknown = Reflect.get(result, key);
    Object.assign(whole, { [key]: isArray(start) ? start.concat(value) : value });
  }
  return whole;
}
