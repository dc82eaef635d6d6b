import { editFix, quoted } from '../../lint/problem';
import { renameKey } from '../jsonc/node-edits';
import type { JsonNode, ObjectNode, Property } from '../jsonc/nodes';
import { replace } from '../jsonc/text';
import type { OAuthOptions, RemoteEntry } from './entry';
import { oauthVocabulary, readFields, reportUnread } from './fields';
import type { ParseContext } from './parse-context';
import { readFlatOAuth } from './read-flat-oauth';
import { isPort, readNumber, readString, readText, readTextMap, reportConverted } from './values';

function checkUrl(url: string, node: JsonNode, type: RemoteEntry['type'], context: ParseContext): void {
  const address = url.trim();
  // A variable may hold any part of the URL, and a placeholder has a diagnostic of its own.
  if (url === '' || /^[$%<{]/.test(address)) return;
  const [plain, secure] = type === 'ws' ? ['ws', 'wss'] : ['http', 'https'];
  const scheme = /^([a-z][\w+.-]*):\/\//i.exec(address)?.[1]?.toLowerCase();
  const hasPlaceholder = /[$<{]/.test(address);
  if (scheme === plain || scheme === secure) {
    if (!hasPlaceholder && !URL.canParse(address))
      context.fail('url.invalid', node, '"url" is not a valid URL. Check its host and port.');
    return;
  }
  if (scheme === undefined && hasPlaceholder) return;
  const isLocal = /^(?:localhost|127\.|0\.0\.0\.0|\[::1\])/.test(address);
  const prefix = `${isLocal ? plain : secure}://`;
  const canFix =
    /^(?:localhost|[\w-]+(?:\.[\w-]+)+)(?::\d+)?(?:\/|$)/.test(address) && URL.canParse(prefix + address);
  context.fail('url.invalid', node, `"url" must start with ${secure}:// or ${plain}://.`, () =>
    canFix ? [editFix(`Add ${prefix}`, [replace(node, JSON.stringify(prefix + address))])] : [],
  );
}

const headerName = /^[\w!#$%&'*+.^`|~-]+$/;

function checkHeaders(headers: ObjectNode, context: ParseContext): void {
  for (const property of headers.members) {
    const { key, value } = property;
    if (!headerName.test(key.value)) {
      const meant = key.value.replace(':', '').trim();
      const message =
        'A header\'s name cannot hold spaces, a colon or other separators. Write "Name": "value".';
      context.fail('header.invalid', key, message, () =>
        headerName.test(meant) ? [editFix(`Change to ${quoted(meant)}`, [renameKey(property, meant)])] : [],
      );
    } else if (value.type === 'string' && /[\r\n\0]/.test(value.value.trim()))
      context.fail('header.invalid', value, `The header ${quoted(key.value)} holds a line break. Remove it.`);
  }
}

function readScopes(node: JsonNode, context: ParseContext): string | undefined {
  if (node.type !== 'array') return readString('"scopes"', node, context);
  const scopes = node.members.map((item) => readString('A scope', item, context)).join(' ');
  if (context.fault === undefined) reportConverted('"scopes"', node, scopes, context);
  return scopes;
}

function readOAuth(node: JsonNode, context: ParseContext): OAuthOptions {
  const options: OAuthOptions = {};
  if (node.type !== 'object') {
    context.wrongType('"oauth"', node, 'an object');
    return options;
  }
  const fields = readFields(node, oauthVocabulary, context);
  reportUnread(fields, context);
  for (const [field, { value }] of fields.found) {
    if (field === 'callbackPort') {
      const port = readNumber('"callbackPort"', value, context);
      if (port === undefined) continue;
      if (isPort(port)) options.callbackPort = port;
      else context.fail('value.type', value, '"callbackPort" must be a whole number from 1 to 65535.');
    } else if (field === 'scopes') {
      const scopes = readScopes(value, context)?.trim();
      if (scopes) options.scopes = scopes;
    } else if (field === 'clientId' || field === 'authServerMetadataUrl') {
      const text = readText(() => `"${field}"`, value, context);
      if (text) options[field] = text;
    }
  }
  return options;
}

export function readRemote(
  type: RemoteEntry['type'],
  fields: ReadonlyMap<string, Property>,
  address: Property,
  context: ParseContext,
): RemoteEntry {
  const url = readString('"url"', address.value, context) ?? '';
  checkUrl(url, address.value, type, context);
  const headers = fields.get('headers')?.value;
  const entry: RemoteEntry = { type, url, headers: readTextMap('headers', headers, context) };
  if (headers?.type === 'object') checkHeaders(headers, context);
  const helper = fields.get('headersHelper');
  const headersHelper = helper && readString('"headersHelper"', helper.value, context);
  if (headersHelper) entry.headersHelper = headersHelper;
  if (helper && headersHelper && context.format === 'mcp-json') {
    const message = 'Copilot ignores "headersHelper", and connects without those headers.';
    context.report({ code: 'key.unportable', severity: 'information', message, at: helper.key });
  }
  const oauth = fields.get('oauth');
  const options = oauth && readOAuth(oauth.value, context);
  if (options && Object.keys(options).length > 0) entry.oauth = options;
  readFlatOAuth(entry, fields, context);
  return entry;
}
