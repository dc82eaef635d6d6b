const keyLength = 4;
/** So few are quicker to try than to look up. */
const maxUnindexed = 16;
/** A longer text is searched faster than it is cut into pieces. */
const maxLookedUp = 2000;

/**
 * Finds the few wildcard patterns that a name could fit, among thousands. Each pattern is filed under four of its
 * literal characters, which every name that fits it must hold too.
 */
export class PatternIndex<Item> {
  private readonly byKey = new Map<string, number[]>();
  private readonly unfiled: number[] = [];
  readonly items: Item[] = [];

  /** An item with no pattern is a candidate for every name. */
  add(item: Item, patterns: readonly string[]): void {
    const position = this.items.push(item) - 1;
    if (patterns.length === 0) this.unfiled.push(position);
    for (const pattern of patterns) this.shortestListFor(pattern).push(position);
  }

  /** In their order. It leaves out no item that has a pattern which one of the names fits. */
  candidates(names: readonly string[]): readonly Item[] {
    if (this.items.length <= maxUnindexed) return this.items;
    if (names.some((name) => name.length > maxLookedUp)) return this.items;
    const positions = new Set(this.unfiled);
    for (const name of names) {
      for (let start = 0; start + keyLength <= name.length; start++)
        for (const position of this.byKey.get(name.slice(start, start + keyLength)) ?? [])
          positions.add(position);
    }
    return [...positions]
      .sort((a, b) => a - b)
      .map((position) => this.items[position])
      .filter((item) => item !== undefined);
  }

  /** From the end, since patterns share their start with each other, and with every name. */
  private shortestListFor(pattern: string): number[] {
    let shortest: number[] | undefined;
    const toolPart = pattern.indexOf('__', 'mcp__'.length) + 2;
    for (let start = pattern.length - keyLength; start >= 0; start--) {
      if (shortest && start < toolPart) break;
      const key = pattern.slice(start, start + keyLength);
      if (key.includes('*')) continue;
      const list = this.byKey.get(key) ?? [];
      if (list.length === 0) {
        this.byKey.set(key, list);
        return list;
      }
      if (!shortest || list.length < shortest.length) shortest = list;
    }
    return shortest ?? this.unfiled;
  }
}
