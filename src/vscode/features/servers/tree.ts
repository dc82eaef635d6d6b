import * as vscode from 'vscode';
import { coalesce, count, logged, type Refusal, type ServerSnapshot } from '../../../core';
import type { Services } from '../../services';
import { registerCommands } from '../../ui/commands/register';
import { RefusalTarget } from '../../ui/commands/targets';
import { plain } from '../../ui/plain-text';
import { KeyedTree, type TreeNode, type TreeRow } from '../../ui/tree/keyed-tree';
import { catalogRows, filteredCatalog } from './catalog-rows';
import { fileFaultRows, serverNoteRows } from './note-rows';
import { serverRow, waitingRow } from './rows';
import { sandboxRows } from './sandbox-rows';

type Needs = Pick<
  Services,
  'agentCopies' | 'config' | 'context' | 'files' | 'host' | 'onChange' | 'permissions' | 'servers' | 'waiting'
>;

const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
const expansionKey = 'tree.expansion.v1';
/** An agent can be connected from the command line, in files that nothing watches. */
const agentPollMilliseconds = 1000;

/** The rows of the Servers view. Its own state is only what the user has filtered, dismissed and unfolded. */
class ServerRows {
  filter = '';
  readonly dismissed = new WeakSet<Refusal>();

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

  /** Nothing is granted to a server that may not run. */
  refusalsOf({ block, refusals }: ServerSnapshot): Refusal[] {
    return block ? [] : refusals.filter((refusal) => !this.dismissed.has(refusal));
  }

  roots(): TreeRow[] {
    const { services, filter } = this;
    void services.config.settle();
    const { all } = services.servers;
    const servers = all.filter(
      (server) => !filter || Object.values(filteredCatalog(server, filter)).some((items) => items.length > 0),
    );
    const rowOf = (server: ServerSnapshot): TreeRow => {
      const refusals = this.refusalsOf(server);
      const children = (): TreeRow[] => [
        ...(filter ? [] : [...serverNoteRows(server, services), ...sandboxRows(server, refusals, services)]),
        ...catalogRows(server, filter, services),
      ];
      return this.foldable(
        { ...serverRow(server, refusals.length, services), children },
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
    const troubled = services.servers.all.filter(
      (server) =>
        ['pending-approval', 'needs-auth', 'error'].includes(server.status) ||
        rows.refusalsOf(server).length > 0,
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
  const checkAgents = (): void => {
    if (services.servers.all.some(({ confinement }) => confinement?.sandbox))
      services.agentCopies.check('stale').catch(logged('The agents could not be checked', 'debug'));
  };
  let timer: NodeJS.Timeout | undefined;
  const followAgents = (): void => {
    clearInterval(timer);
    if (view.visible) timer = setInterval(checkAgents, agentPollMilliseconds);
  };
  followAgents();
  refresh();
  return vscode.Disposable.from(
    view,
    refresh,
    services.onChange(['config', 'server', 'permissions'], refresh),
    services.waiting.onDidChange(refresh),
    services.agentCopies.onDidChange(refresh),
    view.onDidChangeVisibility(followAgents),
    new vscode.Disposable(() => clearInterval(timer)),
    view.onDidExpandElement(({ element }) => rows.rememberFold(element, true)),
    view.onDidCollapseElement(({ element }) => rows.rememberFold(element, false)),
    registerCommands({
      filter: askFilter,
      clearFilter: () => setFilter(''),
      dismissRefusal(target) {
        if (target instanceof RefusalTarget) rows.dismissed.add(target.refusal);
        refresh();
      },
    }),
  );
}
