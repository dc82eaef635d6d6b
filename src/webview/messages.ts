import type { CallToolResult, ToolAnnotations } from '@modelcontextprotocol/client';

export interface PanelTool {
  server: string;
  name: string;
  fullName: string;
  title?: string;
  description?: string;
  inputSchema: object;
  annotations?: ToolAnnotations;
  /** An estimate of what the tool's definition costs in a model request. */
  tokens: number;
  permission: { verdict: 'allow' | 'ask' | 'deny'; reason: string };
}

/** Why a call gave no result. A tool's own error is a result, with `isError`. */
export type FailureKind = 'refused' | 'arguments' | 'connection' | 'cancelled';

export type ToPanel =
  /** Answers `ready`. Sent again without `arguments`, it keeps what was typed. */
  | { type: 'tool'; tool: PanelTool; arguments?: object }
  | { type: 'running' }
  | { type: 'progress'; progress: number; total?: number; message?: string }
  | { type: 'result'; result: CallToolResult; milliseconds: number; bytes: number; tokens: number }
  | { type: 'failed'; kind: FailureKind; message: string };

export type FromPanel =
  | { type: 'ready' }
  /** The panel waits from here until `result` or `failed`, so every run needs one of them. */
  | { type: 'run'; arguments: Record<string, unknown> }
  | { type: 'cancel' }
  /** Save as a test call. */
  | { type: 'save'; arguments: Record<string, unknown> }
  /** A resource link, to be read through the same server. */
  | { type: 'openResource'; uri: string }
  /** Always http or https. */
  | { type: 'openLink'; url: string }
  /** Show the whole result in an editor. */
  | { type: 'openResult' }
  | { type: 'showLog' };
