// The value of `sandbox`, in an entry or at the root of a file.
import { editFix, quoted, type Finding, type Fix } from '../../lint/problem';
import { formatInline } from '../jsonc/layout';
import { removeMembers, renameKey } from '../jsonc/node-edits';
import {
  kindOf,
  propertyOf,
  type ArrayNode,
  type ObjectNode,
  type Property,
  type StringNode,
} from '../jsonc/nodes';
import { replace, type TextEdit } from '../jsonc/text';
import type { ParseContext } from './parse-context';
import { sandboxLists, sectionOfList, type SandboxList, type WrittenSandbox } from './sandbox-keys';
import { isRemark } from './server-map';
import { fold, nearest } from './spelling';

/** A path or a host, where it is written. */
export interface SandboxItem {
  list: SandboxList;
  node: StringNode;
  /** Undefined for a lone string. */
  parent: ArrayNode | undefined;
}

type Section = (typeof sectionOfList)[SandboxList];
type Key = Section | SandboxList;

const keys: readonly Key[] = [...new Set(Object.values(sectionOfList)), ...sandboxLists];
const isList = (key: Key): key is SandboxList => key in sectionOfList;

/** The section or list that a key names, whatever its case and separators. */
export const sandboxKeyOf = (written: string): Key | undefined =>
  keys.find((key) => fold(key) === fold(written));

export function writtenSandboxOf(items: readonly SandboxItem[]): WrittenSandbox | undefined {
  const sandbox: Partial<Record<Section, Partial<Record<SandboxList, string[]>>>> = {};
  for (const list of sandboxLists) {
    const texts = new Set(items.filter((item) => item.list === list).map(({ node }) => node.value));
    if (texts.size > 0) (sandbox[sectionOfList[list]] ??= {})[list] = [...texts];
  }
  return items.length > 0 ? sandbox : undefined;
}

/** Gathers the items of one sandbox. What it cannot read may be a restriction, so it is an error where the sandbox is on. */
export class SandboxReader {
  readonly items: SandboxItem[] = [];
  private hasUnread = false;

  constructor(
    private readonly context: ParseContext,
    private readonly isOn: boolean,
    /** Puts a value in the place of all that was read. */
    private readonly rewrite: (value: WrittenSandbox) => TextEdit[],
  ) {}

  /** `except` is a member that the caller has read. */
  readValue(parent: ObjectNode, property: Property, except?: Property): void {
    const { value } = property;
    if (value.type === 'object') {
      for (const member of this.context.propertiesOf(value))
        if (member !== except) this.readMember(value, member, 'sandbox');
    } else this.wrongType(parent, property, 'an object with "filesystem" or "network"');
  }

  /** `place` is the object in which the member stands. */
  readMember(parent: ObjectNode, property: Property, place: Section | 'sandbox' | 'entry'): void {
    const { key, value } = property;
    const meant = sandboxKeyOf(key.value);
    if (meant === undefined) {
      if (!isRemark(key.value)) this.unknown(parent, property, place);
    } else if (meant === 'allowRead') {
      const message =
        '"allowRead" is ignored here. Only your own setting patchbay.sandbox can open a read that the sandbox denies.';
      this.context.warn('key.ignored', key, message, this.context.removal(parent, property));
    } else if (value.type === 'literal' && value.value === null) {
      const message = `${quoted(key.value)} is null, which is read as empty. Remove it.`;
      this.context.warn('value.type', value, message, this.context.removal(parent, property));
    } else {
      this.checkKey(parent, property, meant, place);
      if (isList(meant)) this.readList(parent, property, meant);
      else if (value.type !== 'object') this.wrongType(parent, property, `an object with ${listsOf(meant)}`);
      else for (const member of this.context.propertiesOf(value)) this.readMember(value, member, meant);
    }
  }

  private checkKey(parent: ObjectNode, property: Property, meant: Key, place: string): void {
    const { key } = property;
    const home = isList(meant) ? sectionOfList[meant] : 'sandbox';
    if (place !== home) {
      const within = home === 'sandbox' ? '"sandbox"' : `"${home}", within "sandbox"`;
      const message = `${quoted(key.value)} belongs in ${within}. Move it there.`;
      this.context.warn('key.nested', key, message, () => this.tidy());
    } else if (key.value !== meant) {
      const message = `${quoted(key.value)} is read as "${meant}", which is how VS Code spells it. Write that.`;
      this.context.warn('key.misspelt', key, message, () =>
        propertyOf(parent, meant) ? this.tidy() : [rename(property, meant)],
      );
    }
  }

  private readList(parent: ObjectNode, property: Property, list: SandboxList): void {
    const { key, value } = property;
    if (value.type === 'string') {
      this.items.push({ list, node: value, parent: undefined });
      this.context.warn('value.type', value, `${quoted(key.value)} is a string. Write it as a list.`, () => [
        editFix('Write it as a list', [replace(value, formatInline([value.value]))]),
      ]);
    } else if (value.type !== 'array') this.wrongType(parent, property, 'a list of strings');
    else
      for (const node of value.members) {
        if (node.type === 'string') this.items.push({ list, node, parent: value });
        else
          this.unread({
            code: 'value.type',
            message: `An item of ${quoted(key.value)} must be a string, not ${kindOf(node)}.`,
            at: node,
            fixes: () => [editFix('Remove the item', removeMembers(this.context.text, value, [node]))],
          });
      }
  }

  private unknown(parent: ObjectNode, property: Property, place: string): void {
    const { key } = property;
    const near = nearest(key.value, keys);
    const known =
      place === 'filesystem' || place === 'network' ? listsOf(place) : '"filesystem" or "network"';
    const advice = near ? `Did you mean "${near}"?` : `Use ${known}, or remove it.`;
    this.unread({
      code: near ? 'key.misspelt' : 'key.unknown',
      message: `${quoted(key.value)} is not a key of the sandbox. ${advice}`,
      at: key,
      fixes: () =>
        near && !propertyOf(parent, near)
          ? [rename(property, near)]
          : this.context.removal(parent, property)(),
    });
  }

  private wrongType(parent: ObjectNode, property: Property, expected: string): void {
    this.unread({
      code: 'value.type',
      message: `${quoted(property.key.value)} must be ${expected}, not ${kindOf(property.value)}.`,
      at: property.value,
      fixes: this.context.removal(parent, property),
    });
  }

  private unread(finding: Omit<Finding, 'severity'>): void {
    this.hasUnread = true;
    this.context.report({ ...finding, severity: this.isOn ? 'error' : 'warning' });
  }

  /** Not offered while it would drop something that could not be read. */
  private tidy(): Fix[] {
    if (this.hasUnread) return [];
    return [editFix('Put each list in its place', this.rewrite(writtenSandboxOf(this.items) ?? {}))];
  }
}

const rename = (property: Property, key: string): Fix =>
  editFix(`Change to "${key}"`, [renameKey(property, key)]);

function listsOf(section: Section): string {
  const names = sandboxLists.filter((list) => sectionOfList[list] === section && list !== 'allowRead');
  return new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(names.map((name) => `"${name}"`));
}
