import type { Prompt, Resource, ResourceTemplateType, Tool } from '@modelcontextprotocol/client';
import { hasStrings, isArray, isObject } from '../json';

export type Era = 'legacy' | 'modern';

/** All that a server offers. */
export interface Catalog {
  era?: Era;
  /** What the server calls itself: its title, or else its name. */
  title?: string;
  instructions?: string;
  tools: Tool[];
  resources: Resource[];
  templates: ResourceTemplateType[];
  prompts: Prompt[];
  /** The lists that are empty only because they have not come yet. Such a catalogue is not stored. */
  unread?: ListKind[];
}

export type ListKind = 'tools' | 'resources' | 'templates' | 'prompts';

export type ListItem<Kind extends ListKind> = Catalog[Kind][number];

export const listKinds: readonly ListKind[] = ['tools', 'resources', 'templates', 'prompts'];

export function isCatalog(value: unknown): value is Catalog {
  const all = (list: unknown, check: (item: unknown) => boolean): boolean =>
    isArray(list) && list.every(check);
  return (
    isObject(value) &&
    [value.title, value.instructions].every((text) => text === undefined || typeof text === 'string') &&
    all(
      value.tools,
      (tool) =>
        hasStrings(tool, 'name') &&
        isObject(tool.inputSchema) &&
        typeof (tool.description ?? '') === 'string',
    ) &&
    all(value.resources, (resource) => hasStrings(resource, 'name', 'uri')) &&
    all(value.templates, (template) => hasStrings(template, 'name', 'uriTemplate')) &&
    all(value.prompts, (prompt) => hasStrings(prompt, 'name'))
  );
}
