import type { Catalog } from '../catalog/catalog';
import type { Definition } from '../config/entries/definition';
import { asWritten } from '../config/entries/entry';
import { entryFingerprint } from '../config/entries/fingerprint';
import { isObject, parseJson, type JsonObject } from '../json';
import { coalesce, Queue } from '../scheduling';
import type { Mask } from '../secrets/mask';
import type { ServerSnapshot } from '../servers/snapshot';
import type { SharedFormat, SharedMap } from '../storage/shared-map';
import { inTurns } from '../turns';

/** What the hook needs to know of a server, since it starts none. */
export interface Listing {
  time: number;
  /** The Local harness names tools by it. */
  title?: string;
  /** Each tool's input schema without its descriptions, by the tool's name. */
  tools: JsonObject;
}

export const listingsFormat: SharedFormat<Listing> = {
  name: 'listings',
  isItem: (value): value is Listing =>
    isObject(value) &&
    typeof value.time === 'number' &&
    isObject(value.tools) &&
    typeof (value.title ?? '') === 'string',
  limit: { count: 200, timeOf: ({ time }) => time },
  stricter: (a) => a,
};

/** By content, so that an edited entry counts as never listed, and the same entry in a worktree as listed. */
export function listingKeyOf({ name, entry }: Definition): string {
  return `${name}:${entryFingerprint(entry && asWritten(entry))}`;
}

function withoutDescriptions(schema: object): unknown {
  return parseJson(
    JSON.stringify(schema, (key, value: unknown) =>
      key === 'description' && typeof value === 'string' ? undefined : value,
    ),
  );
}

/** Keeps the shared state's listings in step with the catalogues. The work waits for a pause. */
export class ListingWriter {
  private readonly seen = new WeakSet<Catalog>();
  private fresh: { key: string; definition: Definition; catalog: Catalog }[] = [];
  private readonly writing = new Queue();
  private readonly saveSoon = coalesce(250, () => void this.flush());

  constructor(
    private readonly stored: SharedMap<Listing>,
    private readonly mask: Mask,
  ) {}

  follow({ key, definition, catalog }: ServerSnapshot): void {
    if (!definition || !catalog || this.seen.has(catalog)) return;
    this.seen.add(catalog);
    this.fresh.push({ key, definition, catalog });
    this.saveSoon();
  }

  flush(): Promise<void> {
    return this.writing.run(() => this.write());
  }

  private async write(): Promise<void> {
    for (const { key, definition, catalog } of this.fresh.splice(0)) {
      const schemas = await inTurns(
        catalog.tools,
        ({ name, inputSchema }) =>
          [this.mask.applyToName(name), this.mask.applyToData(withoutDescriptions(inputSchema))] as const,
      );
      const tools = Object.fromEntries(schemas);
      const listingKey = listingKeyOf(definition);
      for (const file of this.stored.filesFor(key)) {
        const earlier = file.get(listingKey);
        // A catalogue that an earlier release cached has no title.
        const title = catalog.title?.slice(0, 200) ?? earlier?.title;
        if (JSON.stringify([earlier?.title, earlier?.tools]) !== JSON.stringify([title, tools]))
          file.put(listingKey, { time: Date.now(), title, tools });
      }
    }
    await this.stored.flush();
  }
}
