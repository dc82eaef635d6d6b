import type { Definition } from '../config/entries/definition';
import type { Source } from '../config/sources/source';
import type { Patchbay } from '../service/core';

/** Gives an entry that is about to move to another file what the user has stored about it. An Undo loses none of it. */
export async function carryOver(
  from: Definition,
  source: Source,
  { values, servers, known }: Patchbay,
): Promise<void> {
  const to = { ...from, source };
  await values.move(from, to);
  await servers.copySwitch(from, to);
  await known.copy(from, to);
}
