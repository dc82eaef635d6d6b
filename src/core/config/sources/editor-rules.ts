// The editor's rules for a host that is not the editor, and so reads them from files.
import { join } from 'node:path';
import { listMirrors, type Mirror } from '../mirror/file';
import { ruleSettingsIn, type RuleSettings } from '../rule-settings';
import type { FileContent } from './file-content';
import { projectOf } from './project';
import type { Source } from './source';
import type { TrackedFile } from './tracked-file';

export interface EditorRules {
  source: Source;
  rules: RuleSettings;
  /** For a mirror, the settings that it is a copy of. */
  original?: Omit<Mirror, 'rules'>;
  /** Whether the file has settings of ours and does not parse. */
  isMalformed: boolean;
}

/** Each folder's `.vscode/settings.json`, those above it up to its project's root, and the user's mirrors. */
export function editorRuleSources(
  folders: readonly string[],
  home: string,
  stateFolder: string | undefined,
): Source[] {
  const inProject = (folder: string): Source[] =>
    [folder, ...projectOf(folder, home).parents].map((owner) => ({
      format: 'editor-rules',
      scope: 'project',
      path: join(owner, '.vscode', 'settings.json'),
      pointer: [],
      folder,
      shared: true,
      inheritedFrom: owner === folder ? undefined : owner,
    }));
  const mirrors = listMirrors(stateFolder).map((path): Source => ({
    format: 'rule-mirror',
    scope: 'user',
    path,
    pointer: [],
    shared: false,
  }));
  return [...folders.flatMap(inProject), ...mirrors];
}

export function isEditorRuleSource({ format }: Source): boolean {
  return format === 'editor-rules' || format === 'rule-mirror';
}

export function editorRulesOf(source: Source, file: TrackedFile<FileContent> | undefined): EditorRules {
  const { data, mirror } = file?.value ?? {};
  const rules = mirror?.rules ?? ruleSettingsIn(data);
  return {
    source,
    rules: source.inheritedFrom === undefined ? rules : { ...rules, allowedTools: [] },
    original: mirror && { label: mirror.label, path: mirror.path, fault: mirror.fault },
    isMalformed: file?.isMalformed === true,
  };
}
