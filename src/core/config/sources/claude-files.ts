import { createScanner, parse } from 'jsonc-parser';
import { isObject, parseJson, stringsOf, valueAt, type JsonObject } from '../../json';
import { readTree, SyntaxFault } from '../jsonc/tree';
import { exceedsNesting, tooDeep } from '../limits';
import { serverListOf, type ServerMatcher } from './server-lists';

/** What one of Claude Code's settings files, or a project's part of `.claude.json`, says about MCP. */
export interface ClaudeSettings {
  allow: string[];
  ask: string[];
  deny: string[];
  approveAll: boolean;
  approved: string[];
  rejected: string[];
  switchedOff: string[];
  /** Undefined where the file does not limit the servers. */
  allowedServers: ServerMatcher[] | undefined;
  deniedServers: ServerMatcher[];
  env: Record<string, string>;
}

function envIn(data: unknown): Record<string, string> {
  const env = valueAt(data, ['env']);
  const pairs = Object.entries(isObject(env) ? env : {}).flatMap(([name, value]) => {
    const text = typeof value === 'number' || typeof value === 'boolean' ? String(value) : value;
    // No process could be started with a zero in its environment.
    return typeof text === 'string' && !`${name}${text}`.includes('\0') ? [[name, text] as const] : [];
  });
  return Object.fromEntries(pairs);
}

export function claudeSettingsOf(data: unknown): ClaudeSettings {
  const list = (...path: string[]): string[] => stringsOf(valueAt(data, path));
  return {
    allow: list('permissions', 'allow').filter((rule) => rule.trimStart().startsWith('mcp__')),
    ask: list('permissions', 'ask'),
    deny: list('permissions', 'deny'),
    approveAll: valueAt(data, ['enableAllProjectMcpServers']) === true,
    approved: list('enabledMcpjsonServers'),
    rejected: list('disabledMcpjsonServers'),
    switchedOff: list('disabledMcpServers'),
    allowedServers: serverListOf(valueAt(data, ['allowedMcpServers'])),
    deniedServers: serverListOf(valueAt(data, ['deniedMcpServers'])) ?? [],
    env: envIn(data),
  };
}

/** The settings without all that lets something run. */
export function restrictionsIn(settings: ClaudeSettings): ClaudeSettings {
  return { ...settings, allow: [], approveAll: false, approved: [] };
}

/** All in a settings file that lets something run. Undefined where there is nothing. */
export function grantsIn(data: JsonObject | undefined): unknown[] | undefined {
  const { allow, approveAll, approved, env } = claudeSettingsOf(data);
  const grants = allow.length + approved.length > 0 || approveAll || data?.mcpServers !== undefined;
  const granted = [allow, approveAll, approved, data?.mcpServers];
  // Its fingerprint is stored, so a file without `env` must give the list without one.
  if (Object.keys(env).length > 0) return [...granted, env];
  return grants ? granted : undefined;
}

/** Whether the text is empty but for spaces and comments, as the start of a half-written file is. */
export function holdsNoValue(text: string): boolean {
  const scanner = createScanner(text.replace(/^\uFEFF/, ''), true);
  scanner.scan();
  return scanner.getTokenLength() === 0;
}

/** The text is checked first, since `parse` has no limit on nesting, and goes on after a fault. */
function parseLoosely(text: string): unknown {
  const tree = readTree(text, ['']);
  if (!(tree instanceof SyntaxFault)) return parse(text, [], { allowTrailingComma: true }) ?? {};
  if (tree.kind === 'TooDeep') throw new Error(tooDeep);
  const cause = tree.kind.replace(/(?<=.)[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  throw new Error(`${cause} on line ${text.slice(0, tree.span.offset).split('\n').length}.`);
}

/**
 * Reads a settings file as people save it: with comments, trailing commas or a BOM. Undefined when it holds
 * no value. Throws when it does not parse.
 */
export function parseSettingsFile(content: Buffer): JsonObject | undefined {
  const text = new TextDecoder().decode(content);
  if (holdsNoValue(text)) return undefined;
  const data = parseJson(text) ?? parseLoosely(text);
  if (exceedsNesting(data)) throw new Error(tooDeep);
  if (!isObject(data)) throw new Error('It does not hold a JSON object.');
  return data;
}
