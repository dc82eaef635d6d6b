import type { ServerSnapshot, SignIn } from '../../core';
import { byUser } from './commands/targets';
import { tell } from './notifications';

/** Signs out, and says what became of the token. */
export async function signOut({ id }: ServerSnapshot, signIn: SignIn | undefined): Promise<void> {
  if (!signIn) {
    tell(`You are not signed in to ${id}.`);
    return;
  }
  const outcome = (await signIn.signOut(byUser))
    ? 'Its token is revoked.'
    : signIn.sharedWith.length > 0
      ? `Its token stays valid until you sign out of ${signIn.sharedWith.join(', ')} too.`
      : 'Its token is deleted here, but the authorization server did not confirm revoking it.';
  tell(`You are signed out of ${id}. ${outcome}`);
}
