// `.claude.json` is Claude Code's live state. It can be large, is rewritten all the time, and little of it is about MCP.
import { readFile } from 'node:fs/promises';
import { isObject, valueAt, type JsonObject } from '../../json';
import { nextTurn } from '../../turns';
import { Excerpt, type Choose } from '../jsonc/excerpt';
import { parseSettingsFile } from './claude-files';
import type { Source } from './source';

const chunkBytes = 128 * 1024;

const mcpKeys = [
  'mcpServers',
  'enableAllProjectMcpServers',
  'enabledMcpjsonServers',
  'disabledMcpjsonServers',
  'disabledMcpServers',
];

/** The keys under `projects` that these sources read. */
export function projectKeysIn(sources: readonly Source[]): string[] {
  const local = sources.filter(({ format, scope }) => format === 'claude-state' && scope === 'local');
  return [...new Set(local.flatMap(({ pointer }) => pointer[1] ?? []))];
}

/** Keeps the parts that are about MCP alone, so that a rewrite of the rest is no change. */
export function parseClaudeState(content: Buffer): JsonObject | undefined {
  const mcpPart = (data: unknown): JsonObject =>
    Object.fromEntries(mcpKeys.map((key) => [key, valueAt(data, [key])]));
  const whole = parseSettingsFile(content);
  if (!whole) return undefined;
  const projects = Object.entries(isObject(whole.projects) ? whole.projects : {});
  const parts = projects.map(([key, project]) => [key, mcpPart(project)] as const);
  return { ...mcpPart(whole), projects: Object.fromEntries(parts) };
}

export function mcpMembersOf(projects: readonly string[]): Choose {
  return (keys) => {
    const key = keys.at(-1) ?? '';
    if (keys.length === 2) return projects.includes(key) ? 'enter' : 'skip';
    if (keys.length === 1 && key === 'projects') return 'enter';
    return mcpKeys.includes(key) ? 'keep' : 'skip';
  };
}

/** The file with only the user's part and those of the projects. The event loop runs between its chunks. */
export async function condenseClaudeState(path: string, projects: readonly string[]): Promise<Buffer> {
  const excerpt = new Excerpt(mcpMembersOf(projects));
  // It is taken in at once, since a rewrite could otherwise overtake the scan.
  const content = await readFile(path);
  for (let at = 0; at < content.length; at += chunkBytes) {
    await nextTurn();
    excerpt.push(content.subarray(at, at + chunkBytes));
  }
  return Buffer.from(excerpt.end());
}
