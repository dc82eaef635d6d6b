import type { StdioEntry } from '../config/entries/entry';
import { formatInline } from '../config/jsonc/layout';
import { gapBefore, insertAfter, removeMembers } from '../config/jsonc/node-edits';
import { replace, type TextEdit } from '../config/jsonc/text';
import type { LintedServer } from './server';

/** Puts `words` in the place of one argument. Arguments that were written in one string become a list. */
export function replaceArgument(
  { parsed: { fields }, file }: LintedServer,
  entry: StdioEntry,
  index: number,
  words: readonly string[],
): TextEdit[] {
  const { text } = file.document;
  const [command, args] = [fields.get('command'), fields.get('args')];
  const list = args?.value.type === 'array' ? args.value : undefined;
  const item = list?.members.length === entry.args.length ? list.members[index] : undefined;
  if (list && item) {
    const written = words.map((word) => JSON.stringify(word)).join(`,${gapBefore(text, item)}`);
    return words.length > 0 ? [replace(item, written)] : removeMembers(text, list, [item]);
  }
  if (!command) return [];
  const all = entry.args.toSpliced(index, 1, ...words);
  return [
    replace(command.value, JSON.stringify(entry.command)),
    args ? replace(args.value, formatInline(all)) : insertAfter(text, command, 'args', all),
  ];
}
