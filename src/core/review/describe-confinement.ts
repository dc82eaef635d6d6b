import { sandboxLists } from '../config/entries/sandbox-keys';
import { listLabels } from '../confinement/approved';
import type { Confinement } from '../confinement/confinement';
import { followLinks } from '../storage/location';

/** A server's roots and its sandbox, a line for each item. */
export function describeConfinement({ roots, sandbox }: Confinement): string[] {
  const rootLines = roots.folders.map((folder) => {
    const real = followLinks(folder);
    if (!roots.outside.includes(real)) return `Root: ${folder}`;
    return `Root, outside the workspace: ${real === folder ? real : `${real} (through the link ${folder})`}`;
  });
  if (!sandbox) return rootLines;
  const limits = [
    sandbox.allowWrite.length === 0 && 'writes none of your files',
    sandbox.allowedDomains.length === 0 && 'reaches no host',
  ].filter(Boolean);
  return [
    ...rootLines,
    limits.length > 0 ? `In a sandbox: it ${limits.join(' and ')}.` : 'In a sandbox.',
    ...sandboxLists.flatMap((list) => sandbox[list].map((item) => `${listLabels[list]}: ${item}`)),
  ];
}
