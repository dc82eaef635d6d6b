import * as vscode from 'vscode';
import { agentIds, isRunBy, type AgentId, type AgentStatus, type Definition } from '../../../core';
import type { AgentCopies, AgentCopy, Services } from '../../services';
import { byUser } from '../../ui/commands/targets';

type Needs = Pick<Services, 'agents' | 'editorCopies' | 'servers'>;

export const hooksSetting = 'chat.useHooks';

/** What the last trial of each agent's hook showed. Nothing is tried until someone asks. */
export class AgentStatuses implements AgentCopies {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly checked = new Map<AgentId, AgentStatus>();
  private readonly changing = new Set<AgentId>();
  private checking: Promise<void> | undefined;

  constructor(private readonly services: Needs) {}

  get isKnown(): boolean {
    return this.checked.size === agentIds.length;
  }

  get all(): AgentStatus[] {
    return agentIds.flatMap((id) => this.checked.get(id) ?? []).map((status) => this.inEditor(status));
  }

  get found(): AgentStatus[] {
    return this.all.filter(({ isFound }) => isFound);
  }

  get hasUnapprovedServers(): boolean {
    return this.services.servers.all.some(({ status }) => status === 'pending-approval');
  }

  copiesOf(definition: Definition): AgentCopy[] {
    return this.found.flatMap(({ id: agent, connection }) => {
      if (!isRunBy(agent, definition)) return [];
      if (connection.kind !== 'connected') return { agent };
      const kept = connection.ownCopies.find(({ names }) => names.includes(definition.name));
      return kept ? { agent, despiteConnection: kept.reason } : [];
    });
  }

  isChanging(agent: AgentId): boolean {
    return this.changing.has(agent);
  }

  /** Tries each hook again whose files have changed, or else all of them. */
  check(which: 'stale' | 'all'): Promise<void> {
    const due = agentIds.filter((id) => which === 'all' || (this.checked.get(id)?.isStale() ?? true));
    this.checking ??= Promise.all(due.map(async (id) => this.keep(await this.services.agents.check(id))))
      .then(() => undefined)
      .finally(() => (this.checking = undefined));
    return this.checking;
  }

  /** Undefined while another change of that agent is under way, as after a double click. */
  async change(
    agent: AgentId,
    action: 'guard' | 'unguard' | 'connect' | 'disconnect',
  ): Promise<AgentStatus | undefined> {
    if (this.changing.has(agent)) return undefined;
    this.changing.add(agent);
    this.changed.fire();
    try {
      const { agents } = this.services;
      if (action === 'disconnect') await agents.disconnect(agent, byUser);
      const status = await (action === 'disconnect' ? agents.check(agent) : agents[action](agent, byUser));
      return this.inEditor(this.keep(status));
    } finally {
      this.changing.delete(agent);
      this.changed.fire();
    }
  }

  private keep(status: AgentStatus): AgentStatus {
    this.checked.set(status.id, status);
    this.changed.fire();
    return status;
  }

  /** The editor's chat is Copilot too, and has a switch of its own for hooks. */
  private inEditor(status: AgentStatus): AgentStatus {
    const settings = vscode.workspace.getConfiguration();
    const hasChat = this.services.editorCopies.exist && settings.get('chat.disableAIFeatures') !== true;
    if (status.id !== 'copilot' || !hasChat) return status;
    const isOff = status.state.kind === 'guarded' && settings.get(hooksSetting) === false;
    const reason = `The setting "${hooksSetting}" turns the hook off in VS Code's chat.`;
    return {
      ...status,
      isFound: true,
      state: isOff ? { kind: 'unguarded', cause: 'switched-off', reason } : status.state,
    };
  }
}
