import * as vscode from 'vscode';
import { coalesce, fingerprint, scopeOf, summaryOf, troubleOf } from '../../../core';
import type { Services } from '../../services';
import { onServer } from '../../ui/commands/applicability';
import { action, commandOn } from '../../ui/commands/register';
import { ServerTarget } from '../../ui/commands/targets';
import { showEntry } from '../../ui/files/show-entry';
import { rangeOf } from '../../ui/files/text-documents';
import { plain } from '../../ui/plain-text';
import { configDocuments, entriesIn, type WrittenEntry } from './written-entries';

type Needs = Pick<Services, 'config' | 'editorCopies' | 'files' | 'onChange' | 'permissions' | 'servers'>;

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

function commandsOf({ parsed, server, isHidden }: WrittenEntry, services: Needs): vscode.Command[] {
  const { editorCopies } = services;
  const definition = server?.definition;
  if (!server || !definition) return [];
  if (isHidden) {
    const scope = scopeOf(definition.source, services.config.current.workspace.folders);
    return [action(heading(`hidden by the ${plain(scope)} entry`), () => showEntry(definition, services))];
  }
  const target = new ServerTarget(server);
  const isEdited = fingerprint(parsed.entry) !== fingerprint(definition.entry);
  const title = heading(`${summaryOf(server, services)}${isEdited ? ' · save to apply' : ''}`);
  return [
    {
      title,
      tooltip: troubleOf(server) ?? 'Show in the MCP view. The tokens are an estimate.',
      command: 'patchbay.servers.focus',
    },
    ...actions
      .filter(([name]) => onServer[name](server, services))
      .map(([name, label]) => commandOn(name, label, target)),
    ...(editorCopies.isUnguarded(server)
      ? [commandOn('stopEditorCopies', "$(warning)\u00a0VS Code's copy ignores your rules", target)]
      : []),
  ];
}

export function registerLenses(services: Needs): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  const published = new WeakMap<vscode.TextDocument, string>();
  const lensesOf = (document: vscode.TextDocument): vscode.CodeLens[] =>
    entriesIn(document, services).flatMap((entry) =>
      commandsOf(entry, services).map(
        (command) => new vscode.CodeLens(rangeOf(document, entry.parsed.nameSpan), command),
      ),
    );
  const lookOf = (lenses: vscode.CodeLens[]): string =>
    JSON.stringify(lenses.map(({ command }) => [command?.title, command?.tooltip, command?.command]));
  // The editor drops a click on a lens that it is replacing, so they are published again only when they differ.
  const refresh = coalesce(50, () => {
    const differs = (document: vscode.TextDocument): boolean =>
      published.has(document) && published.get(document) !== lookOf(lensesOf(document));
    if (vscode.workspace.textDocuments.some(differs)) changed.fire();
  });
  return vscode.Disposable.from(
    refresh,
    services.onChange(['config', 'server', 'permissions'], refresh),
    services.editorCopies.onDidChange(refresh),
    vscode.languages.registerCodeLensProvider(configDocuments, {
      onDidChangeCodeLenses: changed.event,
      provideCodeLenses(document) {
        const lenses = lensesOf(document);
        published.set(document, lookOf(lenses));
        return lenses;
      },
    }),
  );
}
