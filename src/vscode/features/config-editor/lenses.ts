import * as vscode from 'vscode';
import { coalesce } from '../../../core/events';
import { fingerprint } from '../../../core/json';
import { scopeOf, summaryOf, troubleOf } from '../../../core/servers/summary';
import type { Workbench } from '../../services';
import { onServer } from '../../ui/commands/applicability';
import { action, commandOn } from '../../ui/commands/register';
import { ServerNode } from '../../ui/commands/targets';
import { showEntry } from '../../ui/files/show-entry';
import { rangeOf } from '../../ui/files/text-documents';
import { plain } from '../../ui/plain';
import { configDocuments, entriesIn, type WrittenEntry } from './entries';

const actions: [keyof typeof onServer, string][] = [
  ['approveServers', 'Approve…'],
  ['signIn', 'Sign In'],
  ['enableServer', 'Enable'],
  ['startServer', 'Start'],
  ['stopServer', 'Stop'],
  ['restartServer', 'Restart'],
  ['showLog', 'Log'],
];

/** Newer editors draw a Start lens of their own on the same line, so ours begin with our name and have no icons after it. */
const heading = (text: string): string => `$(plug)\u00a0Patchbay: ${text}`;

function commandsOf({ parsed, server, isHidden }: WrittenEntry, workbench: Workbench): vscode.Command[] {
  const { bay, copies } = workbench;
  const definition = server?.definition;
  if (!server || !definition) return [];
  if (isHidden) {
    const scope = scopeOf(definition.source, bay.config.current.workspace.folders);
    return [action(heading(`hidden by the ${plain(scope)} entry`), () => showEntry(definition, workbench))];
  }
  const node = new ServerNode(server);
  const isEdited = fingerprint(parsed.entry) !== fingerprint(definition.entry);
  const title = heading(`${summaryOf(server, bay)}${isEdited ? ' · save to apply' : ''}`);
  return [
    {
      title,
      tooltip: troubleOf(server) ?? 'Show in the MCP view. The tokens are an estimate.',
      command: 'patchbay.servers.focus',
    },
    ...actions
      .filter(([name]) => onServer[name](server, workbench))
      .map(([name, label]) => commandOn(name, label, node)),
    ...(copies.isUnguarded(server)
      ? [commandOn('stopEditorCopies', "$(warning)\u00a0VS Code's copy ignores your rules", node)]
      : []),
  ];
}

export function registerLenses(workbench: Workbench): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  const refresh = coalesce(50, () => changed.fire());
  return vscode.Disposable.from(
    refresh,
    workbench.bay.onDidChange(refresh),
    vscode.languages.registerCodeLensProvider(configDocuments, {
      onDidChangeCodeLenses: changed.event,
      provideCodeLenses: (document) =>
        entriesIn(document, workbench).flatMap((entry) =>
          commandsOf(entry, workbench).map(
            (command) => new vscode.CodeLens(rangeOf(document, entry.parsed.nameSpan), command),
          ),
        ),
    }),
  );
}
