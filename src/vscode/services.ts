import type * as vscode from 'vscode';
import type { Patchbay } from '../core/service/core';
import type { EditorCopies } from './features/editor-copies/editor-copies';
import type { RuleFiles } from './features/permissions/rule-files';
import type { ToolChanges } from './features/tool-changes/diff';
import type { Documents } from './ui/files/documents';
import type { Files } from './ui/files/files';
import type { Dialogs } from './ui/questions/dialogs';
import type { AnswerTokens } from './ui/questions/tokens';
import type { WaitingQuestions } from './ui/questions/waiting';

/** What every feature of the editor is given: the core, and the host's shared services. */
export interface Workbench {
  context: vscode.ExtensionContext;
  bay: Patchbay;
  dialogs: Dialogs;
  documents: Documents;
  files: Files;
  rules: RuleFiles;
  copies: EditorCopies;
  changes: ToolChanges;
  waiting: WaitingQuestions;
  tokens: AnswerTokens;
}
