// An agent tells the hook of one folder. In a multi-root window it runs the servers of all, under the rules of all.
import { ruleSettingsIn } from '../config/rule-settings';
import type { SettingsLevel } from '../config/settings';
import type { Workspace } from '../config/workspace';
import { isArray, isObject, stringsOf, type JsonObject } from '../json';
import { isRunning } from '../processes';
import type { SharedFormat, SharedMap } from '../storage/shared-map';

interface OpenWorkspace {
  time: number;
  folders: unknown[];
  /** The `.code-workspace` file, and the rules in its settings. */
  file: string;
  rules: JsonObject;
}

/** By the id of the window's process. */
export const openWorkspacesFormat: SharedFormat<OpenWorkspace> = {
  name: 'open-workspaces',
  isItem: (value): value is OpenWorkspace =>
    isObject(value) &&
    typeof value.time === 'number' &&
    typeof value.file === 'string' &&
    isArray(value.folders) &&
    isObject(value.rules),
  limit: { count: 20, timeOf: ({ time }) => time },
  stricter: (a) => a,
};

export type OpenWorkspaces = SharedMap<OpenWorkspace>;

const pointer = ['settings'];

/** Tells the hook of a window that has more than one folder, or a workspace file. */
export class WorkspaceAnnouncer {
  private files: OpenWorkspaces['all'] = [];
  private announced: string | undefined;

  constructor(private readonly stored: OpenWorkspaces) {}

  /** Without a workspace, it takes the announcement back. */
  async announce(workspace?: Workspace): Promise<void> {
    const level = workspace?.settings.find((each) => each.pointer[0] === pointer[0]);
    const open =
      workspace && (level || workspace.folders.length > 1)
        ? { folders: [...workspace.folders], file: level?.path ?? '', rules: ruleSettingsIn(level?.values) }
        : undefined;
    if (JSON.stringify(open) === this.announced) return;
    this.announced = JSON.stringify(open);
    for (const file of this.files) file.put(String(process.pid), undefined);
    this.files = open ? this.stored.all : [];
    for (const file of this.files) file.put(String(process.pid), open && { ...open, time: Date.now() });
    await this.stored.flush();
  }
}

/** The folders and workspace settings of the windows that have these projects open now. */
export function partsOfOpenWorkspaces(stored: OpenWorkspaces): Pick<Workspace, 'folders' | 'settings'> {
  const open = stored.entries().flatMap(([pid, workspace]) => (isRunning(Number(pid)) ? workspace : []));
  return {
    folders: open.flatMap(({ folders }) => stringsOf(folders)),
    settings: open.map(({ file, rules }): SettingsLevel => ({
      label: file || 'workspace settings',
      path: file,
      pointer,
      shared: true,
      values: ruleSettingsIn(rules),
    })),
  };
}
