import type { Definition } from '../config/entries/definition';
import type { Patchbay } from '../service/patchbay';
import { writtenDefault, type DraftInput } from './inputs';

type Needs = Pick<Patchbay, 'host' | 'values'>;

/**
 * Makes the answers the values of a server's inputs. It resolves with the way to take that back, or with
 * undefined where nothing had to be stored. An input left empty is asked for when the server starts.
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
    // The value of an entry that is being replaced would win over the default.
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
