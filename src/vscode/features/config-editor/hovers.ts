import * as vscode from 'vscode';
import { findVariables } from '../../../core/config/entries/variables';
import { originOf } from '../../../core/review/variable-origin';
import type { Workbench } from '../../services';
import { serverCard } from '../../ui/cards';
import { rangeOf } from '../../ui/files/text-documents';
import { card } from '../../ui/plain';
import { configDocuments, entryAt } from './entries';

function hoverAt(
  document: vscode.TextDocument,
  position: vscode.Position,
  workbench: Workbench,
): vscode.Hover | undefined {
  const found = entryAt(document, position, workbench);
  if (!found) return undefined;
  const { source, parsed, server, isHidden } = found;
  const nameRange = rangeOf(document, parsed.nameSpan);
  if (nameRange.contains(position))
    return server && !isHidden ? new vscode.Hover(serverCard(server, workbench.bay), nameRange) : undefined;

  const { line, character } = position;
  const variable = findVariables(document.lineAt(line).text).find(
    ({ index, text }) => index <= character && character < index + text.length,
  );
  if (!variable) return undefined;
  const origin = originOf(variable, { name: parsed.name, source, entry: parsed.entry }, workbench.bay);
  return new vscode.Hover(
    card(variable.name, `It ${origin}.`),
    new vscode.Range(line, variable.index, line, variable.index + variable.text.length),
  );
}

export function registerHovers(workbench: Workbench): vscode.Disposable {
  return vscode.languages.registerHoverProvider(configDocuments, {
    provideHover: (document, position) => hoverAt(document, position, workbench),
  });
}
