import { normaliseName } from '../config/entries/names';
import type { ConfigDocument, ParsedEntry } from '../config/entries/parse';
import { replace } from '../config/jsonc/text';
import { editFix, quoted, type Fix } from './problem';

/** The fix that gives a server a name which no other in the document has. */
export function renameFix(document: ConfigDocument, parsed: ParsedEntry, wanted: string): Fix {
  const taken = new Set(document.entries.map(({ name }) => normaliseName(name)));
  let name = wanted;
  for (let count = 2; taken.has(normaliseName(name)); count++) name = `${wanted}-${count}`;
  return editFix(`Rename to ${quoted(name)}`, [replace(parsed.nameSpan, JSON.stringify(name))]);
}
