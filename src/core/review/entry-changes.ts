import type { Entry } from '../config/entries/entry';
import { isArray, isObject, valueAt, type JsonObject } from '../json';
import { isApprovalOf, type Approval } from '../permissions/approvals';
import { secretFingerprints } from '../secrets/fingerprints';
import { literalSecrets, Mask, maskEntry } from '../secrets/mask';
import { hidden } from '../secrets/redact';

/** How many unchanged characters are shown on each side of a change in a long value. */
const contextLength = 40;

/** Each value by its place, such as `command` or `env.TOKEN`. The sandbox is compared apart, by what it allows. */
function fieldsOf(entry: object): Map<string, unknown> {
  const fields = Object.entries(entry).flatMap(([field, value]: [string, unknown]): [string, unknown][] =>
    isObject(value)
      ? Object.entries(value).map(([key, item]) => [`${field}.${key}`, item])
      : [[field, value]],
  );
  return new Map(fields.filter(([field, value]) => value !== undefined && !field.startsWith('sandbox')));
}

/** The two texts without most of their common start and end, so that what differs is in view. */
function aroundChange(before: string, after: string): [string, string] {
  const shorter = Math.min(before.length, after.length);
  let start = 0;
  while (start < shorter && before[start] === after[start]) start++;
  let end = 0;
  while (end < shorter - start && before.at(-1 - end) === after.at(-1 - end)) end++;
  const [head = 0, tail = 0] = [start, end].map((same) =>
    same > contextLength * 2 ? same - contextLength : 0,
  );
  const cut = (text: string): string =>
    `${head > 0 ? '…' : ''}${text.slice(head, text.length - tail)}${tail > 0 ? '…' : ''}`;
  return [cut(before), cut(after)];
}

function differenceOf(field: string, before: unknown, after: unknown): string[] {
  if (before === undefined) return [`+ ${field}: ${JSON.stringify(after)}`];
  if (after === undefined) return [`− ${field}: ${JSON.stringify(before)}`];
  const [removed, added] = aroundChange(JSON.stringify(before), JSON.stringify(after));
  return [`− ${field}: ${removed}`, `+ ${field}: ${added}`];
}

/**
 * An approval without per-field secret hashes has only the hash of the whole entry, so which secret changed is a
 * guess.
 */
function guessChangedSecrets(approval: Approval, now: Map<string, unknown>, changed: Set<string>): string[] {
  const restore = (field: string, value: unknown): unknown => (changed.has(field) ? value : now.get(field));
  const restored: JsonObject = Object.fromEntries(
    Object.entries(approval.entry).map(([field, value]) => [
      field,
      isObject(value)
        ? Object.fromEntries(
            Object.entries(value).map(([key, item]) => [key, restore(`${field}.${key}`, item)]),
          )
        : restore(field, value),
    ]),
  );
  if (isApprovalOf(approval, restored)) return [];
  const masked = [...fieldsOf(approval.entry)].filter(
    ([field, value]) => now.has(field) && JSON.stringify(value).includes(hidden),
  );
  if (masked.length === 0) return [];
  const verb = JSON.stringify(restored).includes(hidden) ? 'may have' : 'has';
  return [`~ ${masked.map(([field]) => field).join(' or ')}: a secret ${verb} changed`];
}

/** What differs from the approved entry, a line each. Secrets are named by their place and never shown. */
export function entryChanges(approval: Approval, entry: Entry): string[] {
  const before = fieldsOf(approval.entry);
  const written = fieldsOf(entry);
  const masked = fieldsOf(maskEntry(entry));
  // An approval without per-field secret hashes was masked differently: a secret was hidden in every field that
  // held its text, and some secrets were missed. So those forms count as unchanged too.
  const everywhere = new Mask();
  for (const secret of literalSecrets(entry)) everywhere.add(secret);
  const maskAll = (value: unknown): unknown =>
    isArray(value) ? value.map(maskAll) : typeof value === 'string' ? everywhere.apply(value) : value;
  const approvedSecrets = valueAt(approval, ['secrets']);
  const isSame = (field: string): boolean =>
    [masked.get(field), ...(approvedSecrets ? [] : [written.get(field), maskAll(written.get(field))])].some(
      (form) => JSON.stringify(form) === JSON.stringify(before.get(field)),
    );

  const changed = new Set([...before.keys(), ...masked.keys()].filter((field) => !isSame(field)));
  const secrets = isObject(approvedSecrets)
    ? Object.entries(secretFingerprints(entry))
        .filter(([field, hash]) => (valueAt(approvedSecrets, [field]) ?? hash) !== hash)
        .map(([field]) => `~ ${field}: a secret has changed`)
    : guessChangedSecrets(approval, written, changed);
  const lines = [
    ...secrets,
    ...[...changed].flatMap((field) => differenceOf(field, before.get(field), masked.get(field))),
  ];
  return lines.length === 0 && !isApprovalOf(approval, entry) ? ['~ a secret has changed'] : lines;
}
