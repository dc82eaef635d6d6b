import type { CallToolResult, ContentBlock, EmbeddedResource } from '@modelcontextprotocol/client';
import { isArray } from '../json';
import { longNumbersKey, tagNumberAt } from '../numbers/results';
import { untagNumbersIn } from '../numbers/tagged';
import { readBinary, textBlock, type ImageBlock, type TextBlock } from './images';
import { jsonPiecesOf, mapInSteps, mapStrings } from '../json-steps';
import { isRepeated } from './repeated';
import { withImagesOnce } from './result-images';
import { atOnce, type Steps } from '../steps';

export { textBlock };

export type Part = TextBlock | { type: 'data'; mimeType: string; data: Uint8Array };

/** The two kinds of content that a model takes, still in their MCP form. */
export type PlainBlock = TextBlock | ImageBlock;

/** A result as a model takes it. There is always at least one part, since APIs refuse an empty result. */
export function partsOf(result: CallToolResult): Part[] {
  const parts = plainBlocksOf(result).map((block): Part =>
    block.type === 'text'
      ? textBlock(block.text.toWellFormed())
      : { type: 'data', mimeType: block.mimeType, data: Buffer.from(block.data, 'base64') },
  );
  if (parts.length > 0) return parts;
  return [textBlock(result.isError ? 'The tool failed without saying why.' : 'The tool gave no output.')];
}

export function plainBlocksOf(result: CallToolResult): PlainBlock[] {
  const { blocks, json } = atOnce(flatten(atOnce(withImagesOnce(result))));
  return json.length > 0 ? [...blocks, textBlock(json.join(''))] : blocks;
}

/** `json` is the structured content in pieces, unless the blocks hold it already. */
export function* flatten(result: CallToolResult): Steps<{ blocks: PlainBlock[]; json: string[] }> {
  const { content, structuredContent } = yield* withTags(result);
  const blocks: PlainBlock[] = [];
  for (const block of content) {
    blocks.push(...toPlainBlocks(block).filter((plain) => plain.type !== 'text' || plain.text !== ''));
    yield;
  }
  if (structuredContent === undefined || (yield* isRepeated(structuredContent, content)))
    return { blocks, json: [] };
  return { blocks, json: yield* mapInSteps(jsonPiecesOf(structuredContent), untagNumbersIn) };
}

function* withTags(result: CallToolResult): Steps<CallToolResult> {
  const pointers = result._meta?.[longNumbersKey];
  if (!isArray(pointers)) return result;
  const copy = yield* mapStrings({ ...result, _meta: undefined }, (text) => text);
  yield* mapInSteps(pointers, (pointer) => tagNumberAt(copy, pointer));
  return copy;
}

function toPlainBlocks(block: ContentBlock): PlainBlock[] {
  switch (block.type) {
    case 'text':
      return [textBlock(block.text)];
    case 'image':
    case 'audio':
      return [readBinary(block.data, block.mimeType)];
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
  const body = 'text' in resource ? textBlock(resource.text) : readBinary(resource.blob, resource.mimeType);
  const heading = `Resource ${resource.uri}:`;
  return body.type === 'text' ? [textBlock(`${heading}\n${body.text}`)] : [textBlock(heading), body];
}
