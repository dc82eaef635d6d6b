import * as vscode from 'vscode';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { endOf, type Span } from '../../../core/config/jsonc/text';
import type { Source } from '../../../core/config/sources/source';
import { lintFile } from '../../../core/lint/file';
import type { MachineProbe } from '../../../core/lint/machine';
import type { Problem } from '../../../core/lint/problem';
import type { Patchbay } from '../../../core/service/core';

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
    bay: Patchbay,
    machine: MachineProbe,
  ) {
    this.found = lintFile(path, text, bay, machine);
    this.shift = text.startsWith(byteOrderMark) ? 1 : 0;
    this.lines = TextDocument.create(path, 'json', 0, text.slice(this.shift));
  }

  rangeOf(span: Span): vscode.Range {
    const start = this.lines.positionAt(span.offset - this.shift);
    const end = this.lines.positionAt(endOf(span) - this.shift);
    return new vscode.Range(start.line, start.character, end.line, end.character);
  }
}
