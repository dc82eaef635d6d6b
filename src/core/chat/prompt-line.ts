const word = /(?:([^\s="]+)=)?(?:"([^"]*)"|(\S+))/g;

/**
 * Reads what follows a prompt's name: `name=value` pairs, and bare values that fill the other arguments in
 * order. The last argument takes all remaining words, so a sentence needs no quotes.
 */
export function readPromptArguments(line: string, names: readonly string[]): Record<string, string> {
  const given = new Map<string, string>();
  const bare: string[] = [];
  for (const [whole, name, quoted, unquoted] of line.matchAll(word)) {
    const value = quoted ?? unquoted ?? '';
    if (name === undefined) bare.push(value);
    else if (names.includes(name)) given.set(name, value);
    else bare.push(whole);
  }
  const open = names.filter((name) => !given.has(name)).slice(0, bare.length);
  open.forEach((name, index) =>
    given.set(name, bare.slice(index, index === open.length - 1 ? undefined : index + 1).join(' ')),
  );
  return Object.fromEntries(given);
}
