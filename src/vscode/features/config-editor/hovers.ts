import * as vscode from 'vscode';
import { allVariables, originOf } from '../../../core';
import type { Services } from '../../services';
import { serverCard } from '../../ui/tooltips';
import { rangeOf } from '../../ui/files/text-documents';
import { card } from '../../ui/plain-text';
import { configDocuments, entryAt } from './written-entries';

type Needs = Pick<Services, 'config' | 'files' | 'host' | 'permissions' | 'servers' | 'values'>;

function hoverAt(
  document: vscode.TextDocument,
  position: vscode.Position,
  services: Needs,
): vscode.Hover | undefined {
  const found = entryAt(document, position, services);
  if (!found) return undefined;
  const { source, parsed, server, isHidden } = found;
  const nameRange = rangeOf(document, parsed.nameSpan);
  if (nameRange.contains(position))
    return server && !isHidden ? new vscode.Hover(serverCard(server, services), nameRange) : undefined;

  const { line, character } = position;
  const variable = allVariables(document.lineAt(line).text).findLast(
    ({ index, text }) => index <= character && character < index + text.length,
  );
  if (!variable) return undefined;
  const origin = originOf(variable, { name: parsed.name, source, entry: parsed.entry }, services);
  return new vscode.Hover(
    card(variable.name, `It ${origin}.`),
    new vscode.Range(line, variable.index, line, variable.index + variable.text.length),
  );
}

export function registerHovers(services: Needs): vscode.Disposable {
  return vscode.languages.registerHoverProvider(configDocuments, {
    provideHover: (document, position) => hoverAt(document, position, services),
  });
}
