import * as vscode from 'vscode';
import { log, parseSavedCalls, savedCallsGlob } from '../../../core';
import type { Services } from '../../services';
import { action } from '../../ui/commands/register';
import { rangeOf } from '../../ui/files/text-documents';
import { watchFiles } from '../../ui/files/watchers';
import { plain } from '../../ui/plain-text';
import { findSavedCallFiles } from './find-files';
import type { TestCall } from './test-run';

type Needs = Pick<Services, 'dialogs' | 'mask' | 'permissions' | 'toolChanges' | 'toolbox'>;

const savedCallFiles = { scheme: 'file', pattern: savedCallsGlob };

/** Saved calls as tests: an item for each file, and under it one for each call. */
class SavedCallTests implements vscode.Disposable {
  private readonly controller = vscode.tests.createTestController('patchbay', 'Saved MCP Calls');
  private readonly profile = this.controller.createRunProfile(
    'Run',
    vscode.TestRunProfileKind.Run,
    (request) => this.run(request),
    true,
  );
  private readonly calls = new WeakMap<vscode.TestItem, TestCall>();

  constructor(private readonly services: Needs) {
    // The workspace is searched only once the user looks for tests.
    this.controller.resolveHandler = this.controller.refreshHandler = () => this.discover();
  }

  /** The editor's copy counts where there is one, since it is what the user sees. */
  async load(uri: vscode.Uri): Promise<void> {
    try {
      await vscode.workspace.fs.stat(uri);
      this.read(await vscode.workspace.openTextDocument(uri));
    } catch (error) {
      log.debug(`${uri.fsPath} gives no tests`, error);
      this.controller.items.delete(String(uri));
    }
  }

  read(document: vscode.TextDocument): vscode.TestItem {
    const { controller } = this;
    const { uri } = document;
    const { calls, fault } = parseSavedCalls(document.getText());
    const file =
      controller.items.get(String(uri)) ??
      controller.createTestItem(String(uri), plain(vscode.workspace.asRelativePath(uri)), uri);
    controller.items.add(file);
    file.error = fault;
    const repeats = new Map<string, number>();
    const items = calls.map((call) => {
      const repeat = (repeats.get(call.name) ?? 0) + 1;
      repeats.set(call.name, repeat);
      const id = JSON.stringify([call.name, repeat]);
      const item = file.children.get(id) ?? controller.createTestItem(id, plain(call.name), uri);
      Object.assign(item, { range: rangeOf(document, call.span), description: plain(call.tool) });
      this.calls.set(item, { ...call, item });
      return item;
    });
    file.children.replace(items);
    return file;
  }

  lenses(document: vscode.TextDocument): vscode.CodeLens[] {
    const file = this.read(document);
    const lens = (title: string, item: vscode.TestItem): vscode.CodeLens =>
      new vscode.CodeLens(
        item.range ?? new vscode.Range(0, 0, 0, 0),
        action(title, () => this.run(new vscode.TestRunRequest([item], [], this.profile))),
      );
    const calls = [...file.children].map(([, item]) => lens('$(play)\u00a0Run', item));
    return calls.length > 1 ? [lens('$(run-all)\u00a0Run All', file), ...calls] : calls;
  }

  dispose(): void {
    this.controller.dispose();
  }

  private async discover(): Promise<void> {
    await Promise.all((await findSavedCallFiles()).map((uri) => this.load(uri)));
  }

  private async run(request: vscode.TestRunRequest): Promise<void> {
    const run = this.controller.createTestRun(request);
    const callsOf = (item: vscode.TestItem): TestCall[] => {
      if (request.exclude?.includes(item)) return [];
      if (typeof item.error === 'string') run.errored(item, new vscode.TestMessage(item.error));
      const call = this.calls.get(item);
      return call
        ? [call]
        : [...item.children]
            .flatMap(([, child]) => callsOf(child))
            .sort((a, b) => a.span.offset - b.span.offset);
    };
    try {
      if (!request.include) await this.discover();
      const items = request.include ?? [...this.controller.items].map(([, item]) => item);
      const { runAsTests } = await import('./test-run');
      await runAsTests(run, items.flatMap(callsOf), this.services);
    } finally {
      run.end();
    }
  }
}

export function registerSavedCalls(services: Needs): vscode.Disposable {
  const tests = new SavedCallTests(services);
  const follow = (document: vscode.TextDocument): void => {
    if (vscode.languages.match(savedCallFiles, document)) tests.read(document);
  };
  vscode.workspace.textDocuments.forEach(follow);
  return vscode.Disposable.from(
    tests,
    watchFiles(savedCallsGlob, (uri) => void (uri.path.includes('/node_modules/') || tests.load(uri))),
    vscode.workspace.onDidOpenTextDocument(follow),
    vscode.workspace.onDidChangeTextDocument(({ document }) => follow(document)),
    vscode.languages.registerCodeLensProvider(savedCallFiles, {
      provideCodeLenses: (document) => tests.lenses(document),
    }),
  );
}

export function callSaver(
  services: Pick<Services, 'config' | 'dialogs' | 'files' | 'mask' | 'servers'>,
): Services['saveCall'] {
  return async (tool, args, outcome) => (await import('./save-call')).saveCall(tool, args, services, outcome);
}
