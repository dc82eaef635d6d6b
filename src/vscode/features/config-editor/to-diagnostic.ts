import { readFileSync } from 'node:fs';
import * as vscode from 'vscode';
import type { Problem, Severity } from '../../../core';

const severities: Record<Severity, vscode.DiagnosticSeverity> = {
  error: vscode.DiagnosticSeverity.Error,
  warning: vscode.DiagnosticSeverity.Warning,
  information: vscode.DiagnosticSeverity.Information,
  hint: vscode.DiagnosticSeverity.Hint,
};

/** Makes diagnostics whose code links to its section in the manual that comes with the extension. */
export class DiagnosticMaker {
  private readonly manual: vscode.Uri;
  private lines: string[] | undefined;

  constructor(extensionUri: vscode.Uri) {
    this.manual = vscode.Uri.joinPath(extensionUri, 'docs', 'diagnostics.md');
  }

  make({ code, severity, message }: Problem, range: vscode.Range): vscode.Diagnostic {
    const diagnostic = new vscode.Diagnostic(range, message, severities[severity]);
    diagnostic.source = 'patchbay';
    // The editor follows a link to a line of a file, but not to a heading.
    this.lines ??= readFileSync(this.manual.fsPath, 'utf8').split(/\r?\n/);
    diagnostic.code = {
      value: code,
      target: this.manual.with({ fragment: `L${this.lines.indexOf(`### ${code}`) + 1}` }),
    };
    return diagnostic;
  }
}
