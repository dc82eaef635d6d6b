import type { Definition } from '../config/definition';
import type { Source } from '../config/source';
import type { Patchbay } from '../patchbay';

/** Gives an entry that moves to another file what the user has stored about it. The old place keeps it, for an Undo. */
export async function carryOver(
  from: Definition,
  source: Source,
  { values, servers, known }: Patchbay,
): Promise<void> {
  const to = { ...from, source };
  for (const stored of values.list(from)) {
    const value = await values.read(stored);
    // A value that was given to another command or URL stays behind.
    if (to.entry && value !== undefined && values.isBoundTo(stored, to.entry))
      await values.store(to, to.entry, stored.variable, value);
  }
  await servers.copySwitch(from, to);
  await known.copy(from, to);
}
