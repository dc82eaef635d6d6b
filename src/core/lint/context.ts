import type { Entry } from '../config/entries/entry';
import type { ConfigDocument } from '../config/entries/parse';
import type { Environment, Places, VariableScope } from '../config/entries/variables';
import type { Source } from '../config/sources/source';
import type { ServerSetting } from '../confinement/settings';
import type { MachineProbe } from './machine';
import type { Finding } from './problem';

export interface LintContext {
  source: Source;
  places: Places;
  /** The user's own. */
  env: Environment;
  /** Adds the values that the repository's settings give to an entry's variables. */
  withRepositoryEnv?(entry: Entry): Entry;
  /** What the settings say of a server's sandbox, and where its paths get their variables. */
  sandboxContextOf?(name: string, entry: Entry): { settings: ServerSetting[]; scope: VariableScope };
  machine: MachineProbe;
  isStored(server: string, variable: string): boolean;
  /** Whether a Patchbay source names this file. */
  loaded: boolean;
  disabledCodes: readonly string[];
}

/** A file as the rules see it. */
export interface LintedFile {
  document: ConfigDocument;
  context: LintContext;
  /** Whether it belongs to a Claude Code plugin, which may use a flat map and further variables. */
  plugin: boolean;
  /** Whether Claude Code is meant to read it too. */
  portable: boolean;
  /** For a rule that may come upon the same finding in several entries. */
  reported: Set<string>;
  report(finding: Finding, server?: string): void;
}
