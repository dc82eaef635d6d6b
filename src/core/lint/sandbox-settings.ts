// `patchbay.sandbox` in a settings file. The editor's own checks show a wrong key or type, from the setting's schema.
import type { Config } from '../config/assemble';
import { placesOf } from '../config/entries/definition';
import type { SandboxItem } from '../config/entries/read-sandbox-lists';
import { sandboxLists, sectionOfList } from '../config/entries/sandbox-keys';
import { childOf, nodeAt, valueOf, type JsonNode } from '../config/jsonc/nodes';
import { readTree, SyntaxFault } from '../config/jsonc/tree';
import type { Source } from '../config/sources/source';
import type { Machine } from '../config/workspace';
import { pathIn, publicScopeOf } from '../confinement/place';
import { grantLists } from '../confinement/sandbox';
import { readSandboxSetting } from '../confinement/sandbox-setting';
import { problemOf, type Finding, type Problem } from './problem';
import { checkItem, removal, withinLimit } from './sandbox-items';

/** Each server's value, in any of the editor's spellings of the setting. */
function valuesIn(settings: JsonNode | undefined): JsonNode[] {
  if (settings?.type !== 'object') return [];
  const maps = [childOf(settings, 'patchbay.sandbox'), nodeAt(settings, ['patchbay', 'sandbox'])];
  return [
    ...maps.flatMap((map) => (map?.type === 'object' ? map.members : [])),
    ...settings.members.filter(({ key }) => key.value.startsWith('patchbay.sandbox.')),
  ].map(({ value }) => value);
}

function itemsIn(value: JsonNode): SandboxItem[] {
  return sandboxLists.flatMap((list) => {
    const holder = nodeAt(childOf(value, 'sandbox') ?? value, [sectionOfList[list], list]);
    const parent = holder?.type === 'array' ? holder : undefined;
    return (parent?.members ?? [holder]).flatMap((node) =>
      node?.type === 'string' ? { list, node, parent } : [],
    );
  });
}

export function sandboxSettingProblems(
  source: Source,
  text: string,
  config: Config,
  machine: Machine,
): Problem[] {
  if (!['editor-settings', 'editor-rules'].includes(source.format) || !text.includes('sandbox')) return [];
  const tree = readTree(text);
  if (tree instanceof SyntaxFault) return [];
  const places = placesOf(source, config.workspace.folders, machine.home);
  const scope = publicScopeOf({ source, entry: undefined }, config, machine, places);

  const findingsOf = (value: JsonNode): Finding[] => {
    const { isOn, lists, fault } = readSandboxSetting(valueOf(value));
    const { kept, findings } = withinLimit(itemsIn(value), isOn === true);
    const opened = (lists.allowRead ?? []).map((path) => pathIn(scope, path));
    const ignored = (at: JsonNode, what: string, fixes?: Finding['fixes']): Finding => {
      const message = `Settings that come with a repository cannot ${what}, so this has no effect. Put it in your user settings.`;
      return { code: 'sandbox.grant', severity: 'warning', message, at, fixes };
    };
    if (fault !== undefined && source.format === 'editor-rules')
      findings.push({ code: 'value.type', severity: 'warning', message: fault, at: value });
    if (source.shared && isOn === false)
      findings.push(ignored(childOf(value, 'sandboxEnabled') ?? value, 'turn a sandbox off'));
    return findings.concat(
      kept.flatMap((item) =>
        source.shared && grantLists.includes(item.list)
          ? ignored(item.node, 'grant anything', () => [removal(text, item)])
          : (checkItem(item, { text, isOn: isOn === true, scope, opened }) ?? []),
      ),
    );
  };
  const settings = nodeAt(tree.root, source.pointer.slice(0, -1));
  return valuesIn(settings).flatMap((value) => findingsOf(value).map((finding) => problemOf(finding)));
}
