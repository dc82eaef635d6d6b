import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { build, transformSync } from 'esbuild';
import { noticesOf } from './scripts/notices.mjs';

const debug = process.argv.includes('--debug');
const common = { bundle: true, minify: !debug, sourcemap: debug, metafile: true, legalComments: 'none' };
// jsonc-parser's `main` is a UMD file whose own imports a bundler cannot follow.
const node = { ...common, platform: 'node', format: 'cjs', target: 'node20', mainFields: ['module', 'main'] };

// esbuild copies the editor's API for each file that imports it, which slows activation. One copy serves all.
const oneEditorApi = {
  name: 'one-editor-api',
  setup(builder) {
    builder.onResolve({ filter: /^vscode$/ }, ({ path, namespace }) =>
      namespace === 'editor' ? { path, external: true } : { path, namespace: 'editor' },
    );
    builder.onLoad({ filter: /^vscode$/, namespace: 'editor' }, () => ({
      contents: "export * from 'vscode';",
    }));
  },
};

// With every part importing the entry, what they share with it stays in one file, and not in two dozen.
const oneSharedFile = {
  name: 'one-shared-file',
  setup(builder) {
    builder.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: `${readFileSync(path, 'utf8')}import ${JSON.stringify(resolve('src/extension.ts'))};`,
      loader: 'ts',
    }));
  },
};

/**
 * What the source imports with `import()`, the SDK above all, goes into files that activation does not read.
 * esbuild splits only ES modules, so each part is then turned into CommonJS.
 */
async function buildExtension() {
  const options = {
    ...node,
    entryPoints: ['src/extension.ts'],
    outdir: 'dist',
    outExtension: { '.js': '.cjs' },
    plugins: [oneEditorApi],
  };
  if (debug) return build(options);
  const plugins = [oneEditorApi, oneSharedFile];
  const result = await build({ ...options, plugins, format: 'esm', splitting: true, write: false });
  for (const { path, text } of result.outputFiles) {
    const { code } = transformSync(text, {
      format: 'cjs',
      minify: true,
      supported: { 'dynamic-import': false },
    });
    writeFileSync(path, code);
  }
  return result;
}

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist');
const results = await Promise.all([
  buildExtension(),
  build({ ...node, entryPoints: ['src/cli/main.ts'], outfile: 'dist/cli.cjs' }),
  build({
    ...common,
    entryPoints: ['src/webview/main.tsx'],
    outfile: 'dist/webview.js',
    target: 'chrome130',
  }),
]);
const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
writeFileSync('THIRD-PARTY-NOTICES.txt', noticesOf(inputs));
