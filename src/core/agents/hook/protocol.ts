// What an agent sends its hook, and what it takes as an answer. This file is all that runs for a tool that is
// not an MCP tool, so it imports nothing.

export interface HookEvent {
  /** `before` a tool runs, and else how it ended. `ended` is from an agent that does not say how. */
  kind: 'before' | 'succeeded' | 'failed' | 'ended';
  /** The agent's name for the tool. */
  toolName: string;
  /** An object, or its JSON text. */
  input: unknown;
  cwd?: string;
  sessionId?: string;
  callId?: string;
  /** Whether it has the fields that only VS Code's Local harness sends together. */
  isFromLocalHarness: boolean;
}

export interface HookVerdict {
  verdict: 'deny' | 'ask';
  reason: string;
}

/** Patchbay tries the installed hook under this id. Such a call is decided like any other, and not recorded. */
export const checkSessionId = 'mcp-patchbay-check';

/** The names of MCP tools in Claude Code and the Local harness, and in Copilot, which cuts a long one before its dash. */
export const mcpNamePattern = 'mcp_.*|.*-.*|.{64}';

function fieldOf(data: unknown, ...spellings: string[]): unknown {
  if (typeof data !== 'object' || data === null) return undefined;
  return Object.entries(data).find(([key]) => spellings.includes(key))?.[1];
}

function kindOf(payload: unknown): HookEvent['kind'] | undefined {
  const result = fieldOf(payload, 'tool_result', 'toolResult');
  const resultType = fieldOf(result, 'result_type', 'resultType');
  // In its camel-case spelling Copilot does not name the event.
  const implied = fieldOf(payload, 'error') ? 'PostToolUseFailure' : result ? 'PostToolUse' : 'PreToolUse';
  const named = fieldOf(payload, 'hook_event_name', 'hookEventName');
  switch ((typeof named === 'string' ? named : implied).toLowerCase()) {
    case 'pretooluse':
      return 'before';
    case 'posttooluse':
      if (resultType !== undefined) return resultType === 'success' ? 'succeeded' : 'failed';
      return isFromLocalHarness(payload) ? 'ended' : 'succeeded';
    case 'posttoolusefailure':
      return 'failed';
    default:
      return undefined;
  }
}

function isFromLocalHarness(payload: unknown): boolean {
  return fieldOf(payload, 'timestamp') !== undefined && fieldOf(payload, 'tool_use_id') !== undefined;
}

function mayBeMcp(name: string | undefined): name is string {
  return name !== undefined && new RegExp(`^(?:${mcpNamePattern})$`, 's').test(name);
}

/** Undefined for what is no concern of ours: another event, or a tool that cannot be an MCP tool. */
export function readHookEvent(payload: unknown): HookEvent | undefined {
  const textOf = (...spellings: string[]): string | undefined => {
    const value = fieldOf(payload, ...spellings);
    return typeof value === 'string' && value !== '' ? value : undefined;
  };
  const [kind, toolName] = [kindOf(payload), textOf('tool_name', 'toolName')];
  if (kind === undefined || !mayBeMcp(toolName)) return undefined;
  const callId = textOf('tool_use_id');
  // The Local harness marks its calls so. There a name with a dash is an extension's tool.
  if (callId?.includes('__vscode-') && !toolName.startsWith('mcp_')) return undefined;
  return {
    kind,
    toolName,
    input: fieldOf(payload, 'tool_input', 'toolArgs'),
    cwd: textOf('cwd'),
    sessionId: textOf('session_id', 'sessionId'),
    callId,
    isFromLocalHarness: isFromLocalHarness(payload),
  };
}

/** For a payload that could not be handled, and may not even parse: whether it asks leave for an MCP call. */
export function seemsToAskForMcpCall(text: string): boolean {
  const name = /"(?:tool_name|toolName)"\s*:\s*"([^"]*)/.exec(text)?.[1];
  return mayBeMcp(name) && !/"hook_event_name"\s*:\s*"PostToolUse/.test(text);
}

/** The one form that Claude Code, Copilot and the Local harness all take. */
export function formatVerdict({ verdict, reason }: HookVerdict): string {
  const answer = {
    hookEventName: 'PreToolUse',
    permissionDecision: verdict,
    permissionDecisionReason: `MCP Patchbay: ${reason}`,
  };
  return `${JSON.stringify({ hookSpecificOutput: answer })}\n`;
}
