import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import type { Answer, CallPrompt } from '../../src/core/calls/call';
import type { Host, User } from '../../src/core/host';
import type { Workspace } from '../../src/core/config/workspace';
import { projectFolderIn, rulesFileIn, workingFolderOf, workspaceIdOf } from '../../src/core/storage/layout';
import { locateState } from '../../src/core/storage/location';
import { Project } from './project';

/** A host for the core outside the editor, with a home, storage and secrets of its own, and a scripted user. */
export class TestHost implements Host {
  version = '0.0.0';
  /** test/cli/program.ts bundles the command line into it. */
  programFolder = process.env.HOME!;
  home = mkdtempSync(join(process.env.HOME!, 'home-'));
  env: Record<string, string | undefined> = {
    ...process.env,
    HOME: this.home,
    USERPROFILE: this.home,
    CLAUDE_CONFIG_DIR: join(this.home, '.claude'),
  };
  storage = { global: join(this.home, 'storage'), workspace: join(this.home, 'storage/workspace') };
  retryDelay = 10;
  stored = new Map<string, string>();
  secrets = {
    get: async (key: string) => this.stored.get(key),
    store: async (key: string, value: string) => void this.stored.set(key, value),
    delete: async (key: string) => void this.stored.delete(key),
  };

  /** The user's own Claude Code files: `settings.json` and `.claude.json`. */
  claude = new Project(join(this.home, '.claude'));
  project = new Project();
  folders = [this.project.path];
  trusted = true;
  approveAll = false;
  /** Our settings, by name without `patchbay.`. */
  userSettings: Record<string, unknown> = {};
  workspaceSettings: Record<string, unknown> = {};

  /** Each question so far, and the answers to the next ones. With none left the user refuses. */
  prompts: CallPrompt[] = [];
  answers: Answer[] = [];
  user: User = {
    confirmCall: async (prompt) => {
      this.prompts.push(prompt);
      return this.answers.shift() ?? 'refuse';
    },
  };

  /** What the core has told the user unasked. */
  warnings: string[] = [];
  warn = (text: string) => void this.warnings.push(text);

  /** The shared state of a folder's project. */
  stateOf(folder = this.project.path) {
    return new Project(
      projectFolderIn(locateState(this, this.folders).folder, workingFolderOf(folder, this.home).project),
    );
  }

  /** Writes the user's private rules for this workspace, and gives the file's path. */
  writeRules(content: unknown) {
    return this.project.write(
      rulesFileIn(locateState(this, this.folders).folder, workspaceIdOf(this.workspace(), this)),
      content,
    );
  }

  workspace(): Workspace {
    const user = { label: 'user settings', path: join(this.home, 'settings.json'), shared: false };
    const shared = { label: 'workspace settings', path: this.project.file('.vscode/settings.json') };
    return {
      folders: this.folders,
      trusted: this.trusted,
      approveAll: this.approveAll,
      settings: [
        { ...user, pointer: [], values: structuredClone(this.userSettings) },
        {
          ...shared,
          pointer: [],
          shared: true,
          folder: this.project.path,
          values: structuredClone(this.workspaceSettings),
        },
      ],
    };
  }
}
