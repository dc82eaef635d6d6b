import { randomBytes } from 'node:crypto';
import {
  isSpecType,
  type AuthorizationServerMetadata,
  type FetchLike,
  type OAuthClientMetadata,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  type StoredOAuthClientInformation,
  type StoredOAuthTokens,
} from '@modelcontextprotocol/client';
import { errorKindOf } from '../errors';
import { log } from '../log';
import { UnknownClientError, type Grant } from './grant';

function isServerMetadata(value: unknown): value is AuthorizationServerMetadata {
  return isSpecType.OAuthMetadata(value);
}

/**
 * Holds what the SDK learns during one sign-in or refresh, in memory. Discovery is never kept beyond that,
 * so an authorization server that has moved is found at its new place.
 */
export class FlowProvider implements OAuthClientProvider {
  readonly expectedState = randomBytes(24).toString('base64url');
  readonly sdkLogger = {};
  authorizationUrl: URL | undefined;
  private verifier = '';
  private discovery: OAuthDiscoveryState | undefined;

  /** Without `mayRegister`, a client that the server does not know ends the flow. */
  constructor(
    readonly redirectUrl: string,
    private client: StoredOAuthClientInformation | undefined,
    private granted: StoredOAuthTokens | undefined,
    private readonly mayRegister: boolean,
  ) {}

  get clientMetadata(): OAuthClientMetadata {
    return {
      client_name: 'MCP Patchbay',
      redirect_uris: [this.redirectUrl],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: 'none',
    };
  }

  /** Takes the authorization server from the entry's `authServerMetadataUrl`, in place of discovery. */
  async useMetadataAt(url: string, fetch: FetchLike): Promise<void> {
    const response = await fetch(url);
    const metadata: unknown = await response
      .json()
      .catch((error: unknown) =>
        log.debug('The response from "authServerMetadataUrl" cannot be read as JSON', errorKindOf(error)),
      );
    if (!isServerMetadata(metadata))
      throw new Error(`${url} does not hold the metadata of an authorization server.`);
    this.discovery = { authorizationServerUrl: metadata.issuer, authorizationServerMetadata: metadata };
  }

  toGrant(scope: string | undefined): Grant | undefined {
    const { client, granted: tokens, redirectUrl } = this;
    const metadata = this.discovery?.authorizationServerMetadata;
    const endpoint = metadata && 'revocation_endpoint' in metadata ? metadata.revocation_endpoint : undefined;
    const authMethods = metadata?.token_endpoint_auth_methods_supported ?? [];
    const revocation = typeof endpoint === 'string' ? { endpoint, authMethods } : undefined;
    return client && tokens && { version: 1, client, tokens, redirectUrl, scope, revocation };
  }

  state(): string {
    return this.expectedState;
  }

  clientInformation({ issuer }: { issuer?: string } = {}): StoredOAuthClientInformation | undefined {
    const isKnownThere = this.client && [undefined, issuer].includes(this.client.issuer);
    if (!isKnownThere && !this.mayRegister)
      throw new UnknownClientError(
        'The authorization server does not accept this client. Check its id and secret, and sign in again.',
      );
    const metadata = this.discovery?.authorizationServerMetadata;
    if (!isKnownThere && metadata && metadata.registration_endpoint === undefined)
      throw new Error(
        'The authorization server does not register clients. Register one there, and put its id in "oauth.clientId".',
      );
    return this.client;
  }

  saveClientInformation(client: StoredOAuthClientInformation): void {
    this.client = client;
  }

  tokens(): StoredOAuthTokens | undefined {
    return this.granted;
  }

  saveTokens(tokens: StoredOAuthTokens): void {
    this.granted = tokens;
  }

  redirectToAuthorization(url: URL): void {
    this.authorizationUrl = url;
  }

  saveCodeVerifier(verifier: string): void {
    this.verifier = verifier;
  }

  codeVerifier(): string {
    return this.verifier;
  }

  discoveryState(): OAuthDiscoveryState | undefined {
    return this.discovery;
  }

  saveDiscoveryState(discovery: OAuthDiscoveryState): void {
    this.discovery = discovery;
  }

  invalidateCredentials(scope: string): void {
    if (scope === 'all' || scope === 'client') this.client = undefined;
    if (scope === 'all' || scope === 'tokens') this.granted = undefined;
  }
}
