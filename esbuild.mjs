import { rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { noticesOf } from './scripts/notices.mjs';

const debug = process.argv.includes('--debug');
const common = { bundle: true, minify: !debug, sourcemap: debug, metafile: true, legalComments: 'none' };
// jsonc-parser's `main` is a UMD file whose own imports a bundler cannot follow.
const node = { ...common, platform: 'node', format: 'cjs', target: 'node20', mainFields: ['module', 'main'] };

// The SDK goes into files of its own, so that it is read only when a server is first used.
const sdkFiles = {
  'mcp-client.cjs': ['@modelcontextprotocol/client'],
  'mcp-server.cjs': ['@modelcontextprotocol/server', '@modelcontextprotocol/node'],
};
const sdkApart = {
  name: 'sdk-apart',
  setup(builder) {
    builder.onResolve({ filter: /^@modelcontextprotocol\// }, ({ path }) => {
      const file = Object.keys(sdkFiles).find((name) => sdkFiles[name].includes(path));
      return file && { path: `./${file}`, external: true };
    });
  },
};

// esbuild copies the editor's API for each file that imports it, which cost a tenth of activation. One copy serves all.
const oneEditorApi = {
  name: 'one-editor-api',
  setup(builder) {
    builder.onResolve({ filter: /^vscode$/ }, ({ path, namespace }) =>
      namespace === 'editor' ? { path, external: true } : { path, namespace: 'editor' },
    );
    builder.onLoad({ filter: /^vscode$/, namespace: 'editor' }, () => ({ contents: "export * from 'vscode';" }));
  },
};

rmSync('dist', { recursive: true, force: true });
const ours = { ...node, plugins: [sdkApart, oneEditorApi] };
const results = await Promise.all([
  build({ ...ours, entryPoints: ['src/extension.ts'], outfile: 'dist/extension.cjs' }),
  build({ ...ours, entryPoints: ['src/cli/main.ts'], outfile: 'dist/cli.cjs' }),
  ...Object.entries(sdkFiles).map(([file, packages]) => {
    const contents = packages.map((name) => `export * from '${name}';`).join('\n');
    return build({ ...node, stdin: { contents, resolveDir: '.' }, outfile: `dist/${file}` });
  }),
  build({
    ...common,
    entryPoints: ['src/webview/main.tsx'],
    outfile: 'dist/webview.js',
    target: 'chrome130',
  }),
]);
const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
writeFileSync('THIRD-PARTY-NOTICES.txt', noticesOf(inputs));
