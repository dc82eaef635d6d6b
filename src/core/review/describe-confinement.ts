import { sandboxLists } from '../config/entries/sandbox-keys';
import { listLabels } from '../confinement/approved';
import type { Confinement } from '../confinement/confinement';
import type { Roots } from '../confinement/roots';
import { grantLists } from '../confinement/sandbox';

/** One outside the workspace is listed even while it is narrowed away, since the approval covers it. */
function describeRoots({ folders, outside, outsideAsGiven, unresolved }: Roots): string[] {
  const outsideLines = outside.map((real, index) => {
    const given = outsideAsGiven[index] ?? real;
    return `Root, outside the workspace: ${real}${given === real ? '' : ` (through the link ${given})`}`;
  });
  return [
    ...outsideLines,
    ...folders.filter((folder) => !outsideAsGiven.includes(folder)).map((folder) => `Root: ${folder}`),
    ...unresolved.map((text) => `Root, if your value makes it a folder: ${text}`),
  ];
}

/** A server's roots and its sandbox, a line for each item. */
export function describeConfinement({ roots, sandbox, repository }: Confinement): string[] {
  const rootLines = describeRoots(roots);
  // The approval covers these grants too, for the day that the user turns the sandbox on.
  if (!sandbox)
    return [
      ...rootLines,
      ...grantLists.flatMap((list) =>
        repository[list].map((item) => `${listLabels[list]}, once it is in a sandbox: ${item}`),
      ),
    ];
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
