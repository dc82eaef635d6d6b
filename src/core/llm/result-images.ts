import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/client';
import { binaryOf, imageDataIn, leftOut, maxImages, repairImage, withoutDataPrefix } from './images';
import { eachString, mapInSteps, mapStrings } from '../json-steps';
import type { Steps } from '../steps';

/** In characters of base64, for all the images of one result. APIs also limit the size of a request. */
const maxImagesLength = 20 * 1024 * 1024;
/** Shorter base64 could be in a text by chance. */
const minRepeatedLength = 64;
/** A shorter image in a text or a field is an icon, which costs little and which a model could copy. */
const minLiftedLength = 1000;
export const placeholder = '[binary content, given apart]';
const prefixAtEnd = /data:[^,\s"]{0,100};base64,$/i;

/**
 * The result with each image once, as an image that a model takes. Its base64 is taken out of the text and the
 * structured content, where it costs many tokens and shows nothing. Blocks keep their places, and a result that
 * needs no change comes back as the same object.
 */
export function* withImagesOnce(result: CallToolResult): Steps<CallToolResult> {
  const known = new Set<string>();
  for (const block of result.content) {
    const data = withoutDataPrefix(binaryOf(block)?.data ?? '');
    if (data.length >= minRepeatedLength && known.size < 2 * maxImages) known.add(data);
    yield;
  }
  const lift = (text: string): ContentBlock | undefined => {
    const data = text.length >= minLiftedLength && known.size < maxImages ? imageDataIn(text) : undefined;
    if (data === undefined || known.has(data)) return undefined;
    known.add(data);
    return { type: 'image', mimeType: 'image', data };
  };
  // Bare base64 in a text is likely what the tool was asked for.
  const blocks = yield* mapInSteps(result.content, (block) =>
    block.type === 'text' && block.text.startsWith('data:') ? (lift(block.text) ?? block) : block,
  );
  let { structuredContent } = result;
  if (structuredContent !== undefined)
    yield* eachString(structuredContent, (text) => {
      const image = lift(text);
      if (image) blocks.push(image);
    });

  // PHP escapes the slashes in JSON.
  const spellings = new Set([...known].flatMap((data) => [data, data.replaceAll('/', '\\/')]));
  const strip = (text: string): string =>
    text.length < minRepeatedLength ? text : [...spellings].reduce(without, text);
  if (known.size > 0) structuredContent = yield* mapStrings(structuredContent, strip);
  const admit = imageLimit();
  const content = yield* mapInSteps(blocks, (block) => {
    if (block.type !== 'text') return admit(repairImage(block));
    const text = strip(block.text);
    return text === block.text ? block : { ...block, text };
  });
  const isSame =
    structuredContent === result.structuredContent &&
    content.every((block, index) => block === result.content[index]);
  return isSame
    ? result
    : { ...result, content, ...(structuredContent !== undefined && { structuredContent }) };
}

function without(text: string, data: string): string {
  if (text.length < data.length) return text;
  const pieces = text.split(data);
  const last = pieces.pop() ?? '';
  const bare = pieces.map((piece) => piece.slice(0, -120) + piece.slice(-120).replace(prefixAtEnd, ''));
  return [...bare, last].join(placeholder);
}

function imageLimit(): (block: ContentBlock) => ContentBlock {
  let images = 0;
  let length = 0;
  return (block) => {
    const binary = binaryOf(block);
    if (!binary?.isImage) return block;
    length += binary.data.length;
    if (++images <= maxImages && length <= maxImagesLength) return block;
    return leftOut(binary.mimeType ?? 'image', binary.data, 'the result has too many images. Ask for fewer');
  };
}
