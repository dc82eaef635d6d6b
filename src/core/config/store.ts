import { Emitter, Queue } from '../events';
import type { Host, Workspace } from '../host';
import { fingerprint, valueAt, type JsonObject } from '../json';
import type { StoredMap } from '../stored-map';
import {
  claudeSettingsOf,
  claudeStateReader,
  grantsIn,
  parseClaudeFile,
  type ClaudeSettings,
} from './claude-files';
import { resolvePrecedence, type Definition } from './definition';
import { isPrivateToUser } from './git';
import { parseConfig, type ParsedEntry } from './parse';
import { mergeSettings, type Settings } from './settings';
import type { Source } from './source';
import { givesServers, listSources, settingsSource } from './sources';
import { TrackedFile } from './tracked-file';

/** Everything that the files and settings say, at one moment. */
export interface Config {
  workspace: Workspace;
  settings: Settings;
  /** Highest first. In strict mode some of them give rules but no servers. */
  sources: Source[];
  definitions: Definition[];
  claude: (ClaudeSettings & { source: Source })[];
  faults: FileFault[];
}

export interface FileFault {
  source: Source;
  reason: string;
  /** Whether its last good content is still in use. */
  hasLastGood: boolean;
}

type NamedEntry = Pick<ParsedEntry, 'name' | 'entry' | 'fault'>;
type Content = { entries: NamedEntry[] } | { data: JsonObject };

/** How long a call trusts the watchers before it looks at the files itself. */
const freshMilliseconds = 250;

/** Reads every source, and announces a change only when what they say about MCP differs. */
export class ConfigStore {
  current: Config = {
    workspace: { folders: [], trusted: false, settings: [] },
    settings: mergeSettings([]),
    sources: [],
    definitions: [],
    claude: [],
    faults: [],
  };
  private readonly changed = new Emitter();
  readonly onDidChange = this.changed.event;
  private files = new Map<string, TrackedFile<Content>>();
  private readonly reloads = new Queue();
  private reloading: Promise<void> | undefined;
  private checkedAt = 0;
  private gitPutOff = false;

  /** `privateFiles` holds the fingerprint of each `settings.local.json` as git last vouched for it. */
  constructor(
    private readonly host: Pick<Host, 'home' | 'env' | 'workspace'>,
    private readonly privateFiles: StoredMap<string>,
  ) {}

  /** The first reading. It starts no process, so git's last word on a file has to do until `settle`. */
  load(): Promise<void> {
    return this.reloads.run(() => this.read(false));
  }

  /** Reads everything again. A watcher names the file that it saw change, and the other files stay unread. */
  reload(changedPath?: string): Promise<void> {
    const reloading = this.reloads
      .run(() => this.read(true, changedPath))
      .finally(() => {
        if (this.reloading === reloading) this.reloading = undefined;
      });
    return (this.reloading = reloading);
  }

  /** Catches up with what the watchers have not reported yet. Gives nothing to wait for when all is current. */
  settle(): Promise<void> | undefined {
    if (this.reloading) return this.reloading;
    if (this.gitPutOff) return this.reload();
    if (performance.now() - this.checkedAt < freshMilliseconds) return undefined;
    this.checkedAt = performance.now();
    const stale = [...this.files.values()].find((file) => file.isStale);
    return stale && this.reload(stale.path);
  }

  private async read(mayRunGit: boolean, changedPath?: string): Promise<void> {
    const workspace = this.host.workspace();
    const listed = listSources(workspace, this.host);
    const inFiles = listed.filter((source) => source.format !== 'editor-settings');
    this.files = new Map(
      inFiles.map((source) => [source.path, this.files.get(source.path) ?? track(source)]),
    );
    const due = [...this.files.values()].filter(
      (file) => file.path === (changedPath ?? file.path) || file.isStale,
    );
    const differs = await Promise.all(due.map((file) => file.read()));
    this.checkedAt = performance.now();
    if (changedPath !== undefined && !differs.includes(true)) return;
    this.gitPutOff = false;
    const sources = await Promise.all(listed.map((source) => this.withOwner(source, workspace, mayRunGit)));

    const next = this.assemble(workspace, sources);
    if (JSON.stringify(next) === JSON.stringify(this.current)) return;
    this.current = next;
    this.changed.fire();
  }

  private assemble(workspace: Workspace, sources: Source[]): Config {
    const settings = mergeSettings(workspace.settings);
    const loaded = sources.filter((source) => givesServers(source, settings));
    const entries = loaded.flatMap((source) =>
      this.entriesOf(source, workspace).map(({ name, entry, fault }) => ({ name, source, entry, fault })),
    );
    const claude = sources
      .filter(
        ({ format, scope }) =>
          format === 'claude-settings' || (format === 'claude-state' && scope === 'local'),
      )
      .map((source) => ({
        source,
        ...claudeSettingsOf(valueAt(this.dataOf(source), source.pointer.slice(0, -1))),
      }));
    const faults = [...this.files.values()].flatMap(({ path, fault, value }) => {
      const source = sources.findLast((candidate) => candidate.path === path);
      return source && fault !== undefined
        ? [{ source, reason: fault, hasLastGood: value !== undefined }]
        : [];
    });
    return { workspace, settings, sources, definitions: resolvePrecedence(entries), claude, faults };
  }

  private dataOf(source: Source): JsonObject | undefined {
    const content = this.files.get(source.path)?.value;
    return content && 'data' in content ? content.data : undefined;
  }

  private entriesOf(source: Source, workspace: Workspace): NamedEntry[] {
    const content = this.files.get(source.path)?.value;
    if (content && 'entries' in content) return content.entries;
    const servers =
      source.format === 'editor-settings'
        ? workspace.settings.find((level) => fingerprint(settingsSource(level)) === fingerprint(source))
            ?.values.servers
        : valueAt(this.dataOf(source), source.pointer);
    if (servers === undefined) return [];
    return parseConfig(JSON.stringify({ servers }), { format: source.format, pointer: ['servers'] }).entries;
  }

  /** A `settings.local.json` is the user's own only where git ignores it. That matters once it grants something. */
  private async withOwner(source: Source, { trusted }: Workspace, mayRunGit: boolean): Promise<Source> {
    const { format, scope, folder, path } = source;
    if (format !== 'claude-settings' || scope !== 'local' || folder === undefined || !trusted) return source;
    const grants = grantsIn(this.dataOf(source));
    if (!grants) return source;

    const content = fingerprint(grants);
    if (!mayRunGit) {
      this.gitPutOff = true;
      return { ...source, shared: this.privateFiles.get(path) !== content };
    }
    const vouched = (await isPrivateToUser(path, folder)) ? content : undefined;
    if (this.privateFiles.get(path) !== vouched)
      await this.privateFiles.set(path, vouched).catch(() => undefined);
    return { ...source, shared: vouched === undefined };
  }
}

function track(source: Source): TrackedFile<Content> {
  const parseData = source.format === 'claude-state' ? claudeStateReader() : parseClaudeFile;
  return new TrackedFile<Content>(source.path, (content) => {
    if (source.format !== 'mcp-json') return { data: parseData(content) };
    const { broken, fault, entries } = parseConfig(content.toString('utf8'), source);
    if (broken) throw new Error(fault);
    return { entries: entries.map(({ name, entry, fault }) => ({ name, entry, fault })) };
  });
}
