import * as vscode from 'vscode';
import { coalesce } from '../../../core/events';
import { count } from '../../../core/text';
import type { Workbench } from '../../services';
import { registerCommands } from '../../ui/commands/register';
import { GroupNode, ServerNode, WaitingNode, type TreeNode } from '../../ui/commands/targets';
import { plain } from '../../ui/plain';
import { itemOf, tooltipOf } from './tree-items';
import { faultNotes, notesOf, offeringsOf } from './tree-model';

const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
const expansionKey = 'tree.expansion.v1';

/** The Servers view. Its own state is only what the user has filtered and unfolded. */
class ServerTree implements vscode.TreeDataProvider<TreeNode> {
  readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  filter = '';

  constructor(private readonly workbench: Workbench) {}

  private get expansion(): Record<string, boolean> {
    return this.workbench.context.workspaceState.get(expansionKey, {});
  }

  /** The editor forgets the folds of nodes that a filter or a reload takes away. */
  noteFold(node: TreeNode, isExpanded: boolean): void {
    const { id } = itemOf(node, this.workbench);
    if (this.filter !== '' || id === undefined) return;
    void this.workbench.context.workspaceState.update(expansionKey, { ...this.expansion, [id]: isExpanded });
  }

  getChildren(node?: TreeNode): TreeNode[] {
    const { workbench, filter } = this;
    if (node instanceof GroupNode) return node.members;
    if (node instanceof ServerNode)
      return [...(filter ? [] : notesOf(node, workbench)), ...offeringsOf(node.server, filter)];
    if (node) return [];
    void workbench.bay.config.settle();
    const servers = workbench.bay.servers.all.filter(
      (server) => !filter || offeringsOf(server, filter).length > 0,
    );
    return [
      ...workbench.waiting.all.map((waiting) => new WaitingNode(waiting)),
      ...faultNotes(workbench),
      ...servers.map((server) => new ServerNode(server)),
    ];
  }

  getTreeItem(node: TreeNode): vscode.TreeItem {
    const item = itemOf(node, this.workbench);
    if (item.id === undefined || !(node instanceof ServerNode || node instanceof GroupNode)) return item;
    const opensItself =
      node instanceof ServerNode &&
      (this.workbench.bay.servers.all.length === 1 || node.server.status === 'error');
    item.collapsibleState = this.filter || (this.expansion[item.id] ?? opensItself) ? Expanded : Collapsed;
    if (this.filter) item.id = `filtered ${item.id}`;
    return item;
  }

  resolveTreeItem(item: vscode.TreeItem, node: TreeNode): vscode.TreeItem {
    item.tooltip = tooltipOf(node, this.workbench);
    return item;
  }
}

export function registerServerTree(workbench: Workbench): vscode.Disposable {
  const tree = new ServerTree(workbench);
  const view = vscode.window.createTreeView('patchbay.servers', {
    treeDataProvider: tree,
    showCollapseAll: true,
  });
  const refresh = coalesce(50, () => {
    const troubled = workbench.bay.servers.all.filter(({ status }) =>
      ['pending-approval', 'needs-auth', 'error'].includes(status),
    );
    const questions = workbench.waiting.all.length;
    const reasons = [
      questions > 0 && `${count(questions, 'question')} waiting`,
      troubled.length > 0 && `${count(troubled.length, 'server')} to look at`,
    ];
    view.badge = { value: questions + troubled.length, tooltip: reasons.filter(Boolean).join(', ') };
    tree.changed.fire(undefined);
  });
  const setFilter = (text: string): void => {
    tree.filter = text.trim();
    view.description = tree.filter && `matching "${plain(tree.filter, 40)}"`;
    void vscode.commands.executeCommand('setContext', 'patchbay.isFiltered', tree.filter !== '');
    refresh();
  };
  const askFilter = async (): Promise<void> => {
    await vscode.commands.executeCommand('patchbay.servers.focus');
    const input = vscode.window.createInputBox();
    input.title = 'Filter tools, resources and prompts';
    input.placeholder = 'Words from a name or description';
    input.value = tree.filter;
    input.onDidChangeValue(setFilter);
    input.onDidAccept(() => input.hide());
    input.onDidHide(() => input.dispose());
    input.show();
  };
  refresh();
  return vscode.Disposable.from(
    view,
    refresh,
    workbench.bay.onDidChange(refresh),
    workbench.waiting.onDidChange(refresh),
    view.onDidExpandElement(({ element }) => tree.noteFold(element, true)),
    view.onDidCollapseElement(({ element }) => tree.noteFold(element, false)),
    registerCommands({
      filter: askFilter,
      clearFilter: () => setFilter(''),
      reviewWaiting: (target) =>
        void (target instanceof WaitingNode ? target.waiting : workbench.waiting.all[0])?.review.take(),
    }),
  );
}
