import type { JsonObject } from '../json';

export interface SetupStep {
  command: string;
  args: string[];
}

/** What one language brings to a new server. Each has the tools `list_notes` and `read_note`. */
export interface Starter {
  /** Keyed by path. These paths, `main` and `watchGlob` are relative to the server's folder. */
  files: Record<string, string>;
  main: string;
  watchGlob: string;
  entry: JsonObject;
  setup: SetupStep[];
}

export interface StarterContext {
  name: string;
  platform: string;
  hasUv: boolean;
  /**
   * Converts a path in the server's folder to one from the workspace folder, since entries have no portable `cwd`.
   */
  locate(path: string): string;
}

export function jsonFile(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
