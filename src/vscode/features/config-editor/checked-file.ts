import * as vscode from 'vscode';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { endOf, lintFile, type MachineProbe, type Problem, type Source, type Span } from '../../../core';
import type { Services } from '../../services';

type Needs = Pick<Services, 'config' | 'host' | 'servers' | 'values'>;

const byteOrderMark = '\uFEFF';

/** An editor keeps the byte order mark out of its text, but Claude Code will meet it in the file. */
export function savedFormOf(document: vscode.TextDocument): string {
  return (document.encoding === 'utf8bom' ? byteOrderMark : '') + document.getText();
}

/** A file's problems, with their places as an editor counts them. The file need not be open. */
export class CheckedFile {
  readonly found: { problem: Problem; source: Source }[];
  private readonly lines: TextDocument;
  private readonly shift: number;

  constructor(
    readonly path: string,
    readonly text: string,
    services: Needs,
    machine: MachineProbe,
  ) {
    this.found = lintFile(path, text, services, machine);
    this.shift = text.startsWith(byteOrderMark) ? 1 : 0;
    this.lines = TextDocument.create(path, 'json', 0, text.slice(this.shift));
  }

  rangeOf(span: Span): vscode.Range {
    const start = this.lines.positionAt(span.offset - this.shift);
    const end = this.lines.positionAt(endOf(span) - this.shift);
    return new vscode.Range(start.line, start.character, end.line, end.character);
  }
}
