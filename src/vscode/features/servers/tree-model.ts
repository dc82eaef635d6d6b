import { labelOf } from '../../../core/permissions/rules';
import type { Server } from '../../../core/servers/server';
import { scopeOf, troubleOf } from '../../../core/servers/summary';
import type { Workbench } from '../../services';
import { action, commandOn } from '../../ui/commands/register';
import {
  GroupNode,
  NoteNode,
  PromptNode,
  ResourceNode,
  ToolNode,
  type ServerNode,
  type TreeNode,
} from '../../ui/commands/targets';
import { showEntry } from '../../ui/files/show-entry';

/** The editor is sent every child of an open node at each refresh, so longer lists come in pages. */
const pageSize = 200;

function paged(server: Server, noun: string, members: TreeNode[]): TreeNode[] {
  if (members.length <= pageSize) return members;
  return Array.from({ length: Math.ceil(members.length / pageSize) }, (_, page) => {
    const slice = members.slice(page * pageSize, (page + 1) * pageSize);
    return new GroupNode(
      server,
      `${noun} ${page * pageSize + 1}–${page * pageSize + slice.length}`,
      'list-flat',
      slice,
    );
  });
}

/** What a server offers, less what does not hold each word of the filter. */
export function offeringsOf(server: Server, filter: string): TreeNode[] {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  const fits = (item: { name: string; title?: string; description?: string }): boolean =>
    words.every((word) =>
      [server.id, item.name, item.title, item.description].some((text) => text?.toLowerCase().includes(word)),
    );
  const { resources = [], templates = [], prompts = [] } = server.catalog ?? {};
  const group = (label: string, icon: string, members: TreeNode[]): TreeNode[] =>
    members.length > 0 && !server.block
      ? [new GroupNode(server, label, icon, paged(server, label, members))]
      : [];
  return [
    ...paged(
      server,
      'Tools',
      server.tools.filter(fits).map((tool) => new ToolNode(server, tool)),
    ),
    ...group(
      'Resources',
      'files',
      [...resources, ...templates].filter(fits).map((resource) => new ResourceNode(server, resource)),
    ),
    ...group(
      'Prompts',
      'comment-discussion',
      prompts.filter(fits).map((prompt) => new PromptNode(server, prompt)),
    ),
  ];
}

function nextStep(server: Server): [command: string, title: string] {
  if (server.status === 'pending-approval') return ['approveServers', 'Approve'];
  if (server.status === 'needs-auth') return ['signIn', 'Sign In'];
  if (server.block?.kind === 'disabled') return ['enableServer', 'Enable'];
  if (server.failure?.needs === 'value') return ['startServer', 'Start'];
  return server.block ? ['openEntry', 'Go to Entry'] : ['showLog', 'Show Log'];
}

export function notesOf(node: ServerNode, workbench: Workbench): NoteNode[] {
  const { server } = node;
  const { folders } = workbench.bay.config.current.workspace;
  const trouble = troubleOf(server);
  const notes: NoteNode[] = [];
  if (trouble !== undefined) {
    notes.push(
      new NoteNode(
        trouble,
        server.status === 'error' ? 'error' : 'info',
        commandOn(...nextStep(server), node),
      ),
    );
  } else if (!server.catalog && server.status === 'disconnected') {
    notes.push(new NoteNode('Start it to list its tools.', 'info', commandOn('startServer', 'Start', node)));
  }
  if (workbench.copies.isUnguarded(server)) {
    const text = 'VS Code runs its own copy, which ignores your deny and ask rules.';
    notes.push(new NoteNode(text, 'warning', commandOn('stopEditorCopies', 'Stop the Copy', node)));
  }
  for (const notice of server.notices)
    notes.push(new NoteNode(notice, 'warning', commandOn('showLog', 'Show Log', node)));
  for (const hidden of server.definition?.hides ?? []) {
    const text = `Hides the ${scopeOf(hidden.source, folders)} entry in ${labelOf(hidden.source, folders)}`;
    notes.push(
      new NoteNode(
        text,
        'info',
        action('Go to Entry', () => showEntry(hidden, workbench)),
      ),
    );
  }
  return notes;
}

export function faultNotes({ bay, files }: Workbench): NoteNode[] {
  const { faults, workspace } = bay.config.current;
  return faults.map(({ source, reason, hasLastGood }) => {
    const effect = hasLastGood ? ' Its last good content stays in use.' : '';
    const text = `${labelOf(source, workspace.folders)} cannot be read. ${reason}${effect}`;
    return new NoteNode(
      text,
      'error',
      action('Open File', () => files.show(source.path)),
    );
  });
}
