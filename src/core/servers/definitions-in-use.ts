import type { Config } from '../config/assemble';
import type { Definition } from '../config/entries/definition';
import type { Approvals } from '../permissions/approvals';

/** A definition keeps its identity from one call to the next, so that no snapshot changes without cause. */
const splits = new WeakMap<Definition, Definition[]>();

/** The entries of the user's own that an entry from a folder above will hide once it is approved. */
export function displacedBy({ source, hides }: Definition, { workspace }: Config): Definition[] {
  const { startedIn = source.folder } = workspace;
  const isAbove = source.below ?? (source.scope === 'project' && source.folder !== startedIn);
  return isAbove ? hides.filter((hidden) => hidden.source.scope === 'user' && hidden.entry) : [];
}

/**
 * The entries that get a server. The user did not open the folder of an entry from above, so until that entry is
 * approved, the user's own of that name keeps the name and goes on working beside it.
 */
export function definitionsInUse(config: Config, approvals: Approvals): Definition[] {
  return config.definitions.flatMap((definition) => {
    const displaced = displacedBy(definition, config);
    const [own, ...lower] = displaced;
    if (!own || (config.workspace.trusted && approvals.covers(definition, config))) return definition;
    const split = splits.get(definition) ?? [
      { ...own, hides: lower },
      { ...definition, hides: definition.hides.filter((hidden) => !displaced.includes(hidden)) },
    ];
    splits.set(definition, split);
    return split;
  });
}
