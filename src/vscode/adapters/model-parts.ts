import * as vscode from 'vscode';
import type { Part } from '../../core';

/** Model APIs refuse a whole request for half a surrogate pair. */
export function toEditorPart(part: Part): vscode.LanguageModelTextPart | vscode.LanguageModelDataPart {
  return part.type === 'text'
    ? new vscode.LanguageModelTextPart(part.text.toWellFormed())
    : vscode.LanguageModelDataPart.image(part.data, part.mimeType);
}
