import { basename, dirname } from 'node:path';
import { placesOf } from '../config/definition';
import { parseConfig, type ConfigDocument } from '../config/parse';
import { wrapperKey } from '../config/server-map';
import type { Source } from '../config/source';
import { givesServers, isSamePath } from '../config/sources';
import type { Config } from '../config/store';
import type { Patchbay } from '../patchbay';
import { lint } from './lint';
import type { Machine } from './machine';
import { ruleProblems } from './permissions';
import type { Problem } from './problem';
import { runTimeProblems } from './run-time';

/** One map of servers in a file. */
export interface ConfigPart {
  source: Source;
  /** Whether Patchbay takes servers from it. */
  loaded: boolean;
  document: ConfigDocument;
}

/** The parts of a file, read from `text`, which may be ahead of the disk. A file that is no config has none. */
export function partsOf(path: string, text: string, config: Config): ConfigPart[] {
  // A project's `.mcp.json` that `patchbay.configFiles` names too is still one part.
  const sources = distinct(
    config.sources.filter((source) => isSamePath(source.path, path)),
    ({ pointer, folder }) => [pointer, folder],
  );
  if (sources.length === 0 && basename(path) === '.mcp.json') {
    const source = straySource(path);
    return [{ source, loaded: false, document: parseConfig(text, source) }];
  }
  return sources.map((source) => ({
    source,
    loaded: givesServers(source, config.settings),
    document: parseConfig(text, source),
  }));
}

/** Every problem of a file in the order of its text: those of its entries, its running servers and its rules. */
export function lintFile(
  path: string,
  text: string,
  bay: Patchbay,
  machine: Machine,
): { problem: Problem; source: Source }[] {
  const config = bay.config.current;
  const { home, env } = bay.host;
  const disabledCodes = config.settings.disabledDiagnostics;
  const found = partsOf(path, text, config).flatMap((part, index) => {
    const { source, loaded, document } = part;
    const written = lint(document, {
      source,
      places: placesOf(source, config.workspace.folders, home),
      env,
      machine,
      isStored: (name, variable) => bay.values.find({ source, name }, variable) !== undefined,
      loaded,
      disabledCodes,
    });
    return [
      ...written,
      ...runTimeProblems(source, document, written, bay.servers.all),
      ...(index === 0 ? ruleProblems(path, text, config, bay.servers.all) : []),
    ].map((problem) => ({ problem, source }));
  });
  return distinct(found, ({ problem }) => [problem.code, problem.span, problem.message])
    .filter(({ problem }) => !disabledCodes.includes(problem.code))
    .sort((a, b) => a.problem.span.offset - b.problem.span.offset);
}

/** A `.mcp.json` that no source names is checked as if its own project were open. */
function straySource(path: string): Source {
  const folder = basename(dirname(path)) === '.claude' ? dirname(dirname(path)) : dirname(path);
  return { format: 'mcp-json', scope: 'project', path, pointer: [wrapperKey], folder, shared: true };
}

function distinct<T>(items: readonly T[], keyOf: (item: T) => unknown): T[] {
  const seen = new Set<string>();
  return items.filter((item) => {
    const key = JSON.stringify(keyOf(item));
    return !seen.has(key) && seen.add(key);
  });
}
