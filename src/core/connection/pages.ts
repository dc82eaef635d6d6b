import { fingerprint } from '../json';
import { count } from '../text';
import { inTurns } from '../turns';

export interface Page<Item> {
  items: Item[];
  nextCursor: string | undefined;
}

export interface Pages<Item> {
  items: Item[];
  /** The limit at which the list was cut short, such as "1,000 pages". */
  limit?: string;
}

const maxPages = 1000;
const maxItems = 50_000;
const maxMegabytes = 32;

/** Follows a list's cursors up to its end, or to a limit. What was read by then is kept. */
export async function readPages<Item>(
  fetchPage: (cursor: string | undefined) => Promise<Page<Item>>,
  milliseconds: number,
): Promise<Pages<Item>> {
  const deadline = performance.now() + milliseconds;
  const items: Item[] = [];
  const cursors = new Set<string | undefined>();
  const seen = new Set<string>();
  let characters = 0;
  for (let cursor: string | undefined, pages = 1; ; pages++) {
    const page = await fetchPage(cursor).catch((error: unknown): Page<Item> => {
      // An empty cursor is valid, but is also how Go writes none.
      if (cursor !== '') throw error;
      return { items: [], nextCursor: undefined };
    });
    const texts = await inTurns(page.items.slice(0, maxItems + 1), (item) => JSON.stringify(item));
    const signature = fingerprint([texts.length, texts[0], texts.at(-1)]);
    // It ignores the cursor, or has started over, and so has no more.
    if (texts.length > 0 && seen.has(signature)) return { items };
    seen.add(signature);
    for (const [index, item] of page.items.entries()) {
      characters += texts[index]?.length ?? 0;
      if (items.length === maxItems) return { items, limit: count(maxItems, 'item') };
      if (characters > maxMegabytes * 1024 * 1024) return { items, limit: `${maxMegabytes} MB` };
      items.push(item);
    }
    cursors.add(cursor);
    cursor = page.nextCursor;
    if (cursor === undefined) return { items };
    // A cursor may stay the same while the pages move on, so only an empty page shows a loop.
    if (texts.length === 0 && cursors.has(cursor)) return { items };
    if (pages === maxPages) return { items, limit: count(maxPages, 'page') };
    if (performance.now() > deadline) return { items, limit: `${milliseconds / 1000} s` };
  }
}
