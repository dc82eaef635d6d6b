// A model's API refuses the whole request for one image that is mislabelled, damaged or too large.
import type { ContentBlock } from '@modelcontextprotocol/client';
import { imageDimensionsFromData } from 'image-dimensions';
import { count, oneLine } from '../text';

export interface TextBlock {
  type: 'text';
  text: string;
}

export interface ImageBlock {
  type: 'image';
  mimeType: string;
  data: string;
}

/** Past this many in a request, some APIs take only small images. */
export const maxImages = 20;
const maxPixels = 8000;
/** In characters of base64. */
const maxImageLength = 5 * 1024 * 1024;

const imageTypes = new Set(['image/png', 'image/jpeg', 'image/gif', 'image/webp']);
const textTypes = /^text\/|^application\/(?:json|xml|yaml|x-yaml|javascript|toml|sql)$|\+(?:json|xml)$/;
/** How PNG, JPEG, GIF and WebP begin in base64. */
const signature = /^(?:iVBORw0KGg|\/9j\/|R0lGOD|UklGR.{6}XRUJQ)/;
const dataPrefix = /^data:[^,\s]{0,100};base64,/i;

export function textBlock(text: string): TextBlock {
  return { type: 'text', text };
}

export function withoutDataPrefix(data: string): string {
  return data.replace(dataPrefix, '');
}

/** The base64 of a text that is an image and nothing else, with or without a `data:` prefix. */
export function imageDataIn(text: string): string | undefined {
  const data = withoutDataPrefix(text);
  return signature.test(data) && !/[^\w+/=\r\n-]/.test(data) ? data : undefined;
}

export function leftOut(mimeType: string, data: string, cause: string): TextBlock {
  const size = count(Buffer.byteLength(data, 'base64'), 'byte');
  return textBlock(`[${oneLine(mimeType, 100)} content of ${size} is left out: ${cause}.]`);
}

/** Binary content as a model takes it. The bytes decide whether it is an image, and of which type. */
export function readBinary(given: string, declared = 'application/octet-stream'): TextBlock | ImageBlock {
  const data = withoutDataPrefix(given);
  const label = declared.replace(/;.*/s, '').trim().toLowerCase().replace('image/jpg', 'image/jpeg');
  if (signature.test(data)) {
    if (data.length > maxImageLength) return leftOut(label, data, 'it is too large');
    const bytes = Buffer.from(data, 'base64');
    const image = imageDimensionsFromData(bytes);
    if (!image?.width || !image.height) return leftOut(label, data, 'the image is damaged');
    const { type, width, height } = image;
    const mimeType = `image/${type}`;
    if (Math.max(width, height) <= maxPixels)
      return { type: 'image', mimeType, data: bytes.toString('base64') };
    const cause = `it is ${width} by ${height} pixels, and a model takes ${maxPixels} a side. Ask for a smaller one`;
    return leftOut(mimeType, data, cause);
  }
  if (textTypes.test(label)) return textBlock(Buffer.from(data, 'base64').toString());
  return leftOut(label, data, imageTypes.has(label) ? 'it is not such an image' : 'a model cannot read it');
}

/** The base64 that a block holds, and whether a client would send that to its model as an image. */
export function binaryOf(
  block: ContentBlock,
): { data: string; mimeType?: string; isImage: boolean } | undefined {
  if (block.type === 'image' || block.type === 'audio')
    return { data: block.data, mimeType: block.mimeType, isImage: block.type === 'image' };
  if (block.type !== 'resource' || !('blob' in block.resource)) return undefined;
  const { blob: data, mimeType } = block.resource;
  return {
    data,
    mimeType,
    isImage: /^image\//i.test(mimeType ?? '') || signature.test(withoutDataPrefix(data)),
  };
}

/** The block in its MCP form, with an image that a model takes, or else words in its place. */
export function repairImage(block: ContentBlock): ContentBlock {
  const binary = binaryOf(block);
  if (!binary?.isImage) return block;
  const read = readBinary(binary.data, binary.mimeType);
  if (read.type === 'text') return read;
  const { data, mimeType } = read;
  if (data === binary.data && mimeType === binary.mimeType) return block;
  return block.type === 'resource'
    ? { ...block, resource: { ...block.resource, blob: data, mimeType } }
    : { ...block, ...read };
}

/** The same for a block of a sampling request, which has some other kinds. */
export function repairSampled<Block extends { type: string }>(
  block: Block | ImageBlock,
): Block | ImageBlock | TextBlock {
  const isImage = (given: Block | ImageBlock): given is ImageBlock => given.type === 'image';
  return isImage(block) ? readBinary(block.data, block.mimeType) : block;
}
