import { entryKey, type Definition } from '../config/entries/definition';
import { oauthOf, type RemoteEntry } from '../config/entries/entry';
import type { ConfigStore } from '../config/store';
import type { SecretStore } from '../host';
import { logged } from '../log';
import type { Mask } from '../secrets/mask';
import { Authorization } from './authorization';
import { GrantStore } from './grant-store';
import { addressOf, keysIn } from './holders';

/** The sign-ins of remote servers. Each entry has its own, so two with one URL can be two accounts. */
export class Accounts {
  private readonly stores = new Map<string, GrantStore>();
  private readonly authorizations = new Map<string, Authorization>();

  constructor(
    private readonly secrets: SecretStore,
    private readonly mask: Mask,
    private readonly config: Pick<ConfigStore, 'current' | 'onDidChange'>,
  ) {
    config.onDidChange(() => this.follow());
  }

  /**
   * The entry's variables must already be expanded, so that tokens are sent only to the URL they were issued for.
   */
  for(owner: Definition, entry: RemoteEntry): Authorization {
    const address = addressOf(entry);
    const store =
      this.stores.get(address) ?? new GrantStore(address, this.secrets, () => this.config.current);
    this.stores.set(address, store);
    const key = address + entryKey(owner);
    const authorization =
      this.authorizations.get(key) ?? new Authorization(owner, entry.url, store, this.mask);
    this.authorizations.set(key, authorization);
    authorization.owner = owner;
    authorization.options = oauthOf(entry) ?? {};
    return authorization;
  }

  /** Seeing each edit as it happens tells a rename from a removal that an addition follows. */
  private follow(): void {
    if (this.authorizations.size === 0) return;
    const present = keysIn(this.config.current);
    for (const [key, authorization] of this.authorizations) {
      if (!present.has(entryKey(authorization.owner))) this.authorizations.delete(key);
      if (authorization.isSignedIn)
        authorization.followEntry().catch(logged('A sign-in could not be kept with its entry'));
    }
  }
}
