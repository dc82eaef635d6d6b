import type { Config } from '../config/assemble';
import { entryKey, type Definition } from '../config/entries/definition';
import { fingerprint, hasStrings, isObject, type JsonObject } from '../json';
import { secretFingerprints } from '../secrets/fingerprints';
import { maskEntry } from '../secrets/mask';
import type { StoredMap } from '../storage/stored-map';

export interface Approval {
  fingerprint: string;
  /** With its secrets masked. It serves only to show what has changed. */
  entry: JsonObject;
  /** Fingerprints of the masked secrets, which tell whether one of them has changed. */
  secrets?: Record<string, string>;
}

export function isApproval(value: unknown): value is Approval {
  return hasStrings(value, 'fingerprint') && isObject(value.entry);
}

/** Which of the repository's entries the user has agreed to run. */
export class Approvals {
  constructor(private readonly stored: StoredMap<Approval>) {}

  covers(definition: Definition, { claude, workspace }: Config): boolean {
    const { name, source, entry } = definition;
    if (workspace.approveAll || this.earlier(definition)?.fingerprint === fingerprint(entry)) return true;
    // The user's standing approval in Claude Code's files goes by name, and covers `.mcp.json` alone.
    return (
      source.scope === 'project' &&
      source.format === 'mcp-json' &&
      claude.some(
        ({ source: file, approveAll, approved }) =>
          !file.shared &&
          (file.folder ?? source.folder) === source.folder &&
          (approveAll || approved.includes(name)),
      )
    );
  }

  earlier(definition: Definition): Approval | undefined {
    return this.stored.get(entryKey(definition));
  }

  async approve(definition: Definition): Promise<void> {
    const { entry } = definition;
    if (entry)
      await this.stored.set(entryKey(definition), {
        fingerprint: fingerprint(entry),
        entry: { ...maskEntry(entry) },
        secrets: secretFingerprints(entry),
      });
  }

  revoke(definition: Definition): Promise<void> {
    return this.stored.set(entryKey(definition), undefined);
  }
}
