import { createScanner, parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { isObject, parseJson, stringsOf, valueAt, type JsonObject } from '../../json';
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
  };
}

/** The settings without all that lets something run. */
export function restrictionsIn(settings: ClaudeSettings): ClaudeSettings {
  return { ...settings, allow: [], approveAll: false, approved: [] };
}

/** All in a settings file that lets something run. Undefined where there is nothing. */
export function grantsIn(data: JsonObject | undefined): unknown[] | undefined {
  const { allow, approveAll, approved } = claudeSettingsOf(data);
  const grants = allow.length + approved.length > 0 || approveAll || data?.mcpServers !== undefined;
  return grants ? [allow, approveAll, approved, data?.mcpServers] : undefined;
}

/** Whether the text is empty but for spaces and comments, as the start of a half-written file is. */
export function holdsNoValue(text: string): boolean {
  const scanner = createScanner(text.replace(/^\uFEFF/, ''), true);
  scanner.scan();
  return scanner.getTokenLength() === 0;
}

/**
 * Reads a settings file as people save it: with comments, trailing commas or a BOM. Undefined when it holds
 * no value. Throws when it does not parse.
 */
export function parseSettingsFile(content: Buffer): JsonObject | undefined {
  const text = new TextDecoder().decode(content);
  if (holdsNoValue(text)) return undefined;
  const errors: ParseError[] = [];
  const data: unknown = parseJson(text) ?? parse(text, errors, { allowTrailingComma: true }) ?? {};
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split('\n').length;
    const cause = printParseErrorCode(error.error).replace(
      /(?<=.)[A-Z]/g,
      (letter) => ` ${letter.toLowerCase()}`,
    );
    throw new Error(`${cause} on line ${line}.`);
  }
  if (!isObject(data)) throw new Error('It does not hold a JSON object.');
  return data;
}

const mcpKeys = [
  'mcpServers',
  'enableAllProjectMcpServers',
  'enabledMcpjsonServers',
  'disabledMcpjsonServers',
  'disabledMcpServers',
];

/** The text of every MCP value in `.claude.json`, found without parsing the rest. */
function mcpText(content: Buffer): string {
  const text = content.toString('latin1');
  const scanner = createScanner(text, true);
  const values = [...text.matchAll(new RegExp(`"(?:${mcpKeys.join('|')})"\\s*:`, 'g'))].map((key) => {
    scanner.setPosition(key.index + key[0].length);
    let depth = 0;
    do {
      scanner.scan();
      const first = text.charAt(scanner.getTokenOffset());
      depth += first === '{' || first === '[' ? 1 : first === '}' || first === ']' ? -1 : 0;
    } while (depth > 0 && scanner.getPosition() < text.length);
    return text.slice(key.index, scanner.getPosition());
  });
  return values.join('\n');
}

/**
 * A reader of `.claude.json` that keeps its MCP parts alone. Claude Code rewrites that large file all the
 * time, so it is parsed only when the text of those parts differs.
 */
export function claudeStateReader(): (content: Buffer) => JsonObject | undefined {
  const mcpPart = (data: unknown): JsonObject =>
    Object.fromEntries(mcpKeys.map((key) => [key, valueAt(data, [key])]));
  let last: { text: string; data: JsonObject } | undefined;
  return (content) => {
    const text = mcpText(content);
    if (last?.text !== text) {
      const whole = parseSettingsFile(content);
      if (!whole) return undefined;
      const projects = Object.entries(isObject(whole.projects) ? whole.projects : {});
      const parts = projects.map(([key, project]) => [key, mcpPart(project)] as const);
      last = { text, data: { ...mcpPart(whole), projects: Object.fromEntries(parts) } };
    }
    return last.data;
  };
}
