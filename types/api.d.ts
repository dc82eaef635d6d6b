// The API of MCP Patchbay. This file needs only `@types/vscode`, so it can be copied into another project.
import type { CancellationToken, Disposable, Event } from 'vscode';

/** What `activate()` of `patchbay.mcp-patchbay` gives, once the configuration has been read. */
export interface PatchbayApi {
  getStatus(): ServerInfo[];
  /** Fires when a server is added or removed, and when its status or its tools change. */
  onDidChangeStatus: Event<ServerInfo>;
  /** Connects, or connects again. Rejects with the reason when it cannot. */
  reconnect(server: string): Promise<void>;
  /** Enables or disables a server in this project. It approves nothing. */
  toggle(server: string, enabled: boolean): Promise<void>;
  /** Checked like a model's call. Rejects when refused; a tool's own failure resolves with `isError`. */
  callTool(fullName: string, args: object, token?: CancellationToken): Promise<CallToolResult>;
  /** Best first, without denied tools. `select:a,b` fetches tools by name. The default limit is 5. */
  searchTools(query: string, limit?: number): Promise<ToolInfo[]>;
  /** Adds a server that runs inside the extension host. Throws when its name is empty, taken or holds `__`. */
  registerServer(definition: HandlerServer | SdkServer): Disposable;
}

export interface ServerInfo {
  /** As its owner wrote it. */
  name: string;
  /** What `reconnect` and `toggle` take. It is the name, unless another folder has a server of that name. */
  id: string;
  status:
    'pending-approval' | 'disabled' | 'disconnected' | 'connecting' | 'connected' | 'needs-auth' | 'error';
  error?: string;
  /** As last listed, denied ones included. */
  tools: ToolInfo[];
  /** Set in the last event about a server. */
  removed?: true;
}

export interface ToolInfo {
  server: string;
  name: string;
  /** `mcp__<server>__<tool>`, normalised and unique. */
  fullName: string;
  description?: string;
  inputSchema: object;
  annotations?: ToolAnnotations;
}

export interface ToolAnnotations {
  title?: string;
  readOnlyHint?: boolean;
  destructiveHint?: boolean;
  idempotentHint?: boolean;
  openWorldHint?: boolean;
}

export interface CallToolResult {
  content: ContentBlock[];
  structuredContent?: unknown;
  isError?: boolean;
}

export type ContentBlock =
  | { type: 'text'; text: string }
  | { type: 'image' | 'audio'; data: string; mimeType: string }
  | { type: 'resource_link'; uri: string; name: string; mimeType?: string }
  | {
      type: 'resource';
      resource: { uri: string; mimeType?: string } & ({ text: string } | { blob: string });
    };

export interface HandlerServer {
  name: string;
  tools: Record<string, HandlerTool>;
}

export interface HandlerTool {
  description?: string;
  /** A JSON Schema of type `object`. Arguments are checked against it, and get its defaults. */
  parameters?: object;
  annotations?: ToolAnnotations;
  /** Returns a string, any JSON value or a `CallToolResult`. What it throws becomes a result with `isError`. */
  handler(args: object, context: { signal: AbortSignal }): unknown;
}

export interface SdkServer {
  name: string;
  /** A `Server` or `McpServer` of version 1 or 2 of the official SDK. It is given a `Transport` of the SDK. */
  server: { connect(transport: object): Promise<void> };
}
