import type { Options } from 'write-file-atomic';

/** Replaces a file in one step, so that no reader sees half of it. Activation does not load the library. */
export async function replaceFile(path: string, content: string | Buffer, options?: Options): Promise<void> {
  const { default: writeFileAtomic } = await import('write-file-atomic');
  await writeFileAtomic(path, content, options ?? {});
}
