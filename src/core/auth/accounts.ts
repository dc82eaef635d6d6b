import type { Definition } from '../config/entries/definition';
import { oauthOf, type RemoteEntry } from '../config/entries/entry';
import type { SecretStore } from '../host';
import { fingerprint } from '../json';
import type { Mask } from '../secrets/mask';
import { Authorization } from './authorization';

/** The sign-ins of remote servers. Entries with the same URL and OAuth settings share a sign-in. */
export class Accounts {
  private readonly byKey = new Map<string, Authorization>();

  constructor(
    private readonly secrets: SecretStore,
    private readonly mask: Mask,
  ) {}

  /**
   * The entry's variables must already be expanded, so that tokens are sent only to the URL they were issued for.
   */
  for(_owner: Definition, entry: RemoteEntry): Authorization {
    const { url } = entry;
    const oauth = oauthOf(entry) ?? {};
    // The key includes the OAuth settings. Otherwise a second entry with the same URL could name its own
    // authorization server, and receive the first entry's refresh token there.
    const key = `oauth.v1.${fingerprint([url, oauth.clientId, oauth.authServerMetadataUrl])}`;
    const authorization = this.byKey.get(key) ?? new Authorization(url, key, this.secrets, this.mask);
    this.byKey.set(key, authorization);
    authorization.options = oauth;
    return authorization;
  }
}
