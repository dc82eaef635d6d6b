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
  /** The workspace folder that it belongs to. The user's own sources have none. */
  folder?: string;
  /** Whether it comes with the repository, so that others can read it and may have written it. */
  shared: boolean;
  /**
   * For settings from elsewhere in the folder's project: the folder of this checkout that they were written
   * for. They give no servers, and grant nothing unless they are the user's own for the whole project.
   */
  inheritedFrom?: string;
}
