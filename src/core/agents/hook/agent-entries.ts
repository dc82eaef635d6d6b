// The entries from which agents start their own copies. Patchbay's own list differs: it has the editor's
// settings, and lacks Copilot's files.
import { join } from 'node:path';
import type { Definition } from '../../config/entries/definition';
import { startsGateway } from '../../config/entries/gateway-entry';
import { gatewayName } from '../../config/entries/names';
import { maxStateBytes } from '../../config/limits';
import { projectKeysIn } from '../../config/sources/claude-state';
import { entriesIn, trackSource, type FileContent } from '../../config/sources/file-content';
import { projectOf } from '../../config/sources/project';
import type { Source } from '../../config/sources/source';
import { localScopeSources, sourceFor } from '../../config/sources/sources';
import { TrackedFile } from '../../config/sources/tracked-file';
import type { Machine } from '../../config/workspace';
import { valueAt } from '../../json';
import { copilotConfigPath } from '../locations';
import { claudeStateExcerpt } from './claude-state';
import type { DialectId } from './dialects';

export interface EntryFile {
  source: Source;
  readers: readonly DialectId[];
  definitions: Definition[];
  /** Why it cannot be read just now. */
  fault?: string;
}

type Place = Pick<EntryFile, 'source' | 'readers'>;

/** In the order of precedence. */
function placesFor(folders: readonly string[], machine: Machine): Place[] {
  const inFolder = (folder: string): Place[] => {
    const file = (readers: DialectId[], ...path: string[]): Place => ({
      source: { ...sourceFor('project', folder, machine), path: join(...path) },
      readers,
    });
    return [
      ...localScopeSources(folder, machine).map((source): Place => ({ source, readers: ['claude'] })),
      ...[folder, ...projectOf(folder, machine.home).parents].flatMap((owner) => [
        file(['claude', 'copilot', 'local'], owner, '.mcp.json'),
        file(['copilot'], owner, '.github', 'mcp.json'),
      ]),
      file(['local'], folder, '.vscode', 'mcp.json'),
    ];
  };
  const user = sourceFor('user', machine.home, machine);
  const copilotUser: Source = {
    ...user,
    format: 'mcp-json',
    path: copilotConfigPath(machine),
  };
  return [
    ...folders.flatMap(inFolder),
    { source: user, readers: ['claude'] },
    { source: copilotUser, readers: ['copilot', 'local'] },
  ];
}

export function readEntryFiles(folders: readonly string[], machine: Machine): EntryFile[] {
  const places = placesFor(folders, machine);
  const projects = projectKeysIn(places.map(({ source }) => source));
  const track = (source: Source): TrackedFile<FileContent> =>
    source.format === 'mcp-json'
      ? trackSource(source)
      : new TrackedFile(
          source.path,
          (content) => {
            const data = claudeStateExcerpt(content, projects);
            return data && { data };
          },
          maxStateBytes,
        );
  const files = new Map(places.map(({ source }) => [source.path, track(source)]));
  for (const file of files.values()) file.read();
  return places.map(({ source, readers }) => {
    const { value, fault } = files.get(source.path) ?? {};
    const entries = value?.entries ?? entriesIn(valueAt(value?.data, source.pointer), source);
    // A repository can call any program by our name.
    const definitions = entries
      .filter(({ name, entry }) => source.shared || name !== gatewayName || !startsGateway(entry))
      .map(({ name, entry }) => ({ name, entry, source, hides: [] }));
    return { source, readers, definitions, fault };
  });
}
