import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  workspaceFolderOf,
  createWorkspaceRules,
  editOnDisk,
  keepFromGit,
  labelOf,
  localSettingsPath,
  messageOf,
  parseWorkspaceRules,
  projectOf,
  readText,
  ruleSettings,
  setValue,
  sharedSettingsPath,
  workspaceRulesLabel,
  workspaceRulesVersion,
  type Definition,
  type Verdict,
} from '../../../core';
import type { Services } from '../../services';

type Needs = Pick<Services, 'config' | 'host'>;

/** A file that a new rule can go into. */
export interface RulePlace {
  kind: 'workspace' | 'project' | 'team' | 'user';
  label: string;
  /** Where and for whom a rule there holds. */
  reach: string;
  path: string;
  pointerOf(list: Verdict): string[];
  /** Rejects when the rule must not go there, and may resolve with a warning for the user. */
  prepare?(list: Verdict): Promise<string | undefined>;
}

const inPermissions = (list: Verdict): string[] => ['permissions', list];

function workspacePlace(path: string): RulePlace {
  return {
    kind: 'workspace',
    label: workspaceRulesLabel,
    reach: 'in this workspace',
    path,
    pointerOf: inPermissions,
    async prepare() {
      await createWorkspaceRules(path);
      try {
        parseWorkspaceRules(Buffer.from(await readText(path)));
      } catch (error) {
        throw new Error(`${path} was not changed, since it cannot be read. ${messageOf(error)}`);
      }
      // The user may have emptied it.
      await editOnDisk(path, (text) => setValue(text, ['version'], workspaceRulesVersion));
      return undefined;
    },
  };
}

function projectPlace(path: string, folder: string): RulePlace {
  return {
    kind: 'project',
    label: `${labelOf({ path, folder }, [folder])}, which Claude Code reads too`,
    reach: 'in this project',
    path,
    pointerOf: inPermissions,
    async prepare(list) {
      const obstacle = await keepFromGit(path, folder);
      if (obstacle === undefined) return undefined;
      // A restriction holds whoever owns the file, and does no harm if it is shared.
      if (list !== 'allow') return `The rule is saved, but could be committed: ${obstacle}`;
      throw new Error(`${obstacle} Read it and keep it out of git, or allow the tool in this workspace.`);
    },
  };
}

/** The places for a rule on this server, narrowest first. */
export function rulePlaces(
  definition: Definition | undefined,
  { config, host }: Needs,
  userSettings: string,
): RulePlace[] {
  const { folders, trusted } = config.current.workspace;
  const folder = workspaceFolderOf(definition?.source) ?? folders[0];
  const places: RulePlace[] = [];
  const privatePath = config.current.workspaceRules?.source.path;
  if (privatePath !== undefined) places.push(workspacePlace(privatePath));
  if (folder !== undefined && trusted) {
    const { main } = projectOf(folder, host.home);
    if (existsSync(join(main, '.git'))) places.push(projectPlace(localSettingsPath(main), folder));
    places.push({
      kind: 'team',
      label: '.claude/settings.json, which Claude Code reads too',
      reach: 'in this project, for the whole team',
      path: sharedSettingsPath(folder),
      pointerOf: inPermissions,
    });
  }
  places.push({
    kind: 'user',
    label: 'your user settings',
    reach: 'in every workspace',
    path: userSettings,
    pointerOf: (list) => [`patchbay.${ruleSettings[list]}`],
  });
  return places;
}
