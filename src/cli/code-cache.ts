// Most of a decision's time would go to compiling its code. Node.js has a cache for that only from version 22.
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Script } from 'node:vm';

/**
 * Loads a bundle whose name has its hash. V8's compiled form is kept beside it, so it can be changed only by
 * whoever can change the bundle. It is written at exit, when it also holds the functions that have run.
 */
export function requireCached(path: string): unknown {
  const cache = `${path}.v8-${process.versions.v8}`;
  const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
  const source = `(function (exports, require) {${readFileSync(path, 'utf8')}\n})`;
  const script = new Script(source, { filename: path, cachedData });
  if (!cachedData || script.cachedDataRejected) process.once('exit', () => save(cache, script));
  const exports = {};
  const run: unknown = script.runInThisContext();
  if (typeof run === 'function') Reflect.apply(run, undefined, [exports, createRequire(path)]);
  return exports;
}

function save(cache: string, script: Script): void {
  const draft = `${cache}.${process.pid}`;
  try {
    writeFileSync(draft, script.createCachedData());
    renameSync(draft, cache);
    // eslint-disable-next-line no-restricted-syntax -- In a folder that cannot be written, it is only slower.
  } catch {
    if (existsSync(draft)) rmSync(draft);
  }
}
