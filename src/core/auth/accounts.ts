import type { RemoteEntry } from '../config/entries/entry';
import type { SecretStore } from '../host';
import { fingerprint } from '../json';
import type { Mask } from '../secrets/mask';
import { Authorization } from './authorization';

/** The sign-in of each remote server. Entries with one URL and one OAuth set-up share theirs. */
export class Accounts {
  private readonly byKey = new Map<string, Authorization>();

  constructor(
    private readonly secrets: SecretStore,
    private readonly mask: Mask,
  ) {}

  /** The entry's variables must be expanded, so that tokens go to no other URL than the one they are for. */
  for({ url, oauth = {} }: RemoteEntry): Authorization {
    // Another entry could otherwise name its own authorization server and be sent this one's refresh token.
    const key = `oauth.v1.${fingerprint([url, oauth.clientId, oauth.authServerMetadataUrl])}`;
    const authorization = this.byKey.get(key) ?? new Authorization(url, key, this.secrets, this.mask);
    this.byKey.set(key, authorization);
    authorization.options = oauth;
    return authorization;
  }
}
