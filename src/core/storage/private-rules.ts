import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { FileFault } from '../config/assemble';
import type { Source } from '../config/sources/source';
import type { Workspace } from '../config/workspace';
import type { Event } from '../events';
import { isArray } from '../json';
import { holdsState, rulesFileIn } from './layout';
import type { Placement } from './placement';
import type { SharedFormat, SharedMap } from './shared-map';
import type { SharedState } from './shared-state';

/** For each workspace that has rules, its folders in this project, from the root of their checkout. */
const workspacesFormat: SharedFormat<string[]> = {
  name: 'workspaces',
  isItem: (value): value is string[] => isArray(value) && value.every((item) => typeof item === 'string'),
  holdsRestrictions: true,
  stricter: (a) => a,
};

function rulesSource(path: string): Source {
  return { format: 'workspace-rules', scope: 'user', path, pointer: ['mcpServers'], shared: false };
}

/** `writtenFor` is where the file's relative paths start. */
function inherited(path: string, folder: string, writtenFor: string): Source {
  return { ...rulesSource(path), folder, inheritedFrom: writtenFor };
}

/**
 * Finds the files of the user's private rules. Each workspace has one. Its allow rules hold in that workspace
 * alone, and its ask and deny rules in the whole of each project that the workspace has a folder in.
 */
export class PrivateRules {
  /** Fires when another process has changed which files there are. */
  readonly onDidChange: Event<void>;
  /** A file in the editor's storage that could not be moved here. Its restrictions hold from where it is. */
  leftBehind: string | undefined;
  private readonly workspaces: SharedMap<string[]>;
  /** The placement under which this workspace was last listed. */
  private listed: Placement | undefined;

  constructor(private readonly state: SharedState) {
    this.workspaces = state.open(workspacesFormat);
    this.onDidChange = this.workspaces.onDidChange;
  }

  /** The workspace's own file comes first. */
  sourcesOf(workspace: Workspace): Source[] {
    const { stateFolder, workspaceId, folders } = this.state.follow(workspace);
    const { leftBehind } = this;
    const unmoved =
      leftBehind === undefined ? [] : folders.map(({ path }) => inherited(leftBehind, path, path));
    if (stateFolder === undefined) return unmoved;
    const others = folders.flatMap(({ path, root, project }) =>
      this.workspaces
        .fileOf(project)
        .entries()
        .filter(([id]) => id !== workspaceId)
        .flatMap(([id, ways]) =>
          ways.map((way) => inherited(rulesFileIn(stateFolder, id), path, join(root, way))),
        ),
    );
    return [rulesSource(rulesFileIn(stateFolder, workspaceId)), ...others, ...unmoved];
  }

  /** The places that may hide a deny rule: a list of workspaces that cannot be read, and a state folder that is ignored. */
  get faults(): FileFault[] {
    const { placement } = this.state;
    const lists = placement.projects.flatMap((project): FileFault[] => {
      const file = this.workspaces.fileOf(project);
      const loss = file.loss ?? file.keys.map((id) => file.lossOf(id)).find(Boolean);
      if (loss === undefined) return [];
      const path = join(placement.folderOf(project) ?? '', `${workspacesFormat.name}.json`);
      const reason = `${loss} Delete it, then open each workspace that has rules of yours.`;
      return [{ source: inherited(path, project, project), reason, hasLastGood: false }];
    });
    const folders = placement.ignored
      .filter(({ folder }) => holdsState(folder))
      .map(({ variable, folder }): FileFault => ({
        source: { ...rulesSource(folder), format: 'rule-mirror' },
        reason: `${variable} leads into this project, so it is ignored. Move that folder out of the project.`,
        hasLastGood: false,
      }));
    return [...lists, ...folders];
  }

  /** Lists this workspace with its projects once it has a file of rules, and takes it off those that it has left. */
  async publish(): Promise<void> {
    const { placement } = this.state;
    const { stateFolder, workspaceId, projects } = placement;
    if (stateFolder === undefined || !existsSync(rulesFileIn(stateFolder, workspaceId))) return;
    const earlier = this.listed?.workspaceId === workspaceId ? this.listed.projects : [];
    const left = earlier.filter((project) => !projects.includes(project));
    for (const project of left) this.workspaces.fileOf(project).put(workspaceId, undefined);
    this.listed = placement;
    if (this.enter(workspaceId) || left.length > 0) await this.workspaces.flush();
  }

  /** Makes the restrictions of a file hold in this workspace's projects. Resolves with whether that is saved. */
  list(id: string): Promise<boolean> {
    this.enter(id);
    return this.workspaces.flush();
  }

  /** Says whether any list lacked it. */
  private enter(id: string): boolean {
    const { folders, projects } = this.state.placement;
    let wasMissing = false;
    for (const project of projects) {
      const ways = folders.filter((folder) => folder.project === project).map(({ fromRoot }) => fromRoot);
      const file = this.workspaces.fileOf(project);
      if (JSON.stringify(file.get(id)) === JSON.stringify(ways)) continue;
      file.put(id, ways);
      wasMissing = true;
    }
    return wasMissing;
  }
}
