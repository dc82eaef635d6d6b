// The editor reads `"patchbay.sandbox.db.sandboxEnabled": true` as if it were nested, so we must too.
import { isArray, isObject, type JsonObject } from '../../json';

/** A server's name may hold dots, so it ends where one of the sandbox's own keys starts. */
const innerKeys = /\.(?:sandboxEnabled|(?:sandbox\.)?(?:filesystem|network)(?:\.\w+)?|sandbox)$/;
const deepestList = 4;

/** Lists add up and `true` wins, so no spelling takes back what another restricts. */
function merged(a: unknown, b: unknown, depth = 0): unknown {
  if (a === undefined || b === undefined) return a === undefined ? b : a;
  if (isArray(a) && isArray(b)) return [...a, ...b];
  if (!isObject(a) || !isObject(b) || depth > deepestList) return a === false ? b : a;
  const [first, second] = [new Map(Object.entries(a)), new Map(Object.entries(b))];
  const keys = new Set([...first.keys(), ...second.keys()]);
  return Object.fromEntries(
    [...keys].map((key) => [key, merged(first.get(key), second.get(key), depth + 1)]),
  );
}

/** One map by server, from whole maps and from `dotted`, whose keys are what follows `patchbay.sandbox.`. */
export function joinSandboxSpellings(maps: readonly unknown[], dotted: JsonObject = {}): JsonObject {
  const nested = Object.entries(dotted).map(([key, value]) => {
    const tail = innerKeys.exec(key)?.[0] ?? '';
    const inner = tail
      .split('.')
      .slice(1)
      .reduceRight((below, name) => ({ [name]: below }), value);
    return [key.slice(0, key.length - tail.length), inner] as const;
  });
  const byServer = new Map<string, unknown>();
  for (const [server, value] of [...maps.filter(isObject).flatMap((map) => Object.entries(map)), ...nested])
    byServer.set(server, merged(byServer.get(server), value));
  return Object.fromEntries(byServer);
}
