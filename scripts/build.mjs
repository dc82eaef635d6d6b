// Builds dist/ and the notices. With --debug, the code is not minified and has source maps.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { bundleCli, bundleExtension, bundleWebview } from './bundles.mjs';
import { noticesOf } from './notices.mjs';

const { values: options } = parseArgs({ options: { debug: { type: 'boolean' } } });
const root = join(import.meta.dirname, '..');
const dist = join(root, 'dist');

rmSync(dist, { recursive: true, force: true });
const results = await Promise.all(
  [bundleExtension, bundleCli, bundleWebview].map((bundle) => bundle(dist, options)),
);
const modules = results.flatMap(({ output }) => output).flatMap((file) => file.moduleIds ?? []);
writeFileSync(join(root, 'THIRD-PARTY-NOTICES.txt'), noticesOf(modules));
