import * as vscode from 'vscode';
import { coalesce, count, type ServerSnapshot } from '../../../core';
import type { Services } from '../../services';
import { registerCommands } from '../../ui/commands/register';
import { plain } from '../../ui/plain-text';
import { KeyedTree, type TreeNode, type TreeRow } from '../../ui/tree/keyed-tree';
import { catalogRows, filteredCatalog } from './catalog-rows';
import { fileFaultRows, serverNoteRows } from './note-rows';
import { serverRow, waitingRow } from './rows';

type Needs = Pick<
  Services,
  'config' | 'context' | 'files' | 'onChange' | 'permissions' | 'servers' | 'waiting'
>;

const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
const expansionKey = 'tree.expansion.v1';

/** The rows of the Servers view. Its own state is only what the user has filtered and unfolded. */
class ServerRows {
  filter = '';

  constructor(private readonly services: Needs) {}

  private get expansion(): Record<string, boolean> {
    return this.services.context.workspaceState.get(expansionKey, {});
  }

  /** The editor forgets the folds of rows that a filter or a reload takes away. */
  rememberFold({ row }: TreeNode, isExpanded: boolean): void {
    if (this.filter === '')
      void this.services.context.workspaceState.update(expansionKey, {
        ...this.expansion,
        [row.id]: isExpanded,
      });
  }

  roots(): TreeRow[] {
    const { services, filter } = this;
    void services.config.settle();
    const { all } = services.servers;
    const servers = all.filter(
      (server) => !filter || Object.values(filteredCatalog(server, filter)).some((items) => items.length > 0),
    );
    const rowOf = (server: ServerSnapshot): TreeRow => {
      const children = (): TreeRow[] => [
        ...(filter ? [] : serverNoteRows(server, services)),
        ...catalogRows(server, filter, services),
      ];
      return this.foldable(
        { ...serverRow(server, services), children },
        all.length === 1 || server.status === 'error',
      );
    };
    return [...services.waiting.all.map(waitingRow), ...fileFaultRows(services), ...servers.map(rowOf)];
  }

  /** A filter unfolds all that it leaves, under other ids, so that the user's own folds come back after it. */
  private foldable(row: TreeRow, opensItself = false): TreeRow {
    const { id, children } = row;
    if (!children) return row;
    return {
      ...row,
      id: this.filter ? `filtered ${id}` : id,
      collapsibleState: this.filter || (this.expansion[id] ?? opensItself) ? Expanded : Collapsed,
      children: () => children().map((child) => this.foldable(child)),
    };
  }
}

export function registerServerTree(services: Needs): vscode.Disposable {
  const rows = new ServerRows(services);
  const tree = new KeyedTree(() => rows.roots());
  const view = vscode.window.createTreeView('patchbay.servers', {
    treeDataProvider: tree,
    showCollapseAll: true,
  });
  const refresh = coalesce(50, () => {
    const troubled = services.servers.all.filter(({ status }) =>
      ['pending-approval', 'needs-auth', 'error'].includes(status),
    );
    const questions = services.waiting.all.length;
    const reasons = [
      questions > 0 && `${count(questions, 'question')} waiting`,
      troubled.length > 0 && `${count(troubled.length, 'server')} to look at`,
    ];
    view.badge = { value: questions + troubled.length, tooltip: reasons.filter(Boolean).join(', ') };
    tree.refresh();
  });
  const setFilter = (text: string): void => {
    rows.filter = text.trim();
    view.description = rows.filter && `matching "${plain(rows.filter, 40)}"`;
    void vscode.commands.executeCommand('setContext', 'patchbay.isFiltered', rows.filter !== '');
    refresh();
  };
  const askFilter = async (): Promise<void> => {
    await vscode.commands.executeCommand('patchbay.servers.focus');
    const input = vscode.window.createInputBox();
    input.title = 'Filter tools, resources and prompts';
    input.placeholder = 'Words from a name or description';
    input.value = rows.filter;
    input.onDidChangeValue(setFilter);
    input.onDidAccept(() => input.hide());
    input.onDidHide(() => input.dispose());
    input.show();
  };
  refresh();
  return vscode.Disposable.from(
    view,
    refresh,
    services.onChange(['config', 'server', 'permissions'], refresh),
    services.waiting.onDidChange(refresh),
    view.onDidExpandElement(({ element }) => rows.rememberFold(element, true)),
    view.onDidCollapseElement(({ element }) => rows.rememberFold(element, false)),
    registerCommands({
      filter: askFilter,
      clearFilter: () => setFilter(''),
    }),
  );
}
