import { Failure } from '../connection/failure';
import { oneLine } from '../text';
import type { Grant, Target } from './grant';

/** It asks for a refresh token, and gives no access, so the entry's `scopes` need not name it. */
const offline = 'offline_access';

function listOf(...scopes: (string | undefined)[]): string[] {
  return [...new Set(scopes.flatMap((scope) => scope?.match(/\S+/g) ?? []))];
}

const textOf = (scopes: readonly string[]): string | undefined => scopes.join(' ') || undefined;

/** Whether the entry's `scopes` allow a scope. Without them, all are allowed. */
function allowedBy({ options }: Target): (scope: string) => boolean {
  const ceiling = new Set(listOf(options.scopes));
  return (scope) => ceiling.size === 0 || scope === offline || ceiling.has(scope);
}

/** What to ask for at a sign-in. `supported` has the `scopes_supported` of the two servers. */
export function scopeToAsk(
  { options, challenge }: Target,
  earlier: Grant | undefined,
  supported: { resource: readonly string[]; authority: readonly string[] },
): string | undefined {
  const choices = [
    listOf(options.scopes),
    // Asking for more access must not give up what was granted before.
    listOf(earlier?.tokens.scope ?? earlier?.scope, challenge.scope),
    supported.resource,
  ];
  const scope = textOf(choices.find((choice) => choice.length > 0) ?? []);
  return scope && textOf(listOf(scope, supported.authority.includes(offline) ? offline : undefined));
}

/** What to send at a renewal, best first. Some servers insist on a scope there, and some refuse any. */
export function scopesToRenew(target: Target, { scope, tokens }: Grant): (string | undefined)[] {
  const isAllowed = allowedBy(target);
  const asked = listOf(scope);
  // A server may spell what it grants in its own way, so that is cut down only if too much was asked for.
  const granted = asked.every(isAllowed) ? listOf(tokens.scope) : listOf(tokens.scope).filter(isAllowed);
  const choices = [granted, asked.filter(isAllowed)].flatMap((choice) => textOf(choice) ?? []);
  return [...new Set(choices), undefined];
}

/** Says what helps when a server has refused a request for want of the challenge's scope. */
export function scopeFailure(target: Target, grant: Grant | undefined): Failure {
  const { options, challenge } = target;
  const isAllowed = allowedBy(target);
  const needed = listOf(challenge.scope);
  const beyond = needed.filter((scope) => !isAllowed(scope));
  const asked = new Set(listOf(grant?.scope ?? grant?.tokens.scope));
  // A server may name more than it needs, so what the entry allows is tried first.
  if (beyond.length > 0 && listOf(options.scopes).every((scope) => asked.has(scope)))
    return new Failure(
      `It needs more access (${oneLine(beyond.join(' '), 200)}) than "oauth.scopes" allows. Add that there, and sign in again.`,
      { field: ['oauth', 'scopes'], keepsSession: true },
    );
  const wanted = needed.length > 0 ? `more access (${oneLine(needed.join(' '), 200)})` : 'more access';
  return new Failure(`It needs ${wanted}. Sign in again to grant it.`, { field: ['url'], needs: 'sign-in' });
}
