/** The three tools through which a model reaches every server. */
export const toolNames = {
  search: 'patchbay_searchTools',
  call: 'patchbay_callTool',
  read: 'patchbay_readResource',
};
