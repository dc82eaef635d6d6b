import type { JsonObject } from '../../json';
import { parseConfig, type ParsedEntry } from '../entries/parse';
import { maxBytesOf } from '../limits';
import { parseMirror, type Mirror } from '../mirror/file';
import { holdsNoValue, parseSettingsFile } from './claude-files';
import { parseClaudeState } from './claude-state';
import { editorSettingsReader } from './editor-settings';
import type { Source } from './source';
import { TrackedFile } from './tracked-file';
import { parseWorkspaceRules } from './workspace-rules';

export type NamedEntry = Pick<ParsedEntry, 'name' | 'entry' | 'fault'>;

/** What is kept of a source's file: the entries of a `.mcp.json`, a mirror, or the data of any other. */
export interface FileContent {
  entries?: NamedEntry[];
  mirror?: Mirror;
  data?: JsonObject;
}

/** The sources' files, by `keyOf`. */
export type SourceFiles = Map<string, TrackedFile<FileContent>>;

/** `patchbay.configFiles` can name any file, so one path can be read in two formats. */
export function keyOf({ format, path }: Source): string {
  return `${format}:${path}`;
}

function readEntries(content: Buffer, source: Source): FileContent | undefined {
  const text = content.toString('utf8');
  if (holdsNoValue(text)) return undefined;
  const { broken, fault, entries } = parseConfig(text, source);
  if (broken) throw new Error(fault);
  return { entries: entries.map(({ name, entry, fault }) => ({ name, entry, fault })) };
}

/** The entries of a map of servers that is parsed already. */
export function entriesIn(servers: unknown, { format }: Source): NamedEntry[] {
  if (servers === undefined) return [];
  return parseConfig(JSON.stringify({ servers }), { format, pointer: ['servers'] }).entries;
}

export function trackSource(source: Source): TrackedFile<FileContent> {
  const { format, path, pointer } = source;
  if (format === 'mcp-json') return new TrackedFile(path, (content) => readEntries(content, source));
  if (format === 'rule-mirror') return new TrackedFile(path, (content) => ({ mirror: parseMirror(content) }));
  const readData = {
    'claude-state': parseClaudeState,
    'claude-settings': parseSettingsFile,
    'editor-settings': editorSettingsReader(pointer.slice(0, -1)),
    'editor-rules': editorSettingsReader(pointer),
    'workspace-rules': parseWorkspaceRules,
  }[format];
  return new TrackedFile(
    path,
    (content) => {
      const data = readData(content);
      return data && { data };
    },
    maxBytesOf(format),
  );
}
