import { readdirSync } from 'node:fs';
import { isMissingFile } from '../errors';
import { log } from '../log';

const files = ['approvals.json', 'switches.json', 'known-tools.json', 'history.json', 'rules.json'];

/** An empty `<file>.migrated` marks the file as imported. */
export function markerOf(file: string): string {
  return `${file}.migrated`;
}

/** The files that an earlier release left in the editor's storage, and that the shared state has yet to take in. */
export function unmigratedIn(folder: string): string[] {
  try {
    const names = new Set(readdirSync(folder));
    return files.filter(
      (file) => (names.has(file) || names.has(`${file}.damaged`)) && !names.has(markerOf(file)),
    );
  } catch (error) {
    if (isMissingFile(error)) return [];
    // Any of them may be there, and reading each one tells.
    log.warn(`${folder} cannot be listed`, error);
    return files;
  }
}
