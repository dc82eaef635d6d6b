// Writes `patchbay.sandbox` in the user's settings. No click changes a file that the repository shares.
import { mkdir } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import {
  changeSandboxSetting,
  confinementOf,
  inSteps,
  isObject,
  nodeAt,
  readSandboxSetting,
  readTree,
  sandboxLists,
  settingKeyOf,
  setValue,
  stillHolds,
  SyntaxFault,
  treeOf,
  valueAt,
  valueOf,
  type Confinement,
  type Definition,
  type Edit,
  type JsonObject,
  type Refusal,
  type Source,
} from '../../../core';
import type { Services } from '../../services';
import { showEntry } from '../../ui/files/show-entry';
import { catchUp } from '../../ui/files/text-documents';

export type Needs = Pick<Services, 'approvals' | 'config' | 'files' | 'host' | 'onChange'>;

const setting = 'patchbay.sandbox';
const nested = ['patchbay', 'sandbox'];

interface Change {
  definition: Definition;
  /** The server's new value, from those that the file has by key. */
  valueFrom: (typed: unknown, all: unknown) => JsonObject;
  isInEffect: (confinement: Confinement) => boolean;
}

function settingsIn(text: string): JsonObject {
  const { root } = treeOf(text, []);
  const value = root && valueOf(root);
  return isObject(value) ? value : {};
}

/** The editor lets one spelling of the setting replace another, so a second one would drop other servers' sandboxes. */
function mapPathIn(settings: JsonObject): string[] {
  return !(setting in settings) && valueAt(settings, nested) !== undefined ? nested : [setting];
}

/** Moves each key such as `patchbay.sandbox.db` into the map, for the same reason. */
const gatherSpellings: Edit = (text) => {
  const settings = settingsIn(text);
  const steps = Object.entries(settings)
    .filter(([name]) => name.startsWith(`${setting}.`))
    .flatMap(([name, value]): Edit[] => [
      (now) => setValue(now, [...mapPathIn(settings), ...name.split('.').slice(2)], value),
      (now) => setValue(now, [name], undefined),
    ]);
  return inSteps(text, steps);
};

/** Resolves only once the core goes by the new values, so that what follows cannot start a server under the old ones. */
async function write(changes: readonly Change[], { config, files, host, onChange }: Needs): Promise<void> {
  const steps = changes.map(({ definition, valueFrom }): Edit => {
    const key = settingKeyOf(definition, host.home);
    return (text) => {
      const settings = settingsIn(text);
      const all = valueAt(settings, mapPathIn(settings));
      return setValue(text, [...mapPathIn(settings), key], valueFrom(valueAt(all, [key]), all));
    };
  });
  await files.change(files.userSettings, (text) => inSteps(text, [gatherSpellings, ...steps]));

  const lagging = (): Change | undefined =>
    changes.find(
      ({ definition, isInEffect }) => !isInEffect(confinementOf(definition, config.current, host)),
    );
  await catchUp(
    (listener) => onChange(['config'], listener),
    () => Promise.resolve(lagging() !== undefined),
    () => lagging() === undefined,
  );
  const failed = lagging();
  if (failed)
    throw new Error(
      `The change to the sandbox of ${failed.definition.name} is in your user settings, but has not taken effect. ` +
        `Look for another value of "${setting}" there or in your remote settings, or reload the window.`,
    );
}

export function switchSandbox(
  definitions: readonly Definition[],
  isOn: boolean,
  needs: Needs,
): Promise<void> {
  const changes = definitions.map((definition): Change => ({
    definition,
    valueFrom: (typed) => changeSandboxSetting(typed, { isOn }),
    isInEffect: ({ sandbox, isUsers }) => (isOn ? isUsers : sandbox === undefined),
  }));
  return write(changes, needs);
}

export async function grant(definition: Definition, refusal: Refusal, needs: Needs): Promise<void> {
  const { approvals, config, host } = needs;
  if (!refusal.grant) throw new Error(refusal.message);
  // The user's list replaces the repository's, so it takes over those items. They must have been approved.
  if (definition.source.shared && !approvals.covers(definition))
    throw new Error(`${definition.name} needs approval first. Approve it, then try again.`);
  const { list, item } = refusal.grant;
  // The core makes a missing folder only where its name cannot be a file's.
  if (list === 'allowWrite') await mkdir(item, { recursive: true });
  const items = [...confinementOf(definition, config.current, host).repository[list], item];
  const change: Change = {
    definition,
    valueFrom: (typed) => changeSandboxSetting(typed, { list, items }),
    isInEffect: ({ sandbox }) => !stillHolds(refusal, sandbox),
  };
  await write([change], needs);
}

/** The key of a project's server names the project, and no longer fits once its entry leaves the project. */
export async function carrySandbox(definition: Definition, to: Source, needs: Needs): Promise<void> {
  const { config, host } = needs;
  const moved = { ...definition, source: to };
  const key = settingKeyOf(definition, host.home);
  const before = confinementOf(definition, config.current, host).sandbox;
  const after = confinementOf(moved, config.current, host);
  // A repository's settings hold only while it is open.
  const staysOn = after.isUsers || (definition.entry?.type === 'stdio' && definition.entry.sandboxEnabled);
  if (!before || key === settingKeyOf(moved, host.home)) return;
  if (staysOn && isDeepStrictEqual(before, after.sandbox)) return;
  const change: Change = {
    definition: moved,
    valueFrom(typed, all) {
      const { lists } = readSandboxSetting(valueAt(all, [key]) ?? {});
      let value = changeSandboxSetting(typed, { isOn: true });
      for (const list of sandboxLists)
        if (lists[list]) value = changeSandboxSetting(value, { list, items: lists[list] });
      return value;
    },
    isInEffect: ({ isUsers }) => isUsers,
  };
  await write([change], needs);
}

/** Opens the server's value in the user's settings. Where it has none, all that it is granted is in its entry. */
export async function showGrants(definition: Definition, needs: Needs): Promise<void> {
  const levels = needs.config.current.workspace.settings.filter(({ shared }) => !shared);
  for (const key of [settingKeyOf(definition, needs.host.home), definition.name]) {
    const level = levels.find(({ values }) => valueAt(values, ['sandbox', key]) !== undefined);
    if (!level) continue;
    await needs.files.show(level.path, (text) => {
      const tree = readTree(text);
      if (tree instanceof SyntaxFault) return tree.span;
      const spellings = [[setting, key], [...nested, key], [`${setting}.${key}`]];
      const node = spellings.map((path) => nodeAt(tree.root, path)).find(Boolean);
      // A selection would be lost to the next key that is typed.
      return node && { offset: node.offset, length: 0 };
    });
    return;
  }
  await showEntry(definition, needs);
}
