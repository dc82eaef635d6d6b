import type { JsonObject } from '../json';

/** A request's `_meta`, less the keys that are about one connection and would be wrong on the next. */
export function passedMeta(meta: JsonObject | undefined): JsonObject | undefined {
  const kept = Object.entries(meta ?? {}).filter(
    ([key]) => key !== 'progressToken' && !key.startsWith('io.modelcontextprotocol/'),
  );
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}
