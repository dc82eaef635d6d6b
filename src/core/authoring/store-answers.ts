import type { Definition } from '../config/entries/definition';
import type { Patchbay } from '../service/patchbay';
import { writtenDefault, type DraftInput } from './inputs';

type Needs = Pick<Patchbay, 'host' | 'values'>;

/**
 * Stores the answers as the values of a server's inputs. Resolves with an undo function, or with undefined if
 * nothing had to be stored. An input left empty is asked for when the server starts.
 */
export async function storeAnswers(
  definition: Definition,
  answers: ReadonlyMap<DraftInput, string>,
  { values, host }: Needs,
): Promise<(() => Promise<void>) | undefined> {
  const { entry } = definition;
  const undos: (() => Promise<void>)[] = [];
  for (const [input, answer] of answers) {
    const { variable } = input;
    // If the entry being replaced has a stored value, it would win over the default, so it must be overwritten.
    const earlier = values.find(definition, variable);
    const appliesAnyway = !earlier && answer === (host.env[variable] ?? writtenDefault(input));
    if (!entry || answer.trim() === '' || appliesAnyway) continue;
    const restore = earlier && (await values.restorerOf(earlier));
    await values.store(definition, entry, variable, answer);
    const stored = values.find(definition, variable);
    undos.push(async () => {
      // A value that the user has set since then stays.
      if (stored && (await values.read(stored)) === answer)
        await (restore ? restore() : values.clear(stored));
    });
  }
  if (undos.length === 0) return undefined;
  return async () => {
    for (const undo of undos) await undo();
  };
}
