// What each agent sends its hook. Copilot's and the Local harness's are as they were seen, and Claude Code's are
// those of its hooks reference.
let calls = 0;

export const payloads = {
  claude: (cwd: string, name: string, input: unknown) => ({
    session_id: 'abc123',
    transcript_path: '/home/me/.claude/projects/app/abc123.jsonl',
    cwd,
    permission_mode: 'bypassPermissions',
    hook_event_name: 'PreToolUse',
    tool_name: name,
    tool_input: input,
    tool_use_id: `toolu_${++calls}`,
  }),
  copilot: (cwd: string, name: string, input: unknown) => ({
    hook_event_name: 'PreToolUse',
    session_id: 'abc123',
    timestamp: '2026-01-01T00:00:00.000Z',
    cwd,
    tool_name: name,
    tool_input: input,
  }),
  copilotInCamelCase: (cwd: string, name: string, input: unknown) => ({
    sessionId: 'abc123',
    timestamp: 1767225600000,
    cwd,
    toolName: name,
    toolArgs: JSON.stringify(input),
  }),
  local: (cwd: string, name: string, input: unknown) => ({
    timestamp: '2026-01-01T00:00:00.000Z',
    hook_event_name: 'PreToolUse',
    session_id: 'abc123',
    cwd,
    tool_name: name,
    tool_input: input,
    tool_use_id: `call${++calls}__vscode-1`,
  }),
};

export type Sender = keyof typeof payloads;
