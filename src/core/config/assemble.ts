import { fingerprint, valueAt, type JsonObject } from '../json';
import { resolvePrecedence, type Definition } from './entries/definition';
import { startsGateway } from './entries/gateway-entry';
import { mergeSettings, type Settings } from './settings';
import { claudeSettingsOf, restrictionsIn, type ClaudeSettings } from './sources/claude-files';
import { editorRulesOf, isEditorRuleSource, type EditorRules } from './sources/editor-rules';
import { entriesIn, keyOf, type NamedEntry, type SourceFiles } from './sources/file-content';
import { withRepositoryEnv } from './sources/settings-env';
import type { Source } from './sources/source';
import { givesServers, isProjectPrivate, settingsSource } from './sources/sources';
import type { Workspace } from './workspace';

/** Everything that the files and settings say, at one moment. */
export interface Config {
  workspace: Workspace;
  settings: Settings;
  /** Highest first. In strict mode some of them give rules but no servers. */
  sources: Source[];
  /** Those from elsewhere in a folder's project. They are read, but are not this workspace's to check. */
  inherited: Source[];
  definitions: Definition[];
  claude: (ClaudeSettings & { source: Source })[];
  workspaceRules?: RuleFile;
  /** The user's private rules for other workspaces of the same projects, without their allow rules. */
  inheritedRules: RuleFile[];
  /** Empty in the editor, which hands over its settings in `workspace`. */
  editorRules: EditorRules[];
  faults: FileFault[];
}

type RuleFile = Pick<ClaudeSettings, 'allow' | 'ask' | 'deny'> & { source: Source };

export interface FileFault {
  source: Source;
  reason: string;
  /** Whether its last good content is still in use. */
  hasLastGood: boolean;
}

export function assembleConfig(
  workspace: Workspace,
  sources: Source[],
  files: SourceFiles,
  home: string,
): Config {
  const settings = mergeSettings(workspace.settings);
  const loaded = sources.filter((source) => givesServers(source, settings));
  const claude = sources
    .filter(
      ({ format, scope }) => format === 'claude-settings' || (format === 'claude-state' && scope === 'local'),
    )
    .map((source) => {
      const said = claudeSettingsOf(valueAt(dataOf(source, files), source.pointer.slice(0, -1)));
      const grants = source.inheritedFrom === undefined || (!source.shared && mayGrant(source, home));
      if (grants) return { source, ...said };
      const hasServers = sources.some(
        (each) => each.below && each.folder === source.inheritedFrom && files.get(keyOf(each))?.value,
      );
      return { source, ...restrictionsIn(said), allow: source.shared && hasServers ? said.allow : [] };
    });
  const entries = loaded.flatMap((source) =>
    entriesOf(source, workspace, files)
      .filter(({ entry }) => !startsGateway(entry))
      .map(({ name, entry, fault }) => ({
        name,
        source,
        entry: entry && withRepositoryEnv(entry, source, { claude, workspace }),
        fault,
      })),
  );
  const ruleFiles = sources
    .filter(({ format }) => format === 'workspace-rules')
    .map((source) => ({ source, ...claudeSettingsOf(dataOf(source, files)) }));
  const faults = [...files].flatMap(([key, { fault, value }]) => {
    const source = sources.findLast((candidate) => keyOf(candidate) === key);
    return source && fault !== undefined ? [{ source, reason: fault, hasLastGood: value !== undefined }] : [];
  });
  const editorRules = sources
    .filter(isEditorRuleSource)
    .map((source) => editorRulesOf(source, files.get(keyOf(source))));
  return {
    workspace,
    settings,
    sources: sources.filter(({ inheritedFrom }) => inheritedFrom === undefined),
    inherited: sources.filter(({ inheritedFrom }) => inheritedFrom !== undefined),
    definitions: resolvePrecedence(entries),
    claude,
    workspaceRules: ruleFiles.find(({ source }) => source.inheritedFrom === undefined),
    inheritedRules: ruleFiles
      .filter(({ source }) => source.inheritedFrom !== undefined)
      .map((file) => ({ ...file, allow: [] })),
    editorRules,
    faults: [...faults, ...editorRules.flatMap(mirroredFault)],
  };
}

/** Settings that the window could not read hold calls back outside it too. */
function mirroredFault({ source, original }: EditorRules): FileFault[] {
  if (original?.fault === undefined) return [];
  const reason = `${original.fault} Correct the file while the editor is open.`;
  return [{ source: { ...source, path: original.path ?? source.path }, reason, hasLastGood: false }];
}

/** Whether its allow rules and approvals can count. Of inherited files, only the project's private one can. */
export function mayGrant(source: Source, home: string): boolean {
  return source.inheritedFrom === undefined || isProjectPrivate(source, { home });
}

export function dataOf(source: Source, files: SourceFiles): JsonObject | undefined {
  return files.get(keyOf(source))?.value?.data;
}

function entriesOf(source: Source, workspace: Workspace, files: SourceFiles): NamedEntry[] {
  const entries = files.get(keyOf(source))?.value?.entries;
  if (entries) return entries;
  const servers =
    source.format === 'editor-settings'
      ? workspace.settings.find((level) => fingerprint(settingsSource(level)) === fingerprint(source))?.values
          .servers
      : valueAt(dataOf(source, files), source.pointer);
  return entriesIn(servers, source);
}
