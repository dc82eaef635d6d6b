import { basename } from 'node:path';
import type * as vscode from 'vscode';
import {
  configPartsOf,
  endOf,
  entryKey,
  isSamePath,
  type ParsedEntry,
  type ServerSnapshot,
  type Source,
} from '../../../core';
import type { Services } from '../../services';

type Needs = Pick<Services, 'config' | 'files' | 'servers'>;

export const configDocuments: vscode.DocumentSelector = [
  { language: 'json' },
  { language: 'jsonc' },
  { pattern: '**/.mcp.json' },
];

/** Undefined for a document that holds no configuration. */
export function configPathOf(document: vscode.TextDocument, { files, config }: Needs): string | undefined {
  const path = files.pathOf(document);
  if (path === undefined) return undefined;
  const isSource = config.current.sources.some((source) => isSamePath(source.path, path));
  return isSource || basename(path) === '.mcp.json' ? path : undefined;
}

export interface WrittenEntry {
  source: Source;
  parsed: ParsedEntry;
  /** The server that the saved form of this entry gives, or else the one whose entry hides it. */
  server: ServerSnapshot | undefined;
  isHidden: boolean;
}

/** The server entries of a document as it is being typed. */
export function entriesIn(document: vscode.TextDocument, { files, config, servers }: Needs): WrittenEntry[] {
  const path = files.pathOf(document);
  const parts = path === undefined ? [] : configPartsOf(path, document.getText(), config.current);
  if (parts.length === 0) return [];
  const owners = new Map<string, { server: ServerSnapshot; isHidden: boolean }>();
  for (const server of servers.all) {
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
  services: Needs,
): WrittenEntry | undefined {
  const offset = document.offsetAt(position);
  return entriesIn(document, services).find(
    ({ parsed: { span } }) => span.offset <= offset && offset < endOf(span),
  );
}
