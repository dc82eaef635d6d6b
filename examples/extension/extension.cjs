const vscode = require('vscode');

/** @param {vscode.ExtensionContext} context */
exports.activate = async (context) => {
  /** @type {import('../../types/api').PatchbayApi} */
  const patchbay = await vscode.extensions.getExtension('patchbay.mcp-patchbay').activate();

  const server = patchbay.registerServer({
    name: 'editor',
    tools: {
      list_open_tabs: {
        description: 'Lists the titles of the tabs that are open in the editor.',
        parameters: {
          type: 'object',
          properties: {
            limit: { type: 'integer', minimum: 1, default: 20, description: 'The most to list.' },
          },
        },
        annotations: { readOnlyHint: true },
        handler({ limit }) {
          const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
          return { titles: tabs.slice(0, limit).map((tab) => tab.label), limit };
        },
      },
    },
  });
  context.subscriptions.push(server);
};
