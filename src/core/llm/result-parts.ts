import { isDeepStrictEqual } from 'node:util';
import type { CallToolResult, ContentBlock, EmbeddedResource } from '@modelcontextprotocol/client';
import { isObject } from '../json';
import { withTaggedNumbers } from '../numbers/results';
import { parseTagged, untagNumbersIn } from '../numbers/tagged';
import { count, oneLine } from '../text';

export type Part = { type: 'text'; text: string } | { type: 'data'; mimeType: string; data: Uint8Array };

/** The two kinds of content that a model takes, still in their MCP form. */
export type PlainBlock = { type: 'text'; text: string } | { type: 'image'; mimeType: string; data: string };

const imageTypes = new Set(['image/png', 'image/jpeg', 'image/gif', 'image/webp']);
const textTypes = /^text\/|^application\/(?:json|xml|yaml|x-yaml|javascript|toml|sql)$|\+(?:json|xml)$/;
/** In characters of base64. An API that refuses an image fails the whole request. */
const maxImageLength = 5 * 1024 * 1024;

/** A result as a model takes it. There is always at least one part, since APIs refuse an empty result. */
export function partsOf(result: CallToolResult): Part[] {
  const parts = plainBlocksOf(result).map((block): Part =>
    block.type === 'text'
      ? block
      : { type: 'data', mimeType: block.mimeType, data: Buffer.from(block.data, 'base64') },
  );
  if (parts.length > 0) return parts;
  return [textBlock(result.isError ? 'The tool failed without saying why.' : 'The tool gave no output.')];
}

export function plainBlocksOf(result: CallToolResult): PlainBlock[] {
  const { content, structuredContent } = withTaggedNumbers(result);
  const blocks = content.flatMap(toPlainBlocks).filter((block) => block.type !== 'text' || block.text !== '');
  if (structuredContent === undefined || isRepeated(structuredContent, content)) return blocks;
  return [...blocks, textBlock(untagNumbersIn(JSON.stringify(structuredContent)))];
}

export function textBlock(text: string): { type: 'text'; text: string } {
  return { type: 'text', text };
}

function toPlainBlocks(block: ContentBlock): PlainBlock[] {
  switch (block.type) {
    case 'text':
      return [textBlock(block.text)];
    case 'image':
    case 'audio':
      return [binary(block.data, block.mimeType)];
    case 'resource':
      return embedded(block.resource);
    case 'resource_link': {
      const { uri, name, mimeType, description } = block;
      const link = JSON.stringify({ uri, name, mimeType, description });
      return [textBlock(`Link to a resource, which patchbay_readResource can read: ${link}`)];
    }
  }
}

function embedded(resource: EmbeddedResource['resource']): PlainBlock[] {
  const body = 'text' in resource ? textBlock(resource.text) : binary(resource.blob, resource.mimeType);
  const heading = `Resource ${resource.uri}:`;
  return body.type === 'text' ? [textBlock(`${heading}\n${body.text}`)] : [textBlock(heading), body];
}

function binary(data: string, declared = 'application/octet-stream'): PlainBlock {
  const mimeType = declared.replace(/;.*/s, '').trim().toLowerCase().replace('image/jpg', 'image/jpeg');
  if (textTypes.test(mimeType)) return textBlock(Buffer.from(data, 'base64').toString());
  const isImage = imageTypes.has(mimeType) && data !== '';
  if (isImage && data.length <= maxImageLength) return { type: 'image', mimeType, data };
  const size = count(Buffer.byteLength(data, 'base64'), 'byte');
  const cause = isImage ? 'it is too large' : 'a model cannot read it';
  return textBlock(`[${oneLine(mimeType, 100)} content of ${size} is left out: ${cause}.]`);
}

/**
 * Whether the text content already holds the structured content. SDKs wrap a non-object value in an object with
 * one key, such as `{ "result": 5 }`, and that counts too.
 */
function isRepeated(structured: unknown, content: ContentBlock[]): boolean {
  const texts = content.flatMap((block) => (block.type === 'text' ? block.text : []));
  const parsed = texts.map(parseTagged);
  const holds = (forms: unknown[], value: unknown): boolean =>
    forms.some((form) => isDeepStrictEqual(form, value));
  if (holds([...texts, ...parsed], structured)) return true;
  const values = isObject(structured) ? Object.values(structured) : [];
  return (
    values.length === 1 &&
    content.length > 0 &&
    holds([...texts, ...parsed, texts, parsed, content], values[0])
  );
}
