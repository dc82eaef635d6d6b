import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { isMissingFile, systemCodeOf } from '../../errors';
import { fingerprint } from '../../json';
import { log } from '../../log';
import { Queue, uptime } from '../../scheduling';
import { writePrivately } from '../../storage/private-files';
import type { WriteRetries } from '../../storage/write-retries';
import { hasRules, ruleSettingsIn, type RuleSettings } from '../rule-settings';
import type { SettingsLevel } from '../settings';
import { parseSettingsFile } from '../sources/claude-files';
import { withRestrictions } from '../sources/editor-settings';
import type { FileContent } from '../sources/file-content';
import { rewriteMilliseconds, type TrackedFile } from '../sources/tracked-file';
import { formatMirror, mirrorFolderIn, mirrorPathOf, parseMirror, type Mirror } from './file';

/** A level of the user's settings with its guarded values, and its file. */
export interface UserLevel {
  level: SettingsLevel;
  file: TrackedFile<FileContent>;
}

/** What a level's file says. One that is `unsettled` is half written, or has broken since it was last read. */
type FileState =
  | { kind: 'read'; rules: RuleSettings; isBlank: boolean }
  | { kind: 'unreadable'; fault: string }
  | { kind: 'unsettled' };

interface LevelState extends Pick<SettingsLevel, 'label' | 'path' | 'profile' | 'mayBeElsewhere'> {
  inEffect: RuleSettings;
  inFile: FileState;
}

/**
 * Keeps the rules of the user's settings in the shared state. All profiles of an editor name the same file,
 * and only one of them uses it. So one mirror follows the file, and a profile has a second one while the
 * rules that are in effect there differ from the file's.
 */
export class MirrorWriter {
  private levels: LevelState[] = [];
  private readonly writes = new Queue();
  private isDue = false;
  private timer: NodeJS.Timeout | undefined;
  private isClosed = false;
  /** Until then, the editor's values may come from a file that it read half written as it started. */
  private readonly startsUntil = uptime() + rewriteMilliseconds;
  /** The mirrors of this window's profile. Its id changes when two new windows each make one up. */
  private profilePaths: string[] = [];

  constructor(
    private readonly stateFolder: () => string | undefined,
    private readonly retries: WriteRetries,
  ) {}

  /** Returns at once. With `repair`, it compares the mirrors on disk though the levels are as before. */
  update(userLevels: readonly UserLevel[], repair: boolean): void {
    const levels = userLevels.map(stateOf);
    if (levels.length === 0 || (!repair && fingerprint(levels) === fingerprint(this.levels))) return;
    this.levels = levels;
    this.schedule(0);
  }

  /** Resolves when the last update is on disk, or has failed once more. */
  close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.timer);
    return this.flush();
  }

  private schedule(milliseconds: number): void {
    if (this.isClosed) return;
    this.isDue = true;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.flush(), milliseconds).unref();
  }

  private flush(): Promise<void> {
    return this.writes.run(async () => {
      const stateFolder = this.stateFolder();
      if (!this.isDue || stateFolder === undefined) return;
      this.isDue = false;
      const folder = mirrorFolderIn(stateFolder);
      try {
        await this.write(folder);
        this.retries.succeeded(folder);
      } catch (error) {
        this.isDue = true;
        this.retries.failed(folder, error, () => this.flush());
      }
    });
  }

  private async write(folder: string): Promise<void> {
    const profilePaths: string[] = [];
    for (const level of this.levels) {
      const profilePath = mirrorPathOf(folder, [level.path, level.profile ?? '']);
      profilePaths.push(profilePath);
      // A rule that moves from one mirror to the other must never be in neither.
      if (differsFromFile(level)) await this.mirrorProfile(profilePath, level);
      await mirrorFile(mirrorPathOf(folder, [level.path]), level);
      if (!differsFromFile(level)) await this.mirrorProfile(profilePath, level);
    }
    for (const path of this.profilePaths) if (!profilePaths.includes(path)) await remove(path);
    this.profilePaths = profilePaths;
  }

  private mirrorProfile(mirrorPath: string, level: LevelState): Promise<void> {
    const { label, mayBeElsewhere } = level;
    const rules = differsFromFile(level) ? level.inEffect : ruleSettingsIn();
    return change(mirrorPath, (stored) => {
      if (!mayBeElsewhere) return { label, path: level.path, rules };
      const wait = this.startsUntil - uptime();
      if (!stored || wait <= 0) return { label, rules };
      if (!this.isDue) this.schedule(wait);
      return { label, rules: ruleSettingsIn(withRestrictions(rules, stored.rules)) };
    });
  }
}

async function mirrorFile(mirrorPath: string, { label, path, inFile }: LevelState): Promise<void> {
  if (inFile.kind === 'unsettled') return;
  // A file that is cut off before our first setting looks as if it had none.
  if (inFile.kind === 'read' && inFile.isBlank && (await isBroken(path))) return;
  await change(mirrorPath, (stored) =>
    inFile.kind === 'read'
      ? { label, path, rules: inFile.rules }
      : { label, path, fault: inFile.fault, rules: stored?.rules ?? ruleSettingsIn() },
  );
}

function stateOf({ level: { label, path, profile, mayBeElsewhere, values }, file }: UserLevel): LevelState {
  return {
    label,
    path,
    profile,
    mayBeElsewhere,
    inEffect: ruleSettingsIn(values),
    inFile: fileStateOf(file),
  };
}

function fileStateOf({ value, fault, isInDoubt }: TrackedFile<FileContent>): FileState {
  if (isInDoubt || (fault !== undefined && value !== undefined)) return { kind: 'unsettled' };
  return fault === undefined
    ? { kind: 'read', rules: ruleSettingsIn(value?.data), isBlank: value === undefined }
    : { kind: 'unreadable', fault };
}

function differsFromFile({ inEffect, inFile }: LevelState): boolean {
  // While the editor lags behind the file, the file's new restrictions are in effect at the end of their lists.
  const unordered = (rules: RuleSettings): string =>
    fingerprint({
      ...rules,
      askTools: rules.askTools.toSorted(),
      disallowedTools: rules.disallowedTools.toSorted(),
    });
  return inFile.kind !== 'read' || unordered(inFile.rules) !== unordered(inEffect);
}

async function isBroken(settingsPath: string): Promise<boolean> {
  try {
    parseSettingsFile(await readFile(settingsPath));
    return false;
  } catch (error) {
    if (isMissingFile(error)) return false;
    log.debug(`${settingsPath} does not parse, so its mirror stays`, error);
    return true;
  }
}

/** Replaces a mirror in one step, or deletes one that has nothing to say. */
async function change(path: string, next: (stored: Mirror | undefined) => Mirror): Promise<void> {
  const stored = await readMirror(path);
  const mirror = next(stored);
  if (!hasRules(mirror.rules) && mirror.fault === undefined) return remove(path);
  if (fingerprint(mirror) === fingerprint(stored)) return;
  await writePrivately(path, formatMirror(mirror));
}

/** A user who has no rules hears nothing of a state folder that cannot be written. */
async function remove(path: string): Promise<void> {
  if (existsSync(path)) await rm(path, { force: true });
}

/** A mirror is only a copy, so one that cannot be read is written anew. */
async function readMirror(path: string): Promise<Mirror | undefined> {
  try {
    return parseMirror(await readFile(path));
  } catch (error) {
    if (systemCodeOf(error) !== 'ENOENT') log.warn(`${path} cannot be read`, error);
    return undefined;
  }
}
