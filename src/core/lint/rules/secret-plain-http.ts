import type { RemoteEntry } from '../../config/entries/entry';
import { isSecretName } from '../../secrets/patterns';
import { rewrite, type LintedServer } from '../server';

const plainScheme = /^\s*(http|ws):\/\//i;
const thisMachine = /^(?:(?:.+\.)?localhost\.?|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

export function checkPlainHttp(server: LintedServer): void {
  const { entry } = server;
  if (!entry || entry.type === 'stdio' || entry.url.startsWith('https:')) return;
  // Expand only the origin: a variable in the path or query, often the credential itself, may be unset.
  const origin = server.expand(
    /^[^/]*\/\/[^/?#]*(?![^{]*\})/.exec(entry.url)?.[0].replace(/\/\/.*@/, '//') ?? entry.url,
  );
  if (origin === undefined || !plainScheme.test(origin) || !URL.canParse(origin)) return;
  const value = server.values.find(({ field }) => field === 'url');
  if (!value || thisMachine.test(new URL(origin).hostname) || !sendsCredentials(entry)) return;
  const written = plainScheme.exec(value.text);
  const scheme = written?.[1];
  server.report({
    code: 'secret.plain-http',
    severity: 'warning',
    message:
      'Credentials go to another host without encryption, so anyone on the way can read them. Use https://.',
    at: value.node,
    fixes: () =>
      scheme
        ? [
            rewrite(
              server.spanIn(value, value.text.indexOf(scheme), scheme.length),
              `${scheme.toLowerCase()}s`,
            ),
          ]
        : [],
  });
}

function sendsCredentials({ url, headers, headersHelper, oauth, flatOauth }: RemoteEntry): boolean {
  if (headersHelper !== undefined || (oauth ?? flatOauth) !== undefined || /\/\/[^/]*@/.test(url))
    return true;
  const parameters = [...url.matchAll(/[?&]([^=&]+)=/g)].map((match) => match[1] ?? '');
  return [...Object.keys(headers), ...parameters].some(isSecretName);
}
