import { normaliseName } from '../../config/entries/names';
import type { LintedFile } from '../context';
import { quoted } from '../problem';
import { renameFix } from '../rename';

export function checkCollisions(file: LintedFile): void {
  const owners = new Map<string, string>();
  for (const parsed of file.document.entries) {
    const normal = normaliseName(parsed.name);
    const owner = owners.get(normal);
    if (owner === undefined) {
      owners.set(normal, parsed.name);
      continue;
    }
    file.report(
      {
        code: 'name.collision',
        severity: 'warning',
        message: `${quoted(parsed.name)} and ${quoted(owner)} both become ${quoted(normal)} in the names of tools and in rules. Rename one.`,
        at: parsed.nameSpan,
        fixes: () => [renameFix(file.document, parsed, parsed.name)],
      },
      parsed.name,
    );
  }
}
