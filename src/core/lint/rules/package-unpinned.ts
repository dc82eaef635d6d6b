import { spanOf } from '../../config/entries/parse';
import { packageOf } from '../command-parts';
import type { LintedServer } from '../server';

/** A registry's package with no version, or with a tag that moves. */
const unpinned = /^((?:@[\w.-]+\/)?\w[\w.-]*(?:\[[\w,-]+\])?)(?:@(?:latest|next|beta|alpha|canary))?$/;

/** These run the project's own code, and are mostly installed with it. */
const projectTools = new Set(['tsx', 'ts-node', 'node', 'nx', 'dotenv', 'dotenv-cli']);

export function checkPinning(server: LintedServer): void {
  const fetched = server.entry?.type === 'stdio' ? packageOf(server.entry) : undefined;
  const name = fetched && unpinned.exec(fetched.name)?.[1];
  if (!fetched || name === undefined || projectTools.has(name)) return;
  server.report({
    code: 'package.unpinned',
    severity: 'hint',
    message: `Any new release of this package runs without your review. Pin it, as in "${fetched.python ? 'name==' : 'name@'}1.2.3".`,
    at: spanOf(server.parsed, ['args', fetched.index]),
  });
}
