import { parseConfig, type Definition } from '../../../core';
import type { Services } from '../../services';

type Needs = Pick<Services, 'files'>;

export async function showEntry(
  { name, source }: Pick<Definition, 'name' | 'source'>,
  { files }: Needs,
  options?: { preserveFocus: boolean },
): Promise<void> {
  await files.show(
    source.path,
    (text) => parseConfig(text, source).entries.find((entry) => entry.name === name)?.nameSpan,
    options,
  );
}
