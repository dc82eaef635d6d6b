import type { Prompt, Resource, ResourceTemplateType } from '@modelcontextprotocol/client';
import type * as vscode from 'vscode';
import type { PastCall } from '../../../core/calls/history';
import type { CatalogTool } from '../../../core/catalog/tool';
import type { Server } from '../../../core/servers/server';
import type { WaitingQuestion } from '../questions/waiting';

// Commands get these from the tree and the lenses. Other code cannot make an instance of a class that it
// cannot reach, which is how a command tells a gesture in our own interface from a call with arguments.

export class ServerNode {
  constructor(readonly server: Server) {}
}

export class ToolNode {
  constructor(
    readonly server: Server,
    readonly tool: CatalogTool,
  ) {}
}

export class ResourceNode {
  constructor(
    readonly server: Server,
    readonly resource: Resource | ResourceTemplateType,
  ) {}

  /** A URI, or the template of one. */
  get address(): string {
    return 'uri' in this.resource ? this.resource.uri : this.resource.uriTemplate;
  }
}

export class PromptNode {
  constructor(
    readonly server: Server,
    readonly prompt: Prompt,
  ) {}
}

export class GroupNode {
  constructor(
    readonly server: Server,
    readonly label: string,
    readonly icon: string,
    readonly members: TreeNode[],
  ) {}
}

/** A line of explanation, such as why a server failed. */
export class NoteNode {
  constructor(
    readonly text: string,
    readonly severity: 'error' | 'warning' | 'info',
    readonly command?: vscode.Command,
  ) {}
}

export class CallNode {
  constructor(readonly call: PastCall) {}
}

export class WaitingNode {
  constructor(readonly waiting: WaitingQuestion) {}
}

export type TreeNode = WaitingNode | ServerNode | ToolNode | ResourceNode | PromptNode | GroupNode | NoteNode;
