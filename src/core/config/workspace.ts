import type { Environment } from './entries/variables';
import type { SettingsLevel } from './settings';

/** The user's account on the machine where the servers run. */
export interface Machine {
  home: string;
  env: Environment;
}

export interface Workspace {
  folders: readonly string[];
  /** For `serve`: the agent's own folder, where `folders` has one above it for the sake of its servers. */
  startedIn?: string;
  trusted: boolean;
  /** The user approved all of the repository's servers for this run. */
  approveAll?: boolean;
  /** For a host outside the editor: the rules of `.vscode/settings.json` and of the user's settings hold too. */
  readsEditorRules?: boolean;
  /** For the hook: the files that hold no rules stay unread, and git is never asked who owns a file. */
  readsOnlyRules?: boolean;
  /** Broadest first. */
  settings: readonly SettingsLevel[];
}
