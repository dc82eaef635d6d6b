export const listNames = ['tools', 'prompts', 'resources'] as const;
export type ListName = (typeof listNames)[number];

/** They are the same whatever the servers are, since a client reads them once. */
export const gatewayCapabilities = {
  tools: { listChanged: true },
  prompts: { listChanged: true },
  resources: { listChanged: true, subscribe: true },
  completions: {},
};
