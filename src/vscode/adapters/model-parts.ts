import * as vscode from 'vscode';
import type { Part } from '../../core';

/** Model APIs refuse a whole request for half a surrogate pair. */
export function toEditorPart(part: Part): vscode.LanguageModelTextPart | vscode.LanguageModelDataPart {
  if (part.type === 'text') return new vscode.LanguageModelTextPart(part.text.toWellFormed());
  // Not every editor that is built on VS Code has this class.
  const api: Partial<typeof vscode> = vscode;
  return (
    api.LanguageModelDataPart?.image(part.data, part.mimeType) ??
    new vscode.LanguageModelTextPart('[An image was left out, since this editor cannot give one to a model.]')
  );
}
