import type * as vscode from 'vscode';
import type { Patchbay } from '../core/patchbay';
import type { Dialogs } from './dialogs';
import type { Documents } from './documents';
import type { EditorCopies } from './editor-copies';
import type { Files } from './files';
import type { AnswerTokens } from './questions/tokens';
import type { Waiting } from './questions/waiting';
import type { RuleFiles } from './rule-files';
import type { ToolChanges } from './tool-changes';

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
  waiting: Waiting;
  tokens: AnswerTokens;
}
