/** In order of precedence. `explicit` is what the user named in our settings or on the command line. */
export type Scope = 'explicit' | 'local' | 'project' | 'user';

/** A place that holds server entries: a file, or one map within a file. */
export interface Source {
  /**
   * - `mcp-json`: a file in the form of `.mcp.json`, whatever its name.
   * - `claude-state`: `.claude.json`, which Claude Code rewrites while it runs.
   * - `claude-settings`: a `settings*.json` of Claude Code, which ignores servers there.
   * - `editor-settings`: `patchbay.servers` in VS Code's settings, which Claude Code never sees.
   * - `workspace-rules`: the user's private rules for this workspace. It gives no servers.
   * - `editor-rules`: a `.vscode/settings.json` outside the editor, where only its rules are read.
   * - `rule-mirror`: the rules of the user's editor settings, as a window copied them to the shared state.
   */
  format:
    | 'mcp-json'
    | 'claude-state'
    | 'claude-settings'
    | 'editor-settings'
    | 'workspace-rules'
    | 'editor-rules'
    | 'rule-mirror';
  scope: Scope;
  path: string;
  /** The keys that lead from the file's root to the map of servers. */
  pointer: readonly string[];
  /** The folder that it belongs to, which is a workspace folder unless it has `below`. The user's own have none. */
  folder?: string;
  /** For a `.mcp.json` above the workspace: the workspace folders within its own folder. */
  below?: readonly string[];
  /** Whether it comes with the repository, so that others can read it and may have written it. */
  shared: boolean;
  /**
   * For settings from elsewhere in the folder's project: the folder of this checkout that they were written
   * for. They give no servers. Unless they are the user's own for the whole project, they approve none, and their allow
   * rules reach only the `.mcp.json` of that folder.
   */
  inheritedFrom?: string;
}

/** Whether the settings of a folder concern the source's servers. Those of no folder concern all, and all concern the user's. */
export function serves(source: Source | undefined, folder: string | undefined): boolean {
  if (folder === undefined || source?.folder === undefined) return true;
  return source.folder === folder || source.below?.includes(folder) === true;
}

/** The workspace folder in whose files the user's choices about the source's servers are written. */
export function workspaceFolderOf(source: Source | undefined): string | undefined {
  return source?.below?.[0] ?? source?.folder;
}
