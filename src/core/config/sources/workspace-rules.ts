import { writeFile } from 'node:fs/promises';
import { systemCodeOf } from '../../errors';
import type { JsonObject } from '../../json';
import { makeFolderFor } from '../../storage/private-files';
import { parseSettingsFile } from './claude-files';

/** Of the file of the user's private rules. Unlike Claude Code's files, it can hold rules on arguments. */
export const workspaceRulesVersion = 1;

export const workspaceRulesLabel = 'your rules for this workspace';

/** Leaves a file that exists as it is. */
export async function createWorkspaceRules(path: string): Promise<void> {
  const text = JSON.stringify(
    { version: workspaceRulesVersion, permissions: { allow: [], ask: [], deny: [] } },
    null,
    2,
  );
  await makeFolderFor(path);
  await writeFile(path, `${text}\n`, { flag: 'wx', mode: 0o600 }).catch((error: unknown) => {
    if (systemCodeOf(error) !== 'EEXIST') throw error;
  });
}

/** Undefined for a file that holds no value. Throws for one that this release cannot read. */
export function parseWorkspaceRules(content: Buffer): JsonObject | undefined {
  const data = parseSettingsFile(content);
  if (data === undefined) return undefined;
  if ((data.version ?? workspaceRulesVersion) !== workspaceRulesVersion)
    throw new Error(`Its "version" is not ${workspaceRulesVersion}. Update Patchbay, or correct the file.`);
  return { permissions: data.permissions };
}
