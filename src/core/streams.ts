/** The text of a stream. Reading ends with the error from `tooLong` as soon as the stream passes `maxBytes`. */
export async function readLimitedText(
  stream: AsyncIterable<Uint8Array> | null,
  maxBytes: number,
  tooLong: () => Error,
): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of stream ?? []) {
    if ((bytes += chunk.length) > maxBytes) throw tooLong();
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}
