import * as vscode from 'vscode';

export interface FileMarkers {
  uri: vscode.Uri;
  diagnostics: vscode.Diagnostic[];
  /** The version of an open file. An edit moves its squiggles, which must then be set again. */
  version?: number;
}

/** Publishes a file's diagnostics only when they differ, since publishing cancels a quick fix that is being asked for. */
export class Markers implements vscode.Disposable {
  private readonly collection = vscode.languages.createDiagnosticCollection('patchbay');
  private published = new Map<string, string>();

  /** Files that are not given lose their diagnostics. */
  show(files: readonly FileMarkers[]): void {
    const earlier = this.published;
    this.published = new Map();
    for (const { uri, diagnostics, version } of files) {
      const key = String(uri);
      const content = JSON.stringify([
        version,
        diagnostics.map(({ range, severity, message }) => [range, severity, message]),
      ]);
      this.published.set(key, content);
      if (earlier.get(key) !== content) this.collection.set(uri, diagnostics);
    }
    for (const key of earlier.keys())
      if (!this.published.has(key)) this.collection.delete(vscode.Uri.parse(key));
  }

  dispose(): void {
    this.collection.dispose();
  }
}
