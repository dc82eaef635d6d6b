import { describe, expect, it } from 'vitest';
import { callText } from '../../support/core';
import { sendJson } from '../../support/http-server';
import type { AuthorizationServer } from '../../support/oauth-server';
import { echo, echoed, setUp, signedIn } from './oauth-setting';

type Setting = Awaited<ReturnType<typeof setUp>>;

async function setOAuth({ bay, project, remote }: Setting, oauth: object) {
  project.servers({ srv: { type: 'http', url: remote.url, oauth } });
  await bay.config.reload();
}

const signInAnew = ({ bay, browser }: Setting) =>
  bay.service.servers.signIn('srv', browser, { caller: 'user', signal: new AbortController().signal });

/** Ends the access tokens, and refuses the renewals for which `isRefused` holds. */
function expire(
  authority: AuthorizationServer,
  error = '',
  isRefused: (form: Record<string, string>) => boolean = () => false,
) {
  authority.accessTokens.clear();
  authority.tokenRequests = [];
  authority.intercept = (path, form, response) =>
    path === '/token' && isRefused(form) && (sendJson(response, 400, { error }), true);
}

const scopesSent = ({ tokenRequests }: AuthorizationServer) => tokenRequests.map(({ scope }) => scope);

describe('a renewal', () => {
  it.each([{}, { scope: undefined }])(
    'names the scope each time, when the tokens come with %j',
    async (tokens) => {
      const { bay, authority, signIn } = await setUp();
      authority.overrides.tokens = tokens;
      await signIn();
      for (let round = 0; round < 2; round++) {
        expire(authority, 'invalid_request', ({ scope }) => !scope);
        expect([await echo(bay), scopesSent(authority)]).toEqual([echoed, ['read']]);
      }
    },
  );

  it('names what was granted, then what was asked for, then no scope', async () => {
    const { bay, authority, signIn } = await setUp();
    authority.overrides.tokens = { scope: 'api/read' };
    await signIn();
    expire(authority, 'invalid_scope', ({ scope }) => !!scope);
    expect([await echo(bay), scopesSent(authority)]).toEqual([echoed, ['api/read', 'read', undefined]]);
  });

  it('leaves out a resource that the server refuses', async () => {
    const { bay, remote, authority } = await signedIn();
    expire(authority, 'invalid_target', ({ resource }) => !!resource);
    expect(await echo(bay)).toBe(echoed);
    expect(authority.tokenRequests.map(({ resource }) => resource)).toEqual([remote.url, undefined]);
  });

  it('gives up when every form is refused', async () => {
    const { bay, authority } = await signedIn();
    expire(authority, 'invalid_request', () => true);
    await expect(echo(bay)).rejects.toThrow('Your sign-in has expired');
    expect(scopesSent(authority)).toEqual(['read', undefined, 'read', undefined]);
  });

  it.each([
    [['resource'], 'invalid_request'],
    [['resource'], 'invalid_grant'],
    [['scope'], 'invalid_grant'],
    [['scope', 'resource'], 'invalid_grant'],
    [['scope', 'resource'], 'access_denied'],
  ])('leaves out %j when that is refused with %s', async (fields, error) => {
    const { bay, authority } = await signedIn();
    expire(authority, error, (form) => fields.some((field) => field in form));
    expect(await echo(bay)).toBe(echoed);
    const last = authority.tokenRequests.at(-1)!;
    expect(['scope', 'resource'].filter((field) => !(field in last))).toEqual(fields);
  });
});

describe("the entry's scopes", () => {
  it('are all that is asked for, whatever the server wants', async () => {
    const setting = await signedIn({ oauth: { scopes: 'read' } });
    const { bay, server, remote, authority, signIn } = setting;
    remote.demandedScope = 'read write admin';
    remote.metadata = { scopes_supported: ['read', 'write', 'admin'] };
    await expect(callText(bay, 'mcp__srv__write')).rejects.toThrow(
      'It needs more access (write admin) than "oauth.scopes" allows. Add that there',
    );
    expect([server.status, await echo(bay)]).toEqual(['connected', echoed]);
    await signIn();

    await setOAuth(setting, { scopes: 'read write' });
    await expect(callText(bay, 'mcp__srv__write')).rejects.toThrow('Sign in again to grant it.');
    await signInAnew(setting);
    expect(await callText(bay, 'mcp__srv__write')).toBe('{}');
    expect(authority.visits.map(({ scope }) => scope)).toEqual(['read', 'read', 'read write']);
  });

  it('cut down a wider sign-in at its next renewal, and at the next sign-in', async () => {
    const setting = await signedIn({ oauth: { scopes: 'read write' } });
    const { bay, authority } = setting;
    await setOAuth(setting, { scopes: 'read' });
    expire(authority);
    expect([await echo(bay), scopesSent(authority)]).toEqual([echoed, ['read']]);
    await signInAnew(setting);
    expect(authority.visits[1].scope).toBe('read');
  });
});

describe('an issuer that is not where it was looked up', () => {
  it('is refused, with a setting that then works', async () => {
    const setting = await setUp();
    const { bay, authority, browser, signIn } = setting;
    const issuer = `${authority.origin}/tenant`;
    const authServerMetadataUrl = authority.origin + authority.metadataPath;
    authority.overrides = { metadata: { issuer }, answer: { iss: issuer } };
    await expect(signIn()).rejects.toThrow(
      `calls itself ${issuer}, so Patchbay does not sign in there. If you trust it, set "oauth.authServerMetadataUrl" to ${authServerMetadataUrl}`,
    );
    expect([browser.opened, authority.clients.size]).toEqual([[], 0]);

    await setOAuth(setting, { authServerMetadataUrl });
    await expect(echo(bay)).rejects.toThrow('It asks for a sign-in');
    await signInAnew(setting);
    expire(authority);
    expect(await echo(bay)).toBe(echoed);
  });

  it('gets no refresh token', async () => {
    const { bay, authority } = await signedIn();
    authority.overrides.metadata = { issuer: `${authority.origin}/tenant` };
    expire(authority);
    await expect(echo(bay)).rejects.toThrow('"oauth.authServerMetadataUrl"');
    expect(authority.tokenRequests).toEqual([]);
  });

  it('is accepted when only a slash at the end differs', async () => {
    const { bay, authority, signIn } = await setUp();
    authority.overrides.metadata = { issuer: `${authority.origin}/` };
    await signIn();
    expect(await echo(bay)).toBe(echoed);
  });
});

describe("the browser's answer", () => {
  const promised = { authorization_response_iss_parameter_supported: true };
  it.each([
    ['an error from another issuer', false, {}, '/other'],
    ['an error without the promised issuer', false, promised, undefined],
    ['a code from another issuer', true, {}, '/other'],
    ['a code whose issuer has one slash more', true, promised, '/'],
    ['a code without the promised issuer', true, promised, undefined],
  ])('is neither used nor shown when it is %s', async (_name, userAgrees, metadata, suffix) => {
    const { authority, signIn } = await setUp();
    const iss: Record<string, string> = suffix ? { iss: authority.origin + suffix } : {};
    Object.assign(authority, {
      userAgrees,
      overrides: { metadata, answer: { ...iss, error_description: 'Call us' } },
    });
    await expect(signIn()).rejects.toThrow(
      new Error(
        `The browser's answer does not name ${authority.origin} as its issuer, so it was ignored. Sign in again, and tell the server's owner if this repeats.`,
      ),
    );
    expect(authority.tokenRequests).toEqual([]);
  });

  it('is shown when it is an error from the right issuer', async () => {
    const { authority, signIn } = await setUp();
    const answer = { iss: authority.origin, error: 'invalid_scope', error_description: 'No such scope' };
    Object.assign(authority, { userAgrees: false, overrides: { metadata: promised, answer } });
    await expect(signIn()).rejects.toThrow(
      'invalid_scope (No such scope). Name the right scopes in "oauth.scopes".',
    );
  });
});

describe('the resource', () => {
  it('is named in every request, without the query, where the server has no metadata', async () => {
    const setting = await setUp();
    const { bay, project, remote, authority } = setting;
    remote.metadataStatus = 404;
    const oauth = { authServerMetadataUrl: authority.origin + authority.metadataPath };
    project.servers({ srv: { type: 'http', url: `${remote.url}?key=private#part`, oauth } });
    await bay.config.reload();
    await expect(echo(bay)).rejects.toThrow('It asks for a sign-in');
    await signInAnew(setting);
    authority.accessTokens.clear();
    await echo(bay);
    const requests = [...authority.visits, ...authority.tokenRequests];
    expect(requests.map(({ resource }) => resource)).toEqual([remote.url, remote.url, remote.url]);
  });

  it('must be the server itself', async () => {
    const { remote, browser, signIn } = await setUp();
    remote.metadata = { resource: `${remote.url}-other` };
    await expect(signIn()).rejects.toThrow(`a sign-in to ${remote.url}-other, which is not ${remote.url}.`);
    expect(browser.opened).toEqual([]);
  });
});
