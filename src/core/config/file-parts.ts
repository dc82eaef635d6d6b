import { basename, dirname } from 'node:path';
import { distinct } from '../json';
import type { Config } from './assemble';
import { parseConfig, type ConfigDocument } from './entries/parse';
import { wrapperKey } from './entries/server-map';
import { isEditorRuleSource } from './sources/editor-rules';
import { isSamePath } from './sources/file-paths';
import type { Source } from './sources/source';
import { givesServers } from './sources/sources';

/** One map of servers in a file. */
export interface ConfigPart {
  source: Source;
  /** Whether Patchbay takes servers from it. */
  loaded: boolean;
  document: ConfigDocument;
}

/** The parts of a file, read from `text`, which may be ahead of the disk. A file that is no config has none. */
export function configPartsOf(path: string, text: string, config: Config): ConfigPart[] {
  // A project's `.mcp.json` that `patchbay.configFiles` names too is still one part.
  const sources = distinct(
    config.sources.filter((source) => isSamePath(source.path, path) && !isEditorRuleSource(source)),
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

/** A `.mcp.json` that no source names is checked as if its own project were open. */
function straySource(path: string): Source {
  const folder = basename(dirname(path)) === '.claude' ? dirname(dirname(path)) : dirname(path);
  return { format: 'mcp-json', scope: 'project', path, pointer: [wrapperKey], folder, shared: true };
}
