import { isAbsolute } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { withoutOwnSwitches } from '../agents/connect/records';
import { Emitter } from '../events';
import type { Host } from '../host';
import { fingerprint } from '../json';
import { logged } from '../log';
import { Queue, uptime } from '../scheduling';
import type { PrivateRules } from '../storage/private-rules';
import type { StoredMap } from '../storage/stored-map';
import type { WriteRetries } from '../storage/write-retries';
import { assembleConfig, dataOf, mayGrant, type Config } from './assemble';
import type { Definition } from './entries/definition';
import { withEnvFileValues } from './env-file-values';
import { listMirrors } from './mirror/file';
import { MirrorWriter, type UserLevel } from './mirror/writer';
import { mergeSettings, type SettingsLevel } from './settings';
import { grantsIn } from './sources/claude-files';
import { condenseClaudeState, projectKeysIn } from './sources/claude-state';
import { editorRuleSources } from './sources/editor-rules';
import { GuardedLevel } from './sources/editor-settings';
import { keyOf, trackSource, type FileContent, type SourceFiles } from './sources/file-content';
import type { Source } from './sources/source';
import { listSources, settingsSource } from './sources/sources';
import { rewriteMilliseconds, type TrackedFile } from './sources/tracked-file';
import type { Workspace } from './workspace';

/** How long a call trusts the watchers before it looks at the files itself. */
const freshMilliseconds = 250;
/** How often a file that may be half written is read again. */
const retryMilliseconds = 25;

/** Reads every source, and announces a change only when what they say about MCP differs. */
export class ConfigStore {
  current: Config = {
    workspace: { folders: [], trusted: false, settings: [] },
    settings: mergeSettings([]),
    sources: [],
    inherited: [],
    definitions: [],
    claude: [],
    editorRules: [],
    inheritedRules: [],
    faults: [],
  };
  private readonly changed = new Emitter();
  readonly onDidChange = this.changed.event;
  private readonly settling = new Emitter();
  /** Fires before a decision, for others to catch up with their own files. */
  readonly onWillSettle = this.settling.event;
  private files: SourceFiles = new Map();
  private levels = new Map<string, GuardedLevel>();
  private readonly reloads = new Queue();
  private reloading: Promise<void> | undefined;
  private readonly waiting = new Map<string | undefined, Promise<void>>();
  private checkedAt = 0;
  private isGitCheckDeferred = false;
  private awaitedFile: TrackedFile<FileContent> | undefined;
  private timer: NodeJS.Timeout | undefined;
  private isClosed = false;
  private readonly mirror: MirrorWriter;

  /** `privateFiles` holds the fingerprint of each `settings.local.json` as git last vouched for it. */
  constructor(
    private readonly host: Pick<Host, 'home' | 'env' | 'workspace'>,
    private readonly privateFiles: StoredMap<string>,
    private readonly privateRules: Pick<PrivateRules, 'sourcesOf' | 'faults'>,
    private readonly stateFolder: () => string | undefined,
    retries: WriteRetries,
    /** Left out by a reader that starts no server, which then reads no `envFile`. */
    private readonly storedVariablesOf?: (definition: Definition) => string[],
  ) {
    this.mirror = new MirrorWriter(stateFolder, retries);
  }

  /** Every file that it reads, whether or not it exists. */
  get paths(): string[] {
    return [...this.files.values()].map(({ path }) => path);
  }

  /** The first reading. It starts no process: until `settle`, it goes by git's stored answer on each file. */
  load(): Promise<void> {
    return this.reloads.run(() => this.read(false));
  }

  /** Reads everything again. A watcher names the file that it saw change, and the other files stay unread. */
  reload(changedPath?: string): Promise<void> {
    // A large file can be rewritten faster than it is read, so equal requests that still wait are one.
    const waiting = this.waiting.get(changedPath);
    if (waiting) return waiting;
    const reloading = this.reloads
      .run(() => {
        this.waiting.delete(changedPath);
        return this.read(true, changedPath);
      })
      .finally(() => {
        if (this.reloading === reloading) this.reloading = undefined;
      });
    this.waiting.set(changedPath, reloading);
    return (this.reloading = reloading);
  }

  /**
   * Catches up with what the watchers have not reported yet, and waits a moment for a file that is being
   * written for the first time. Gives nothing to wait for when all is current.
   */
  settle(): Promise<void> | undefined {
    this.settling.fire();
    const reading = this.catchUp();
    return reading || this.awaitedFile ? this.awaitFiles(reading) : undefined;
  }

  /** Resolves when a restriction that was just taken out of the editor's settings no longer holds. */
  async waitForRemovals(): Promise<void> {
    const wait = this.expiresAt - uptime();
    if (wait > rewriteMilliseconds) return;
    await delay(wait + retryMilliseconds);
    await this.reload();
  }

  close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.timer);
    return this.mirror.close();
  }

  private get expiresAt(): number {
    return Math.min(...[...this.levels.values()].map(({ expiresAt }) => expiresAt));
  }

  private catchUp(): Promise<void> | undefined {
    if (this.reloading) return this.reloading;
    if (this.isGitCheckDeferred) return this.reload();
    if (uptime() - this.checkedAt < freshMilliseconds) return undefined;
    this.checkedAt = uptime();
    const stale = [...this.files.values()].find((file) => file.isStale);
    if (stale) return this.reload(stale.path);
    return this.hasNewMirror() || this.hasNewEnvFileValues() ? this.reload() : undefined;
  }

  private withEnvFileValues(definition: Definition, config: Config): Definition {
    const { host, storedVariablesOf } = this;
    return storedVariablesOf ? withEnvFileValues(definition, config, host, storedVariablesOf) : definition;
  }

  private hasNewEnvFileValues(): boolean {
    return this.current.definitions.some((definition) => {
      const now = this.withEnvFileValues(definition, this.current);
      return now !== definition && JSON.stringify(now) !== JSON.stringify(definition);
    });
  }

  private hasNewMirror(): boolean {
    if (!this.current.workspace.readsEditorRules) return false;
    const { paths } = this;
    return listMirrors(this.stateFolder()).some((path) => !paths.includes(path));
  }

  private async awaitFiles(reading: Promise<void> | undefined): Promise<void> {
    await reading;
    while (this.awaitedFile) {
      const { path } = this.awaitedFile;
      await delay(retryMilliseconds);
      await (this.reloading ?? this.reload(path));
    }
  }

  private async read(mayRunGit: boolean, changedPath?: string): Promise<void> {
    await this.update(mayRunGit, changedPath);
    const files = [...this.files.values()];
    this.awaitedFile = files.find((file) => file.isAwaited);

    // No watcher event says that a write has finished, so it polls.
    clearTimeout(this.timer);
    const doubted = files.find((file) => file.isInDoubt);
    const wait = doubted ? retryMilliseconds : this.expiresAt - uptime();
    if (this.isClosed || wait === Infinity) return;
    const readAgain = (): void =>
      void this.reloads.run(() => this.read(!this.isGitCheckDeferred, doubted?.path));
    this.timer = setTimeout(readAgain, Math.max(wait, 1)).unref();
  }

  private async update(mayRunGit: boolean, changedPath?: string): Promise<void> {
    this.checkedAt = uptime();
    const handed = this.host.workspace();
    // The settings can name more files, so theirs are read first.
    const settingsFiles = this.track(handed.settings.map(settingsSource));
    const settingsDiffer = readDue(settingsFiles, changedPath);
    const levels = this.guard(handed.settings, settingsFiles);
    this.mirror.update(userLevelsOf(levels, settingsFiles), changedPath === undefined);
    const settings = levels.filter((level) => isListed(level, settingsFiles));
    const workspace = { ...handed, settings };
    const listed = [...listSources(workspace, this.host), ...this.privateRules.sourcesOf(workspace)];
    if (workspace.readsEditorRules)
      listed.push(...editorRuleSources(workspace.folders, this.host.home, this.stateFolder()));
    const otherFiles = this.track(listed.filter(({ format }) => format !== 'editor-settings'));
    const state = listed.find(({ format }) => format === 'claude-state');
    const stateFile = state && otherFiles.get(keyOf(state));
    const large = stateFile?.isLarge ? stateFile : undefined;
    const projects = projectKeysIn(listed);
    const stateDiffers =
      large && (await large.readCondensed(String(projects), (path) => condenseClaudeState(path, projects)));
    const othersDiffer = readDue(otherFiles, changedPath, large) || stateDiffers;
    const hasSameFiles = this.files.size === settingsFiles.size + otherFiles.size;
    this.files = new Map([...settingsFiles, ...otherFiles]);
    const isSame =
      hasSameFiles &&
      !settingsDiffer &&
      !othersDiffer &&
      !this.hasNewEnvFileValues() &&
      fingerprint(workspace) === fingerprint(this.current.workspace);
    if (changedPath !== undefined && isSame && !(mayRunGit && this.isGitCheckDeferred)) return;
    this.isGitCheckDeferred = false;
    const sources = await Promise.all(listed.map((source) => this.withOwner(source, workspace, mayRunGit)));

    const next = assembleConfig(workspace, sources, this.files, this.host.home);
    next.definitions = next.definitions.map((definition) => this.withEnvFileValues(definition, next));
    next.claude = withoutOwnSwitches(next.claude, this.stateFolder());
    next.faults.push(...this.privateRules.faults);
    if (JSON.stringify(next) === JSON.stringify(this.current)) return;
    this.current = next;
    this.changed.fire();
  }

  /** The command line and an unsaved workspace have settings without a file. */
  private track(sources: Source[]): SourceFiles {
    const inFiles = sources.filter(({ path }) => isAbsolute(path));
    return new Map(
      inFiles.map((source) => [keyOf(source), this.files.get(keyOf(source)) ?? trackSource(source)]),
    );
  }

  private guard(levels: readonly SettingsLevel[], files: SourceFiles): SettingsLevel[] {
    const earlier = this.levels;
    this.levels = new Map();
    return levels.map((level) => {
      const guarded = earlier.get(level.path) ?? new GuardedLevel();
      this.levels.set(level.path, guarded);
      return guarded.guard(level, files.get(keyOf(settingsSource(level))));
    });
  }

  /** A `settings.local.json` is the user's own only where git ignores it. That matters once it grants something. */
  private async withOwner(source: Source, workspace: Workspace, mayRunGit: boolean): Promise<Source> {
    if (!workspace.trusted || workspace.readsOnlyRules) return source;
    const { format, scope, folder, path } = source;
    if (format !== 'claude-settings' || scope !== 'local' || folder === undefined) return source;
    const grants = grantsIn(dataOf(source, this.files));
    if (!grants || !mayGrant(source, this.host.home)) return source;

    const content = fingerprint(grants);
    if (!mayRunGit) {
      this.isGitCheckDeferred = true;
      return { ...source, shared: this.privateFiles.get(path) !== content };
    }
    const { isPrivateToUser } = await import('./sources/git');
    const vouched = (await isPrivateToUser(path, folder)) ? content : undefined;
    if (this.privateFiles.get(path) !== vouched)
      await this.privateFiles.set(path, vouched).catch(logged(`Whether git ignores ${path} was not saved`));
    return { ...source, shared: vouched === undefined };
  }
}

function isListed(level: SettingsLevel, files: SourceFiles): boolean {
  if (!level.isOptional || Object.keys(level.values).length > 0) return true;
  return files.get(keyOf(settingsSource(level)))?.isMalformed === true;
}

function userLevelsOf(levels: readonly SettingsLevel[], files: SourceFiles): UserLevel[] {
  return levels.flatMap((level) => {
    const file = files.get(keyOf(settingsSource(level)));
    return file && !level.shared ? [{ level, file }] : [];
  });
}

/** Says whether any of the files that it read differs from before. */
function readDue(files: SourceFiles, changedPath?: string, except?: TrackedFile<FileContent>): boolean {
  const due = [...files.values()].filter(
    (file) => file !== except && (file.path === (changedPath ?? file.path) || file.isInDoubt || file.isStale),
  );
  return due.map((file) => file.read()).includes(true);
}
