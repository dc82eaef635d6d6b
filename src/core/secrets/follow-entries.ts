import { entryKey, type Definition } from '../config/entries/definition';
import { entryFingerprint } from '../config/entries/fingerprint';
import { belongsTo, isBoundTo, variablesIn, type Owner, type StoredValue } from './stored-value';

/** Whether no entry can use the value now, because its entry is gone or has a different command or URL. */
export function isUnused(stored: StoredValue, definitions: readonly Definition[]): boolean {
  return !definitions.some(
    (definition) =>
      belongsTo(stored, definition) && (!definition.entry || isBoundTo(stored, definition.entry)),
  );
}

/** Updates the record with the details that identify its entry after a rename or a move. */
export function withEntryIdentity(
  stored: StoredValue,
  owner: Omit<Definition, 'hides'>,
  all: readonly Definition[],
): StoredValue {
  const siblings = all
    .filter(({ name, entry }) => name !== owner.name && entry && isBoundTo(stored, entry))
    .map(entryKey);
  return {
    ...stored,
    entryFingerprint: entryFingerprint(owner.entry),
    scope: owner.source.scope,
    folder: owner.source.folder,
    siblings,
  };
}

/** Transfers the record to another entry. It stays bound to the same command or URL. */
export function reassigned(stored: StoredValue, to: Owner): StoredValue {
  const key = entryKey(to);
  // A rename within the User scope must not spread a value that was given to one workspace.
  const wasWorkspaceOnly = !stored.isGlobal && stored.scope === 'user';
  return {
    ...stored,
    entryKey: key,
    server: to.name,
    scope: to.source.scope,
    folder: to.source.folder,
    movedFrom: stored.entryKey === key ? undefined : stored.entryKey,
    isDisplaced: undefined,
    isGlobal: to.source.scope === 'user' && !wasWorkspaceOnly,
  };
}

/** Whether the definition is the value's own entry, unchanged but for its name or file. */
function isSameEntry(stored: StoredValue, definition: Definition): boolean {
  const { entry, source } = definition;
  const key = entryKey(definition);
  if (!entry || !isBoundTo(stored, entry) || stored.entryFingerprint !== entryFingerprint(entry))
    return false;
  if (key === stored.entryKey || key === stored.movedFrom) return true;
  // In another folder or repository, the same relative path or package name can be other code.
  const isElsewhere = stored.isGlobal
    ? source.scope !== 'user'
    : stored.folder !== undefined && source.folder !== undefined && stored.folder !== source.folder;
  return !isElsewhere && !stored.siblings?.includes(key);
}

/** The values whose entries were renamed or moved, each with its new entry. Ambiguous matches are left out. */
export function findMoves(
  values: readonly StoredValue[],
  definitions: readonly Definition[],
): [StoredValue, Definition][] {
  const unused = values.filter((stored) => isUnused(stored, definitions));
  if (unused.length === 0) return [];
  const moves = definitions.flatMap((definition) =>
    [...(definition.entry ? variablesIn(definition.entry) : [])].flatMap((variable) => {
      const named = values.filter((stored) => stored.variable === variable);
      if (named.some((stored) => belongsTo(stored, definition) && !unused.includes(stored))) return [];
      const [only, another] = named.filter(
        (stored) => unused.includes(stored) && isSameEntry(stored, definition),
      );
      return only && !another ? [{ stored: only, definition }] : [];
    }),
  );
  // One entry can be listed twice, as when a file is both named in the settings and found in its folder.
  const hasRival = (stored: StoredValue, { name }: Definition): boolean =>
    moves.some((other) => other.stored === stored && other.definition.name !== name);
  return moves
    .filter(
      ({ stored, definition }, index) =>
        !hasRival(stored, definition) && moves.findIndex((move) => move.stored === stored) === index,
    )
    .map(({ stored, definition }) => [stored, definition]);
}
