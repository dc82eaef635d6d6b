// Which part of the source may import which. `npm run check` applies it, and test/core/imports.test.ts breaks each rule.

const rule = (name, comment, from, to) => ({ name, comment, severity: 'error', from, to });
const editorApi = '^vscode$|node_modules/@types/vscode/';

export default {
  forbidden: [
    rule(
      'no-circle',
      'Files that import each other, even for a type, cannot be understood one at a time.',
      {},
      { circular: true },
    ),
    rule(
      'core-stands-alone',
      'The core knows nothing of its hosts. Ask for what it needs through `Host`.',
      { path: '^src/core/' },
      { path: '^src/', pathNot: '^src/core/' },
    ),
    rule(
      'editor-api',
      'This code also runs outside the editor.',
      { path: '^src/(core|cli|webview)/' },
      { path: editorApi },
    ),
    rule(
      'one-door',
      'Import the core from its index.ts.',
      { path: '^src/', pathNot: '^src/(core|webview)/' },
      { path: '^src/core/', pathNot: '^src/core/index\\.ts$' },
    ),
    rule(
      'webview-door',
      'The page runs without Node.js, and so imports the core from its for-webview.ts.',
      { path: '^src/webview/' },
      { path: '^src/', pathNot: '^src/(webview/|core/for-webview\\.ts$)' },
    ),
    rule(
      'hosts-apart',
      'The command line needs nothing of the extension.',
      { path: '^src/cli/' },
      { path: '^src/', pathNot: '^src/(cli|core)/' },
    ),
    rule(
      'extension-downwards',
      'Of the other programs, the extension knows only the messages and the HTML of the page.',
      { path: '^src/vscode/' },
      { path: '^src/', pathNot: '^src/(vscode/|core/|webview/(messages|page)\\.ts$)' },
    ),
    rule(
      'features-apart',
      'Declare what another feature offers in vscode/services.ts, or move what they share to vscode/ui.',
      { path: '^src/vscode/features/([^/]+)/' },
      { path: '^src/vscode/features/', pathNot: '^src/vscode/features/$1/' },
    ),
    rule(
      'features-on-top',
      'Only extension.ts knows the features.',
      { path: '^src/vscode/', pathNot: '^src/vscode/features/' },
      { path: '^src/vscode/features/' },
    ),
    rule(
      'ui-below-adapters',
      'Adapters use the shared interface parts, and not the other way round.',
      { path: '^src/vscode/ui/' },
      { path: '^src/vscode/adapters/' },
    ),
    rule(
      'clients-use-the-service',
      'These parts of the core are callers like any other, and get snapshots from the service.',
      { path: '^src/core/(authoring|chat|gateway|lint|llm|review|saved-calls|scaffold)/' },
      {
        path: '^src/core/(service/core|servers/(server|manager|connector)|calls/(gate|reader|toolbox))\\.ts$',
      },
    ),
    rule(
      'only-the-gate-sends',
      'Every tool call goes through `Gate.call`.',
      { pathNot: '^src/core/(calls/gate|connection/(client-)?session|servers/in-process)\\.ts$' },
      { path: '^src/core/connection/send-tool-call\\.ts$' },
    ),
    rule(
      'no-client-of-your-own',
      'A client or a transport made elsewhere would be a way around the gate.',
      { path: '^src/', pathNot: '^src/core/(connection/|auth/|catalog/uri-template\\.ts$)' },
      { path: 'node_modules/@modelcontextprotocol/(client|sdk)/', dependencyTypesNot: ['type-only'] },
    ),
    rule(
      'only-the-connector-connects',
      'A connection made elsewhere would be a way around the gate.',
      { pathNot: '^src/core/(connection/|servers/connector\\.ts$)' },
      {
        path: '^src/core/connection/(open|negotiate|client|client-session|(http|stdio)/route|stdio/transport)\\.ts$',
        dependencyTypesNot: ['type-only'],
      },
    ),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'default'] },
  },
};
