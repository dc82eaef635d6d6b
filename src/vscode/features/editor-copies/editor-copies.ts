import * as vscode from 'vscode';
import { setValue } from '../../../core/config/entries/edits';
import { nodeAt, valueOf } from '../../../core/config/jsonc/nodes';
import { inSteps, type TextEdit } from '../../../core/config/jsonc/text';
import { readTree, SyntaxFault } from '../../../core/config/jsonc/tree';
import { hasStrings, isArray } from '../../../core/json';
import type { Server } from '../../../core/servers/server';
import type { Patchbay } from '../../../core/service/core';
import type { Files } from '../../ui/files/files';

/** The editor does not register this setting, so it is written as text and not through its API. */
export const deniedServers = 'chat.mcp.deniedServers';

const firstVersionToRunTheFile = 118;

function listIn(text: string): unknown[] {
  const tree = readTree(text, [deniedServers]);
  const node = tree instanceof SyntaxFault ? undefined : nodeAt(tree.root, [deniedServers]);
  const list = node && valueOf(node);
  return isArray(list) ? list : [];
}

const nameIn = (item: unknown): string | undefined =>
  hasStrings(item, 'serverName') ? item.serverName : undefined;

/** The copies of a root `.mcp.json`'s servers that newer versions of VS Code run by themselves, outside our rules. */
export class EditorCopies {
  readonly exist = Number(vscode.version.split('.')[1]) >= firstVersionToRunTheFile;

  constructor(
    private readonly bay: Patchbay,
    private readonly files: Files,
  ) {}

  /** The names whose copies are stopped, in every workspace. */
  get stopped(): string[] {
    const list = vscode.workspace.getConfiguration().get(deniedServers);
    return (isArray(list) ? list : []).flatMap((item) => nameIn(item) ?? []);
  }

  /** Whether the editor may run a copy of it. The editor reads the root file even where another source wins here. */
  hasCopy({ definition }: Server): boolean {
    if (!this.exist || !definition) return false;
    const isInRootFile = [definition, ...definition.hides].some(
      ({ source }) => source.scope === 'project' && source.format === 'mcp-json',
    );
    return isInRootFile && !this.stopped.includes(definition.name);
  }

  /** Whether it has deny or ask rules that a copy would ignore. */
  isUnguarded(server: Server): boolean {
    return this.hasCopy(server) && this.bay.policy.restricts(server);
  }

  async stop(names: readonly string[]): Promise<void> {
    const add =
      (serverName: string) =>
      (text: string): TextEdit[] => {
        const list = listIn(text);
        return list.some((item) => nameIn(item) === serverName)
          ? []
          : setValue(text, [deniedServers, list.length], { serverName });
      };
    await this.files.change(this.files.userSettings, (text) => inSteps(text, names.map(add)));
  }

  async restore(names: readonly string[]): Promise<void> {
    const remove =
      (name: string) =>
      (text: string): TextEdit[] => {
        const list = listIn(text);
        const index = list.findIndex((item) => nameIn(item) === name);
        return index < 0
          ? []
          : setValue(text, list.length === 1 ? [deniedServers] : [deniedServers, index], undefined);
      };
    await this.files.change(this.files.userSettings, (text) => inSteps(text, names.map(remove)));
  }
}
