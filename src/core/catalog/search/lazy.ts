/** Defers a table until its first use, so that loading the search costs nothing. */
export function lazy<T extends object>(create: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= create());
}
