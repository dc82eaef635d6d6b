import { stringsOf } from '../../json';
import { childOf, valueOf, type JsonNode, type Property } from '../jsonc/nodes';
import type { OAuthOptions, RemoteEntry } from './entry';
import { reportCopilotOnly } from './fields';
import type { ParseContext } from './parse-context';
import { isPort } from './values';

/** Reads Copilot's spelling of `oauth`. Other clients use `auth` for other things, so no value here is an error. */
export function readFlatOAuth(
  entry: RemoteEntry,
  fields: ReadonlyMap<string, Property>,
  context: ParseContext,
): void {
  const dataOf = (node: JsonNode | undefined): unknown => node && valueOf(node);
  const textOf = (field: string): string | undefined =>
    stringsOf(dataOf(fields.get(field)?.value))
      .join(' ')
      .trim() || undefined;
  const port = dataOf(childOf(fields.get('auth')?.value, 'redirectPort'));
  const spellings: [field: string, nested: keyof OAuthOptions, value: string | number | undefined][] = [
    ['oauthClientId', 'clientId', textOf('oauthClientId')],
    ['oauthScopes', 'scopes', textOf('oauthScopes')],
    ['auth', 'callbackPort', isPort(port) ? port : undefined],
  ];
  for (const [field, nested, value] of spellings) {
    const property = fields.get(field);
    if (!property) continue;
    if (value === undefined) reportCopilotOnly(property, context);
    else if (entry.oauth?.[nested] === undefined) {
      entry.flatOauth = { ...entry.flatOauth, [nested]: value };
      const message = `Claude Code ignores "${field}". Give the same value as "${nested}" in "oauth".`;
      context.unportable('key.unportable', property.key, message);
    }
  }
}
