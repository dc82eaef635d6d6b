/** The three tools through which a model reaches every server. */
export const toolNames = {
  search: 'patchbay_searchTools',
  call: 'patchbay_callTool',
  read: 'patchbay_readResource',
};

export type ToolNames = typeof toolNames;

/** The same three as the gateway lists them. Its clients put its own name before them. */
export const gatewayToolNames: ToolNames = { search: 'searchTools', call: 'callTool', read: 'readResource' };
