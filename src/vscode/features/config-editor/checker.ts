import * as vscode from 'vscode';
import { logged, MachineProbe, Queue, readText } from '../../../core';
import type { Services } from '../../services';
import { isShown } from '../../ui/files/documents';
import { CheckedFile, savedFormOf } from './checked-file';
import { fixesFor } from './fixes';
import { Markers, type FileMarkers } from './markers';
import { DiagnosticMaker } from './to-diagnostic';
import { configPathOf } from './written-entries';

type Needs = Pick<
  Services,
  'approvals' | 'config' | 'context' | 'files' | 'host' | 'moveAllServers' | 'servers' | 'values'
>;

/** The editor's JSON checks mark these too, and no schema can turn that off. Our fixes are still offered there. */
const markedByEditor = new Set(['syntax.invalid', 'key.duplicate']);

function hasJsonChecks({ languageId, uri }: vscode.TextDocument): boolean {
  return (
    (languageId === 'json' || languageId === 'jsonc') &&
    isShown(uri) &&
    vscode.workspace.getConfiguration('json.validate').get('enable') === true
  );
}

/** Keeps the diagnostics of every open config file current, and those of the workspace's own when they are closed. */
export class Checker implements vscode.Disposable {
  readonly machine = new MachineProbe();
  private readonly markers = new Markers();
  private readonly maker: DiagnosticMaker;
  private readonly passes = new Queue();
  private isDisposed = false;

  constructor(private readonly services: Needs) {
    this.maker = new DiagnosticMaker(services.context.extensionUri);
  }

  fixes(document: vscode.TextDocument, range: vscode.Range): vscode.CodeAction[] {
    const path = configPathOf(document, this.services);
    if (path === undefined) return [];
    const file = this.check(path, savedFormOf(document));
    return file.found.flatMap(({ problem, source }) => {
      const at = file.rangeOf(problem.span);
      if (!at.intersection(range)) return [];
      return fixesFor(
        { document, file, source, problem, diagnostic: this.maker.make(problem, at) },
        this.services,
      );
    });
  }

  update(): Promise<void> {
    return this.passes.run(async () => {
      const closed = await this.readClosed();
      if (this.isDisposed) return;
      const shown = new Map<string, FileMarkers>(
        closed.map(({ uri, text }) => [
          String(uri),
          { uri, diagnostics: this.mark(uri.fsPath, text, false) },
        ]),
      );
      for (const document of vscode.workspace.textDocuments) {
        const path = configPathOf(document, this.services);
        if (path === undefined) continue;
        const { uri, version } = document;
        const diagnostics = this.mark(path, savedFormOf(document), hasJsonChecks(document));
        shown.set(String(uri), { uri, version, diagnostics });
      }
      this.markers.show([...shown.values()]);
    });
  }

  dispose(): void {
    this.isDisposed = true;
    this.markers.dispose();
  }

  private async readClosed(): Promise<{ uri: vscode.Uri; text: string }[]> {
    const open = new Set(vscode.workspace.textDocuments.map(({ uri }) => uri.fsPath));
    const { sources } = this.services.config.current;
    const inWorkspace = sources.filter(
      ({ folder, format }) => folder !== undefined && format !== 'claude-state',
    );
    const paths = [...new Set(inWorkspace.map(({ path }) => path))].filter((path) => !open.has(path));
    const texts = await Promise.all(
      paths.map((path) => readText(path).catch(logged(`${path} is not checked`, 'debug'))),
    );
    return paths.flatMap((path, index) =>
      texts[index] ? { uri: vscode.Uri.file(path), text: texts[index] } : [],
    );
  }

  private check(path: string, text: string): CheckedFile {
    return new CheckedFile(path, text, this.services, this.machine);
  }

  private mark(path: string, text: string, isJsonChecked: boolean): vscode.Diagnostic[] {
    const file = this.check(path, text);
    const ours = file.found.filter(({ problem }) => !isJsonChecked || !markedByEditor.has(problem.code));
    return ours.map(({ problem }) => this.maker.make(problem, file.rangeOf(problem.span)));
  }
}
