import type { Grant, Refusal, ServerSnapshot } from '../../core';

export type GrantableRefusal = Refusal & { grant: Grant };

/** What a grant lets a server do, as in "may now reach example.com". */
export function abilityOf({ list, item }: Grant): string {
  return `${list === 'allowWrite' ? 'write to' : 'reach'} ${item}`;
}

export function isSameGrant({ grant: a }: Refusal, { grant: b }: Refusal): boolean {
  return a !== undefined && a.list === b?.list && a.item === b.item;
}

/** The refusals that a failure names, and that a click can allow. A server's text can only choose among the core's. */
export function grantableIn(
  texts: readonly string[],
  server: ServerSnapshot | undefined,
): GrantableRefusal[] {
  return (server?.refusals ?? []).filter(
    (refusal): refusal is GrantableRefusal =>
      refusal.grant !== undefined && texts.some((text) => text.includes(refusal.message)),
  );
}
