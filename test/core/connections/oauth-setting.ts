import { onTestFinished } from 'vitest';
import type { Core } from '../../../src/core/service/core';
import { callText } from '../../support/core';
import { startOAuthServer, TestBrowser, type AuthorizationServer } from '../../support/oauth-server';
import { failureOf, openWith, trustingHost } from './setting';

export async function startRemote() {
  const remote = await startOAuthServer();
  onTestFinished(async () => void (await remote.close()));
  return remote;
}

/** Opens the core on `srv`, which has asked for a sign-in. */
export async function setUp(fields: object = {}) {
  const remote = await startRemote();
  const { authority } = remote;
  const setting = await openWith(trustingHost(), { type: 'http', url: remote.url, ...fields });
  const { bay, server } = setting;
  await failureOf(setting);
  const browser = new TestBrowser();
  const authorization = (await bay.connector.authorizationOf(server))!;
  const signIn = (signal = new AbortController().signal) => authorization.signIn(browser, signal);
  return { ...setting, remote, authority, browser, authorization, signIn };
}

export async function signedIn(fields: object = {}) {
  const setting = await setUp(fields);
  await setting.signIn();
  await setting.bay.servers.start(setting.server);
  return setting;
}

export const echo = (bay: Core) => callText(bay, 'mcp__srv__echo', { n: 1 });
export const echoed = '{"n":1}';

export const validTokens = ({ accessTokens, refreshTokens }: AuthorizationServer) => [
  ...accessTokens.keys(),
  ...refreshTokens.keys(),
];
