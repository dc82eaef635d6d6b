import { unescape as decodePercent } from 'node:querystring';
import { normaliseName } from '../config/entries/names';
import { parseJson } from '../json';

const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);
const unicodeEscape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
const entities: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** How common libraries write a text into JSON, a URL, HTML or a message of one line, and how a tool's full name has it. */
function escapesOf(text: string): string[] {
  const json = inJson(text);
  const inJsons = [
    json,
    json.replace(/[\u007f-\uffff]/g, unicodeEscape),
    json.replace(/[<>&]/g, unicodeEscape),
    json.replaceAll('/', '\\/'),
  ];
  // The round trip through UTF-8 replaces lone surrogates, on which encodeURIComponent throws.
  const wellFormed = Buffer.from(text).toString();
  const inUrls = [
    encodeURIComponent(wellFormed),
    encodeURI(wellFormed),
    new URLSearchParams({ v: wellFormed }).toString().slice(2),
  ];
  const name = normaliseName(text);
  const inNames = /[a-z\d]{4}/i.test(name) ? [name, name.replace(/_+/g, '_').replace(/^_|_$/g, '')] : [];
  return [
    text,
    ...inJsons,
    ...inJsons.map(inJson),
    ...inUrls,
    ...inUrls.map((url) => url.replace(/%[\dA-F]{2}/g, (code) => code.toLowerCase())),
    text.replace(/['\\]/g, '\\$&'),
    text.replace(/[&<>"]/g, (sign) => entities[sign] ?? sign),
    text.replace(/[\s\p{Cc}]+/gu, ' '),
    ...inNames,
  ];
}

/**
 * The forms in which a secret can come back from a server. A secret that was written into a URL or JSON can come
 * back decoded. Logs are masked line by line, so each line of a secret is also a form.
 */
export function spellingsOf(secret: string): string[] {
  const fromJson = parseJson(`"${secret}"`);
  const wholes = [secret, decodePercent(secret), typeof fromJson === 'string' ? fromJson : secret];
  const parts = wholes.flatMap((whole) => [whole, ...whole.split(/[\r\n]+/)]).map((part) => part.trim());
  return [...new Set([...new Set(parts)].flatMap(escapesOf))];
}
