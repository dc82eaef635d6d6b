import { stringsOf, type JsonObject } from '../json';

/** Our settings at one level: the user's, the workspace's or a folder's. */
export interface SettingsLevel {
  /** What the user calls it, such as "user settings". */
  label: string;
  /** The file that holds it, and the keys that lead to the settings there. */
  path: string;
  pointer: readonly string[];
  folder?: string;
  /** Whether it comes with the repository. */
  shared: boolean;
  /** Whether the editor may take it from another file than `path`: another profile's, or another machine's. */
  mayBeElsewhere?: boolean;
  /** Tells apart the editor's profiles, whose user settings all have the same `path`. */
  profile?: string;
  /** Whether it is left out of the configuration while it holds nothing. */
  isOptional?: boolean;
  /** By name, without `patchbay.`. They are as the user typed them, so of any type. */
  values: JsonObject;
}

/** From loosest to strictest. */
export const permissionModes = ['bypassPermissions', 'default', 'dontAsk'] as const;
export type PermissionMode = (typeof permissionModes)[number];

export const toolSearchModes = ['auto', 'on', 'off'] as const;

export interface Settings {
  permissionMode: PermissionMode;
  strictConfig: boolean;
  confirmChangedTools: boolean;
  /** Undefined while the user has not chosen. */
  toolSearch: (typeof toolSearchModes)[number] | undefined;
  pinnedTools: string[];
  maxResultTokens: number | undefined;
  idleStopMinutes: number;
  traceMessages: boolean;
  disabledDiagnostics: string[];
}

/** The narrowest level wins, except that a repository's level can only tighten what protects the user. */
export function mergeSettings(levels: readonly SettingsLevel[]): Settings {
  const valuesOf = (name: string, from = levels): unknown[] =>
    from.map((level) => level.values[name]).filter((value) => value !== undefined);
  const own = levels.filter((level) => !level.shared);
  const shared = levels.filter((level) => level.shared);
  const positive = (name: string): number | undefined => {
    const value = valuesOf(name).at(-1);
    return typeof value === 'number' && value > 0 ? value : undefined;
  };

  const ownMode =
    permissionModes.find((mode) => mode === valuesOf('permissionMode', own).at(-1)) ?? 'default';
  const modes = [ownMode, ...valuesOf('permissionMode', shared)];
  const toolSearch = valuesOf('toolSearch').at(-1);
  return {
    permissionMode: permissionModes.findLast((mode) => modes.includes(mode)) ?? ownMode,
    strictConfig:
      valuesOf('strictConfig', own).at(-1) === true || valuesOf('strictConfig', shared).includes(true),
    confirmChangedTools: valuesOf('confirmChangedTools', own).at(-1) !== false,
    toolSearch: toolSearchModes.find((choice) => choice === toolSearch),
    pinnedTools: valuesOf('pinnedTools').flatMap(stringsOf),
    maxResultTokens: positive('maxResultTokens'),
    idleStopMinutes: positive('idleStopMinutes') ?? 0,
    traceMessages: valuesOf('traceMessages').at(-1) === true,
    disabledDiagnostics: [...new Set(valuesOf('disabledDiagnostics').flatMap(stringsOf))],
  };
}
