import * as vscode from 'vscode';
import { asWritten, coalesce, fingerprint, scopeOf, summaryOf, troubleOf } from '../../../core';
import type { Services } from '../../services';
import { onServer } from '../../ui/commands/applicability';
import { action, commandOn } from '../../ui/commands/register';
import { ServerTarget } from '../../ui/commands/targets';
import { showEntry } from '../../ui/files/show-entry';
import { rangeOf } from '../../ui/files/text-documents';
import { plain } from '../../ui/plain-text';
import { configPathOf, entriesIn, type WrittenEntry } from './written-entries';

type Needs = Pick<Services, 'config' | 'files' | 'onChange' | 'permissions' | 'servers'>;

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
  const definition = server?.definition;
  if (!server || !definition) return [];
  if (isHidden) {
    const scope = scopeOf(definition.source, services.config.current.workspace.folders);
    return [action(heading(`hidden by the ${plain(scope)} entry`), () => showEntry(definition, services))];
  }
  const target = new ServerTarget(server);
  const isEdited = fingerprint(parsed.entry) !== fingerprint(definition.entry && asWritten(definition.entry));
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
  ];
}

function lensesOf(document: vscode.TextDocument, services: Needs): vscode.CodeLens[] {
  return entriesIn(document, services).flatMap((entry) =>
    commandsOf(entry, services).map(
      (command) => new vscode.CodeLens(rangeOf(document, entry.parsed.nameSpan), command),
    ),
  );
}

function signatureOf(lenses: vscode.CodeLens[]): string {
  return JSON.stringify(lenses.map(({ command }) => [command?.title, command?.tooltip, command?.command]));
}

/** Only the folder's name and the file's, which are spelled the same on both sides of a remote window. */
function globOf({ uri }: vscode.TextDocument): string {
  const names = uri.fsPath.split(/[\\/]/).filter(Boolean).slice(-2);
  return ['**', ...names.map((name) => name.replace(/[^\w.-]/g, '?'))].join('/');
}

/** The editor redraws every file that a provider serves when it announces a change, so each file has its own. */
class FileLenses implements vscode.CodeLensProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeCodeLenses = this.changed.event;
  private readonly published = new WeakMap<vscode.TextDocument, string>();
  private readonly registration: vscode.Disposable;

  constructor(
    private readonly glob: string,
    private readonly services: Needs,
  ) {
    this.registration = vscode.languages.registerCodeLensProvider({ pattern: glob }, this);
  }

  provideCodeLenses(document: vscode.TextDocument): vscode.CodeLens[] {
    if (globOf(document) !== this.glob) return [];
    const lenses = lensesOf(document, this.services);
    this.published.set(document, signatureOf(lenses));
    return lenses;
  }

  /** Announces a change only where the lenses would differ. */
  refresh(): void {
    const differs = (document: vscode.TextDocument): boolean =>
      this.published.has(document) &&
      this.published.get(document) !== signatureOf(lensesOf(document, this.services));
    if (vscode.workspace.textDocuments.some(differs)) this.changed.fire();
  }

  dispose(): void {
    this.registration.dispose();
  }
}

export function registerLenses(services: Needs): vscode.Disposable {
  // A provider outlasts its file's tab, since adding or removing one redraws the lenses of every file.
  const providers = new Map<string, FileLenses>();
  const serve = (document: vscode.TextDocument): void => {
    if (configPathOf(document, services) === undefined) return;
    const glob = globOf(document);
    if (!providers.has(glob)) providers.set(glob, new FileLenses(glob, services));
  };
  const serveAll = (): void => vscode.workspace.textDocuments.forEach(serve);
  const refresh = coalesce(50, () => providers.forEach((provider) => provider.refresh()));
  serveAll();
  return vscode.Disposable.from(
    refresh,
    vscode.workspace.onDidOpenTextDocument(serve),
    services.onChange(['config'], serveAll),
    services.onChange(['config', 'server', 'permissions'], refresh),
    new vscode.Disposable(() => providers.forEach((provider) => provider.dispose())),
  );
}
