import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { grantsIn, parseSettingsFile } from '../core/config/claude-files';
import { editOnDisk, readText } from '../core/config/edit-on-disk';
import { appendToList, removeFromList } from '../core/config/edits';
import { isPrivateToUser } from '../core/config/git';
import { nodeAt, valueOf } from '../core/config/nodes';
import { gitRootOf } from '../core/config/project';
import { localSettingsPath } from '../core/config/sources';
import type { ConfigStore } from '../core/config/store';
import { inSteps, insert, type Span } from '../core/config/text';
import { readTree, SyntaxFault } from '../core/config/tree';
import type { Decision } from '../core/policy/decision';
import type { Verdict } from '../core/policy/rule';
import { ruleSettings, verdicts } from '../core/policy/rules';
import type { Server } from '../core/servers/server';
import type { Files } from './files';

/** A file that a new rule can go into. */
export interface RulePlace {
  label: string;
  /** Where and for whom a rule there holds. */
  reach: string;
  path: string;
  shared: boolean;
  pointerOf(list: Verdict): string[];
  prepare?(): Promise<void>;
}

const inClaudeFile = (list: Verdict): string[] => ['permissions', list];

/** A `.gitignore` that also names itself leaves nothing for the user to commit. */
async function keepFromGit(path: string, folder: string): Promise<void> {
  if (await isPrivateToUser(path, folder)) return;
  // Once git ignores the file it counts as the user's own, along with whatever it came with.
  if (grantsIn(parseSettingsFile(Buffer.from(await readText(path)))))
    throw new Error(
      `${path} holds servers, approvals or allow rules, and git does not ignore it. Read it and have git ignore it, or use your user settings.`,
    );
  const ignoreFile = join(dirname(path), '.gitignore');
  if (!existsSync(ignoreFile))
    await editOnDisk(ignoreFile, () => [insert(0, '/.gitignore\n/settings.local.json\n')]);
  if (await isPrivateToUser(path, folder)) return;
  throw new Error(
    `git does not ignore ${path}, so the rule would be shared. Ignore and untrack that file, or use your user settings.`,
  );
}

/** Writes rules, and finds them again. */
export class RuleFiles {
  private readonly config: ConfigStore;

  constructor(
    core: ConfigStore | { config: ConfigStore },
    private readonly files: Files,
  ) {
    this.config = 'config' in core ? core.config : core;
  }

  placesFor({ definition }: Server): RulePlace[] {
    const { folders, trusted } = this.config.current.workspace;
    const folder = definition?.source.folder ?? folders[0];
    const user: RulePlace = {
      label: 'your user settings',
      reach: 'in every workspace',
      path: this.files.userSettings,
      shared: false,
      pointerOf: (list) => [`patchbay.${ruleSettings[list]}`],
    };
    if (folder === undefined || !trusted) return [user];
    const local: RulePlace = {
      label: '.claude/settings.local.json, which git ignores and Claude Code reads too',
      reach: 'in this project',
      path: localSettingsPath(folder),
      shared: false,
      pointerOf: inClaudeFile,
      prepare: () => keepFromGit(localSettingsPath(folder), folder),
    };
    const team: RulePlace = {
      label: '.claude/settings.json, which Claude Code reads too',
      reach: 'in this project, for the whole team',
      path: join(folder, '.claude', 'settings.json'),
      shared: true,
      pointerOf: inClaudeFile,
    };
    return [...(gitRootOf(folder) === undefined ? [] : [local]), team, user];
  }

  /** Also takes the same rule out of that file's other lists. */
  async add(place: RulePlace, list: Verdict, rule: string): Promise<void> {
    await place.prepare?.();
    const steps = verdicts.map(
      (other) => (text: string) =>
        (other === list ? appendToList : removeFromList)(text, place.pointerOf(other), rule),
    );
    await this.files.change(place.path, (text) => inSteps(text, steps));
  }

  /** Opens the file behind a decision, at its rule. */
  async reveal({ origin, rule }: Decision): Promise<void> {
    if (!origin) return;
    await this.files.show(origin.path, (text): Span | undefined => {
      const tree = readTree(text, origin.pointer);
      if (tree instanceof SyntaxFault) return tree.span;
      const list = nodeAt(tree.root, origin.pointer);
      return (
        (list?.type === 'array' && list.members.find((member) => valueOf(member) === rule?.text)) || list
      );
    });
  }
}
