import type { Config } from '../config/assemble';
import { entryKey, type Definition } from '../config/entries/definition';
import { entryFingerprint, fingerprintVersion } from '../config/entries/fingerprint';
import { serves, type Source } from '../config/sources/source';
import type { Machine } from '../config/workspace';
import { reachOf, readReach, wideningsOf } from '../confinement/approved';
import { confinementOf, type Confinement } from '../confinement/confinement';
import { fingerprint, hasStrings, isObject, type JsonObject } from '../json';
import { secretFingerprints } from '../secrets/fingerprints';
import { maskEntry } from '../secrets/mask';
import type { SharedFormat, SharedMap } from '../storage/shared-map';

export interface Approval {
  fingerprint: string;
  /** Says which of the entry's fields the fingerprint covers. Without it, the version is 1. */
  fingerprintVersion?: number;
  /** With its secrets masked. It serves only to show what has changed. */
  entry: JsonObject;
  /** Fingerprints of the masked secrets, which tell whether one of them has changed. */
  secrets?: Record<string, string>;
  /** The roots and the sandbox that were approved. Read it with `readReach`. */
  reach?: unknown;
}

/** Approves no entry. It keeps the sandbox of one that only Claude Code's settings approve. */
const onlyReach: Approval = { fingerprint: '', entry: {} };

function isApproval(value: unknown): value is Approval {
  return (
    hasStrings(value, 'fingerprint') &&
    isObject(value.entry) &&
    typeof (value.fingerprintVersion ?? 1) === 'number'
  );
}

/** By entry. A revoke beats an approval, and approvals of two different entries cancel each other. */
export const approvalsFormat: SharedFormat<Approval> = {
  name: 'approvals',
  isItem: isApproval,
  holdsRestrictions: true,
  stricter(a, b) {
    if (a.kind !== 'item') return a;
    if (b.kind !== 'item') return b;
    return a.value.fingerprint === b.value.fingerprint ? a : { kind: 'removed' };
  },
};

export function isApprovalOf(approval: Approval | undefined, entry: object | undefined): boolean {
  return (
    approval !== undefined && approval.fingerprint === entryFingerprint(entry, approval.fingerprintVersion)
  );
}

/** A subfolder's own settings speak of its own `.mcp.json`, and not of one above it. */
function isWrittenFor(settings: Source, source: Source): boolean {
  const isOfSubfolder =
    source.below &&
    settings.scope === 'local' &&
    settings.format === 'claude-settings' &&
    settings.inheritedFrom === undefined;
  return !isOfSubfolder && serves(source, settings.folder);
}

/** Which of the repository's entries the user has agreed to run. */
export class Approvals {
  constructor(
    private readonly stored: SharedMap<Approval>,
    private readonly machine: Machine,
  ) {}

  covers(definition: Definition, config: Config, known?: Confinement): boolean {
    if (config.workspace.approveAll) return true;
    return this.coversText(definition, config) && this.widenings(definition, config, known).length === 0;
  }

  /** How the entry reaches further than its approval. Claude Code's settings approve no sandbox's grants and no roots. */
  widenings(
    definition: Definition,
    config: Config,
    confinement = confinementOf(definition, config, this.machine),
  ): string[] {
    return wideningsOf(readReach(this.stored.get(entryKey(definition))?.reach), confinement);
  }

  /** Whether the entry is approved, apart from its roots and its sandbox. */
  coversText(definition: Definition, { claude }: Config): boolean {
    const { name, source, entry, withoutOverrides } = definition;
    const approval = this.earlier(definition);
    if (isApprovalOf(approval, entry) || (withoutOverrides && isApprovalOf(approval, withoutOverrides)))
      return true;
    // The user's standing approval in Claude Code's files goes by name, and covers `.mcp.json` alone.
    return (
      source.scope === 'project' &&
      source.format === 'mcp-json' &&
      claude.some(
        ({ source: file, approveAll, approved }) =>
          !file.shared && isWrittenFor(file, source) && (approveAll || approved.includes(name)),
      )
    );
  }

  earlier(definition: Definition): Approval | undefined {
    const approval = this.stored.get(entryKey(definition));
    return approval?.fingerprint === onlyReach.fingerprint ? undefined : approval;
  }

  async approve(definition: Definition, config: Config): Promise<void> {
    const { entry } = definition;
    if (entry)
      await this.stored.set(entryKey(definition), {
        fingerprint: entryFingerprint(entry, fingerprintVersion),
        fingerprintVersion,
        entry: { ...maskEntry(entry) },
        secrets: secretFingerprints(entry),
        reach: reachOf(confinementOf(definition, config, this.machine)),
      });
  }

  /** A tighter sandbox needs no approval. The user relies on it from then on, so the way back needs one. */
  async keepTighter(definition: Definition, config: Config, confinement: Confinement): Promise<void> {
    const approval = this.stored.get(entryKey(definition)) ?? onlyReach;
    const { repository, isUsers } = confinement;
    if (!(repository.isOn || isUsers) || confinement.sandbox?.fault !== undefined) return;
    if (!definition.source.shared || !this.coversText(definition, config)) return;
    const approved = readReach(approval.reach);
    const sandbox = { ...repository, isOn: repository.isOn || approved.sandbox.isOn };
    if (fingerprint(approved.sandbox) === fingerprint(sandbox)) return;
    if (wideningsOf(approved, confinement).length > 0) return;
    await this.stored.set(entryKey(definition), { ...approval, reach: { ...approved, sandbox } });
  }

  revoke(definition: Definition): Promise<void> {
    return this.stored.set(entryKey(definition), undefined);
  }
}
