import type { CallToolResult, ToolAnnotations } from '@modelcontextprotocol/client';
import type { AlteredValue } from '../core/for-webview';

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

export interface ResultMessage {
  type: 'result';
  result: CallToolResult;
  milliseconds: number;
  bytes: number;
  tokens: number;
  sent?: object;
}

/** VS Code would hold up the extension host while it serialises a large result, but passes bytes as they are. */
export type LargeResult = Omit<ResultMessage, 'type' | 'result'> & { type: 'large-result'; json: Uint8Array };

/** Something that the sandbox refused during the call, and that a click can allow. */
export interface GrantOffer {
  id: string;
  /** Such as "reach example.com:443". */
  ability: string;
  isAllowed: boolean;
}

export type ToPanel =
  /** Answers `ready`. Sent again without `arguments`, it keeps what was typed and the result beside it. */
  | { type: 'tool'; tool: PanelTool; arguments?: object; altered?: AlteredValue[] }
  /** `sent` are the arguments of the call, which the form may no longer hold. */
  | { type: 'running'; sent?: object }
  | { type: 'progress'; progress: number; total?: number; message?: string }
  /** For the call that ended last. It comes before that ending, and again when the server changes. */
  | { type: 'offers'; offers: GrantOffer[] }
  | ResultMessage
  | { type: 'failed'; kind: FailureKind; message: string; sent?: object };

export type FromPanel =
  | { type: 'ready' }
  /** After this the panel waits for `result` or `failed`, so every run must be answered with one of them. */
  | { type: 'run'; arguments: Record<string, unknown> }
  /** The schema has held back a run, and may be out of date. */
  | { type: 'refused' }
  | { type: 'cancel' }
  /** Takes the `GrantOffer` of that id. */
  | { type: 'allow'; id: string }
  /** Save as a test call. */
  | { type: 'save'; arguments: Record<string, unknown> }
  /** A resource link, to be read through the same server. */
  | { type: 'openResource'; uri: string }
  /** Always http or https. */
  | { type: 'openLink'; url: string }
  /** Show the whole result in an editor. */
  | { type: 'openResult' }
  | { type: 'showLog' }
  /** For the extension's log. */
  | { type: 'log'; text: string };
