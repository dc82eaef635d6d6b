import type { JsonObject } from '../json';

export interface SetupStep {
  command: string;
  args: string[];
}

/** What one language brings to a new server. Each has the tools `list_notes` and `read_note`. */
export interface Starter {
  /** By path from the server's folder, as are `main` and `watchGlob`. */
  files: Record<string, string>;
  main: string;
  watchGlob: string;
  entry: JsonObject;
  setup: SetupStep[];
}

export interface StarterContext {
  name: string;
  platform: string;
  /** A path in the server's folder as an entry gives it. Entries have no portable `cwd`. */
  locate(path: string): string;
}

export function jsonFile(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
