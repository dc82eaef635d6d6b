import * as vscode from 'vscode';
import { savedCallsGlob } from '../../../core';

export function findSavedCallFiles(): Thenable<vscode.Uri[]> {
  return vscode.workspace.findFiles(savedCallsGlob, '**/node_modules/**');
}
