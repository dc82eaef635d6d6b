import { editFix, quoted } from '../lint/problem';
import type { OAuthOptions, RemoteEntry } from './entry';
import { oauthVocabulary, readFields, reportSlips } from './fields';
import { renameKey } from './node-edits';
import type { JsonNode, ObjectNode, Property } from './nodes';
import type { Reading } from './reading';
import { replace } from './text';
import { readNumber, readString, readText, readTextMap, reportConverted } from './values';

function checkUrl(url: string, node: JsonNode, type: RemoteEntry['type'], reading: Reading): void {
  const address = url.trim();
  // A variable may hold any part of the URL, and a placeholder has a diagnostic of its own.
  if (url === '' || /^[$%<{]/.test(address)) return;
  const [plain, secure] = type === 'ws' ? ['ws', 'wss'] : ['http', 'https'];
  const scheme = /^([a-z][\w+.-]*):\/\//i.exec(address)?.[1]?.toLowerCase();
  const isOpen = /[$<{]/.test(address);
  if (scheme === plain || scheme === secure) {
    if (!isOpen && !URL.canParse(address))
      reading.fail('url.invalid', node, '"url" is not a valid URL. Check its host and port.');
    return;
  }
  if (scheme === undefined && isOpen) return;
  const isLocal = /^(?:localhost|127\.|0\.0\.0\.0|\[::1\])/.test(address);
  const prefix = `${isLocal ? plain : secure}://`;
  const canFix =
    /^(?:localhost|[\w-]+(?:\.[\w-]+)+)(?::\d+)?(?:\/|$)/.test(address) && URL.canParse(prefix + address);
  reading.fail('url.invalid', node, `"url" must start with ${secure}:// or ${plain}://.`, () =>
    canFix ? [editFix(`Add ${prefix}`, [replace(node, JSON.stringify(prefix + address))])] : [],
  );
}

const headerName = /^[\w!#$%&'*+.^`|~-]+$/;

function checkHeaders(headers: ObjectNode, reading: Reading): void {
  for (const property of headers.members) {
    const { key, value } = property;
    if (!headerName.test(key.value)) {
      const meant = key.value.replace(':', '').trim();
      const message =
        'A header\'s name cannot hold spaces, a colon or other separators. Write "Name": "value".';
      reading.fail('header.invalid', key, message, () =>
        headerName.test(meant) ? [editFix(`Change to ${quoted(meant)}`, [renameKey(property, meant)])] : [],
      );
    } else if (value.type === 'string' && /[\r\n\0]/.test(value.value.trim()))
      reading.fail('header.invalid', value, `The header ${quoted(key.value)} holds a line break. Remove it.`);
  }
}

function readScopes(node: JsonNode, reading: Reading): string | undefined {
  if (node.type !== 'array') return readString('"scopes"', node, reading);
  const scopes = node.members.map((item) => readString('A scope', item, reading)).join(' ');
  if (reading.fault === undefined) reportConverted('"scopes"', node, scopes, reading);
  return scopes;
}

function readOAuth(node: JsonNode, reading: Reading): OAuthOptions {
  const options: OAuthOptions = {};
  if (node.type !== 'object') {
    reading.wrongType('"oauth"', node, 'an object');
    return options;
  }
  const fields = readFields(node, oauthVocabulary, reading);
  reportSlips(fields, reading);
  for (const [field, { value }] of fields.found) {
    if (field === 'callbackPort') {
      const port = readNumber('"callbackPort"', value, reading);
      if (port === undefined) continue;
      if (Number.isInteger(port) && port > 0 && port < 65536) options.callbackPort = port;
      else reading.fail('value.type', value, '"callbackPort" must be a whole number from 1 to 65535.');
    } else if (field === 'scopes') {
      const scopes = readScopes(value, reading)?.trim();
      if (scopes) options.scopes = scopes;
    } else if (field === 'clientId' || field === 'authServerMetadataUrl') {
      const text = readText(() => `"${field}"`, value, reading);
      if (text) options[field] = text;
    }
  }
  return options;
}

export function readRemote(
  type: RemoteEntry['type'],
  fields: ReadonlyMap<string, Property>,
  address: Property,
  reading: Reading,
): RemoteEntry {
  const url = readString('"url"', address.value, reading) ?? '';
  checkUrl(url, address.value, type, reading);
  const headers = fields.get('headers')?.value;
  const entry: RemoteEntry = { type, url, headers: readTextMap('headers', headers, reading) };
  if (headers?.type === 'object') checkHeaders(headers, reading);
  const helper = fields.get('headersHelper');
  const headersHelper = helper && readString('"headersHelper"', helper.value, reading);
  if (headersHelper) entry.headersHelper = headersHelper;
  const oauth = fields.get('oauth');
  const options = oauth && readOAuth(oauth.value, reading);
  if (options && Object.keys(options).length > 0) entry.oauth = options;
  return entry;
}
