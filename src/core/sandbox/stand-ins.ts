// An empty folder or file in the place of a protected one that is missing, so that a mount has something to cover.
import { existsSync } from 'node:fs';
import { appendFile, mkdir, readFile, rm, rmdir, writeFile } from 'node:fs/promises';
import { dirname, extname, join, relative } from 'node:path';
import { readText } from '../config/jsonc/edit-on-disk';
import { gitFolderOf, gitRootOf } from '../config/sources/project';
import type { Plan } from './plan';

/** Valid for every program that reads it meanwhile. */
const emptyConfig = '{ "mcpServers": {} }\n';

const isFolder = (path: string): boolean => extname(path) === '';

/** For any other file the runtime leaves an empty one of its own. */
export function canStandIn(path: string, { configFiles }: Plan): boolean {
  return existsSync(dirname(path)) && (isFolder(path) || configFiles.includes(path));
}

/** The lines that keep git from listing the file, committing it, or refusing to check out a real one. */
function exclusionOf(path: string): { file: string; lines: string } | undefined {
  const root = gitRootOf(dirname(path));
  if (root === undefined) return undefined;
  const lines = `\n# While a sandboxed MCP server runs\n/${relative(root, path)}\n`;
  return { file: join(gitFolderOf(root), 'info/exclude'), lines };
}

export async function putStandIn(path: string): Promise<void> {
  if (isFolder(path)) {
    await mkdir(path, { recursive: true });
    return;
  }
  const exclusion = exclusionOf(path);
  if (exclusion && existsSync(dirname(exclusion.file))) await appendFile(exclusion.file, exclusion.lines);
  await writeFile(path, emptyConfig);
}

/** One that the user has filled meanwhile is theirs. */
export async function removeStandIn(path: string): Promise<void> {
  if (isFolder(path)) return rmdir(path);
  const exclusion = exclusionOf(path);
  const excluded = exclusion ? await readText(exclusion.file) : '';
  if (exclusion && excluded.includes(exclusion.lines))
    await writeFile(exclusion.file, excluded.replaceAll(exclusion.lines, ''));
  if ((await readFile(path, 'utf8')) === emptyConfig) await rm(path);
}
