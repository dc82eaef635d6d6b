// Outside the editor nobody can ask it for the user's settings, so each window copies their rules to these files.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isMissingFile } from '../../errors';
import { fingerprint, hasStrings, isObject, parseJson } from '../../json';
import { log } from '../../log';
import { confinementSettingsIn, ruleSettingsIn, type RuleSettings } from '../rule-settings';

const version = 1;
const repair = 'Open the editor to have it written again, or delete it.';

/** The rules of one level of the user's settings, in one editor or one of its profiles. */
export type Mirror = {
  /** What the user calls the level, such as "user settings". */
  label: string;
  /** The settings file. Undefined where the window cannot see it. */
  path?: string;
  /** Why that file could not be read, so that it may hold more rules than these. */
  fault?: string;
  rules: RuleSettings;
};

export function mirrorFolderIn(stateFolder: string): string {
  return join(stateFolder, 'user-rules');
}

/** Each owner has a file of its own, so that no editor or profile erases the rules of another. */
export function mirrorPathOf(mirrorFolder: string, owner: readonly string[]): string {
  return join(mirrorFolder, `${fingerprint(owner).slice(0, 16)}.json`);
}

/** A folder that cannot be listed is given in place of its files, so that it counts as an unreadable one. */
export function listMirrors(stateFolder: string | undefined): string[] {
  if (stateFolder === undefined) return [];
  const folder = mirrorFolderIn(stateFolder);
  try {
    const names = readdirSync(folder).filter((name) => /^\w+\.json$/.test(name));
    return names.sort().map((name) => join(folder, name));
  } catch (error) {
    if (isMissingFile(error)) return [];
    log.warn(`${folder} cannot be listed`, error);
    return [folder];
  }
}

/** Earlier releases take any other key within `rules` for damage, so `sandbox` and `roots` stand before it. */
export function formatMirror({ rules: { sandbox, roots, ...rules }, ...about }: Mirror): string {
  return `${JSON.stringify({ version, ...about, sandbox, roots, rules }, null, 2)}\n`;
}

/** Throws for anything but a whole file, an empty one too: a mirror that has no rules is deleted. */
export function parseMirror(content: Buffer): Mirror {
  const data = parseJson(new TextDecoder().decode(content));
  if (isObject(data) && typeof data.version === 'number' && data.version > version)
    throw new Error('It was written by a later release of Patchbay. Update this one.');
  if (hasStrings(data, 'label') && data.version === version && isObject(data.rules)) {
    const rules = ruleSettingsIn(data.rules);
    const text = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
    if (fingerprint(rules) === fingerprint(data.rules))
      return {
        label: data.label,
        path: text(data.path),
        fault: text(data.fault),
        rules: { ...rules, ...confinementSettingsIn(data) },
      };
  }
  throw new Error(`This copy of your user settings is damaged. ${repair}`);
}
