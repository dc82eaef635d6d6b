import * as vscode from 'vscode';
import {
  hasStrings,
  inSteps,
  isArray,
  nodeAt,
  readTree,
  setValue,
  SyntaxFault,
  valueOf,
  type Event,
  type ServerSnapshot,
  type TextEdit,
} from '../../../core';
import type { EditorCopies, Services } from '../../services';

type Needs = Pick<Services, 'files'>;

/** The editor does not register this setting, so it is written as text and not through its API. */
export const deniedServers = 'chat.mcp.deniedServers';

const firstMinorVersionWithCopies = 118;

function listIn(text: string): unknown[] {
  const tree = readTree(text, [deniedServers]);
  const node = tree instanceof SyntaxFault ? undefined : nodeAt(tree.root, [deniedServers]);
  const list = node && valueOf(node);
  return isArray(list) ? list : [];
}

const nameIn = (item: unknown): string | undefined =>
  hasStrings(item, 'serverName') ? item.serverName : undefined;

/** Reads and writes the setting that stops the editor's own copies. */
export class DeniedServersSetting implements EditorCopies {
  readonly exist = Number(vscode.version.split('.')[1]) >= firstMinorVersionWithCopies;
  readonly onDidChange: Event<void> = (listener) =>
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(deniedServers)) listener();
    });

  constructor(private readonly services: Needs) {}

  get stopped(): string[] {
    const list = vscode.workspace.getConfiguration().inspect(deniedServers)?.globalValue;
    return (isArray(list) ? list : []).flatMap((item) => nameIn(item) ?? []);
  }

  /** The editor reads the root file even where another source wins here. */
  hasCopy({ definition }: ServerSnapshot): boolean {
    if (!this.exist || !definition) return false;
    const isInRootFile = [definition, ...definition.hides].some(
      ({ source }) => source.scope === 'project' && source.format === 'mcp-json',
    );
    return isInRootFile && !this.stopped.includes(definition.name);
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
    await this.services.files.change(this.services.files.userSettings, (text) =>
      inSteps(text, names.map(add)),
    );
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
    await this.services.files.change(this.services.files.userSettings, (text) =>
      inSteps(text, names.map(remove)),
    );
  }
}
