import * as vscode from 'vscode';
import type { Part } from '../../core';

export function toEditorPart(part: Part): vscode.LanguageModelTextPart | vscode.LanguageModelDataPart {
  return part.type === 'text'
    ? new vscode.LanguageModelTextPart(part.text)
    : vscode.LanguageModelDataPart.image(part.data, part.mimeType);
}
