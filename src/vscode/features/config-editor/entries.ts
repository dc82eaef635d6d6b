import { basename } from 'node:path';
import type * as vscode from 'vscode';
import { entryKey } from '../../../core/config/entries/definition';
import type { ParsedEntry } from '../../../core/config/entries/parse';
import { endOf } from '../../../core/config/jsonc/text';
import { partsOf } from '../../../core/config/parts';
import { isSamePath } from '../../../core/config/sources/file-paths';
import type { Source } from '../../../core/config/sources/source';
import type { Server } from '../../../core/servers/server';
import type { Workbench } from '../../services';

export const configDocuments: vscode.DocumentSelector = [
  { language: 'json' },
  { language: 'jsonc' },
  { pattern: '**/.mcp.json' },
];

/** Undefined for a document that holds no configuration. */
export function configPathOf(document: vscode.TextDocument, { bay, files }: Workbench): string | undefined {
  const path = files.pathOf(document);
  if (path === undefined) return undefined;
  const isSource = bay.config.current.sources.some((source) => isSamePath(source.path, path));
  return isSource || basename(path) === '.mcp.json' ? path : undefined;
}

export interface WrittenEntry {
  source: Source;
  parsed: ParsedEntry;
  /** The server that the saved form of this entry gives, or else the one whose entry hides it. */
  server: Server | undefined;
  isHidden: boolean;
}

/** The server entries of a document as it is being typed. */
export function entriesIn(document: vscode.TextDocument, { bay, files }: Workbench): WrittenEntry[] {
  const path = files.pathOf(document);
  const parts = path === undefined ? [] : partsOf(path, document.getText(), bay.config.current);
  if (parts.length === 0) return [];
  const owners = new Map<string, { server: Server; isHidden: boolean }>();
  for (const server of bay.servers.all) {
    if (!server.definition) continue;
    for (const hidden of server.definition.hides) owners.set(entryKey(hidden), { server, isHidden: true });
    owners.set(entryKey(server.definition), { server, isHidden: false });
  }
  return parts.flatMap(({ source, document: { entries } }) =>
    entries.map((parsed) => ({
      source,
      parsed,
      server: undefined,
      isHidden: false,
      ...owners.get(entryKey({ source, name: parsed.name })),
    })),
  );
}

export function entryAt(
  document: vscode.TextDocument,
  position: vscode.Position,
  workbench: Workbench,
): WrittenEntry | undefined {
  const offset = document.offsetAt(position);
  return entriesIn(document, workbench).find(
    ({ parsed: { span } }) => span.offset <= offset && offset < endOf(span),
  );
}
