import type { AuthProvider, FetchLike } from '@modelcontextprotocol/client';
import type { OAuthOptions } from '../config/entries/entry';
import { Failure } from '../connection/failure';
import type { SecretStore } from '../host';
import { parseJson } from '../json';
import type { Mask } from '../secrets/mask';
import { isGrant, UnknownClientError, type Browser, type Challenge, type Grant } from './grant';

/** One server's sign-in. It refreshes tokens by itself, but opens a browser only in `signIn`. */
export class Authorization {
  options: OAuthOptions = {};
  private grant: Promise<Grant | undefined> | undefined;
  private known: Grant | undefined;
  private challenge: Challenge = {};
  private refreshing: Promise<void> | undefined;
  /** For each 401 response, the Authorization header that its request carried. */
  private readonly refused = new WeakMap<Response, string | null>();

  constructor(
    private readonly url: string,
    private readonly key: string,
    private readonly secrets: SecretStore,
    private readonly mask: Mask,
  ) {}

  /** False until the secret store has been read, which happens when the server first connects. */
  get isSignedIn(): boolean {
    return this.known !== undefined;
  }

  readonly provider: AuthProvider = {
    token: async () => (await this.load())?.tokens.access_token,
    // Requests that are refused together share one refresh, because a refresh token often works only once.
    onUnauthorized: ({ response }) =>
      (this.refreshing ??= this.refresh(response).finally(() => (this.refreshing = undefined))),
  };

  /**
   * Wraps `fetch` to record which token each 401 refused, so a late 401 for an old token causes no second refresh.
   */
  watch(fetch: FetchLike): FetchLike {
    return async (url, init) => {
      const response = await fetch(url, init);
      if (response.status === 401)
        this.refused.set(response, new Headers(init?.headers).get('authorization'));
      return response;
    };
  }

  load(): Promise<Grant | undefined> {
    return (this.grant ??= this.read());
  }

  needsScope(scope: string | undefined, resourceMetadataUrl: URL | undefined): Failure {
    this.challenge = {
      scope,
      resourceMetadataUrl: resourceMetadataUrl ?? this.challenge.resourceMetadataUrl,
    };
    const wanted = scope === undefined ? 'more access' : `more access (${scope})`;
    return new Failure(`It needs ${wanted}. Sign in again to grant it.`, {
      field: ['url'],
      needs: 'sign-in',
    });
  }

  async signIn(browser: Browser, signal: AbortSignal): Promise<void> {
    const { signIn } = await import('./flows');
    const target = { url: this.url, options: this.options, challenge: this.challenge };
    try {
      await this.save(await signIn(target, await this.load(), browser, signal));
    } catch (error) {
      // Delete the stored client secret, so that the next sign-in asks for the right one.
      if (error instanceof UnknownClientError) await this.save(undefined);
      throw error;
    }
  }

  /** Forgets the tokens in any case, and resolves with whether the authorization server revoked them too. */
  async signOut(): Promise<boolean> {
    const grant = await this.load();
    await this.save(undefined);
    this.challenge = {};
    return grant !== undefined && (await import('./revoke')).revoke(grant);
  }

  private async refresh(response: Response): Promise<void> {
    const { challengeOf, refresh } = await import('./flows');
    this.challenge = challengeOf(response);
    const grant = await (this.grant = this.read());
    // Another request or another window has signed in or refreshed meanwhile.
    if (grant && `Bearer ${grant.tokens.access_token}` !== this.refused.get(response)) return;
    const target = { url: this.url, options: this.options, challenge: this.challenge };
    const renewed = grant?.tokens.refresh_token === undefined ? undefined : await refresh(target, grant);
    if (renewed) return this.save(renewed);
    const message = grant
      ? 'Your sign-in has expired (401). Sign in again.'
      : 'It asks for a sign-in (401). Sign in, or give it a token in "headers".';
    throw new Failure(message, { field: ['url'], needs: 'sign-in' });
  }

  private async read(): Promise<Grant | undefined> {
    const stored = parseJson((await this.secrets.get(this.key)) ?? '');
    return this.remember(isGrant(stored) ? stored : undefined);
  }

  private async save(grant: Grant | undefined): Promise<void> {
    this.grant = Promise.resolve(this.remember(grant));
    await (grant ? this.secrets.store(this.key, JSON.stringify(grant)) : this.secrets.delete(this.key));
  }

  private remember(grant: Grant | undefined): Grant | undefined {
    for (const secret of [
      grant?.tokens.access_token,
      grant?.tokens.refresh_token,
      grant?.client.client_secret,
    ]) {
      if (secret !== undefined) this.mask.add(secret);
    }
    return (this.known = grant);
  }
}
