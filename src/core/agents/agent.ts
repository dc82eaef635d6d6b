/** The agents that Patchbay can guard. `copilot` is its command line and both harnesses of VS Code's chat. */
export const agentIds = ['copilot', 'claude'] as const;
export type AgentId = (typeof agentIds)[number];

export const agentLabels: Record<AgentId, string> = { copilot: 'Copilot', claude: 'Claude Code' };

export function isAgentId(name: string): name is AgentId {
  return agentIds.some((id) => id === name);
}
