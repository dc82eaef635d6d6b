import type { Definition } from '../../../core/config/entries/definition';
import { parseConfig } from '../../../core/config/entries/parse';
import type { Workbench } from '../../services';

export async function showEntry(
  { name, source }: Pick<Definition, 'name' | 'source'>,
  { files }: Workbench,
  options?: { preserveFocus: boolean },
): Promise<void> {
  await files.show(
    source.path,
    (text) => parseConfig(text, source).entries.find((entry) => entry.name === name)?.nameSpan,
    options,
  );
}
