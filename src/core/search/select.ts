const selectPrefix = /^\s*select:/i;

/** The names that a `select:` query asks for, and undefined for any other query. */
export function selectedNames(query: string): string[] | undefined {
  if (!selectPrefix.test(query)) return undefined;
  const names = query.replace(selectPrefix, '').split(',');
  return names.map((name) => name.trim()).filter((name) => name !== '');
}
