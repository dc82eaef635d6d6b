import { existsSync } from 'node:fs';
import type { SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime';
import { isInside, type SandboxOrder } from '../../core';
import type { Library } from './library';

/** The runtime opens these for every command, and Claude Code's own sandbox uses them. */
const sharedTemporary = ['/tmp/claude', '/private/tmp/claude'];

/** The runtime has no way to escape a pattern's characters, but `?` matches each of them. */
const asPattern = (path: string): string => path.replace(/[*[\]]/g, '?');

export function runtimeConfigOf(order: SandboxOrder, library: Library): SandboxRuntimeConfig {
  const { plan, folders, allowedDomains, deniedDomains } = order;
  const isLinux = process.platform === 'linux';
  // On Linux a hidden path takes a mount, which cannot be written. On macOS it takes a rule for each.
  const hidden = isLinux ? plan.hidden.filter((path) => existsSync(path)) : plan.hidden;
  const unwritable = hidden.filter((path) => plan.writable.some((open) => isInside(open, path)));
  // A path that only holds hidden ones must not uncover them.
  const isOpening = (path: string): boolean =>
    hidden.some((each) => isInside(each, path)) || !hidden.some((each) => isInside(path, each));
  return {
    network: { allowedDomains, deniedDomains },
    filesystem: {
      allowWrite: [folders.cache, folders.temporary, ...plan.writable],
      denyWrite: [
        ...plan.readOnly,
        ...sharedTemporary.filter((path) => !isLinux || existsSync(path)),
        ...(isLinux ? [] : unwritable.filter((path) => path !== folders.root).map(asPattern)),
      ],
      denyRead: [...hidden.map(asPattern), ...plan.hiddenPatterns],
      allowRead: [folders.cache, folders.temporary, library.folder, ...plan.opened.filter(isOpening)],
    },
    seccomp: { applyPath: library.seccomp },
    javaAgentJarPath: library.javaAgent,
    // It would search only the wrapper's own, empty folder. The plan has the files of the project.
    ripgrep: { command: 'true' },
  };
}
