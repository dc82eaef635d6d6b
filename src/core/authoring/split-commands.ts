/** Matches `claude mcp`, with an optional shell prompt, folder, or Windows extension. */
const claudeMcp = String.raw`(?:[$>] +)?(?:[^\s;&'"]*[\\/])?claude(?:\.(?:exe|cmd))? +mcp +`;
const claudeStart = String.raw`${claudeMcp}(?:add|add-json|add-from-claude-desktop|list|get|remove)(?!\S)`;

export const claudeAddition = new RegExp(`^${claudeMcp}add`);

/** Quotes, escapes and comments are matched only so that a command inside them is skipped. */
function tokens(comment: string): RegExp {
  return new RegExp(
    [
      String.raw`'[^']*'|"(?:\\[^]|[^"\\])*\\?"|\\\S`,
      String.raw`(?<comment>(?<!\S)#${comment})`,
      String.raw`(?<start>(?<![^\s;&])${claudeStart})`,
    ].join('|'),
    'g',
  );
}

const inLines = tokens('.*');
/**
 * In text whose line breaks were lost, a comment ends at the next command. `# claude mcp …` is a command that was
 * commented out.
 */
const inOneLine = tokens(String.raw`(?: *claude)?(?:(?!\s${claudeStart}).)*`);

/**
 * Cuts a text before each `claude mcp …` command, and drops its comments. A one-line box turns pasted line
 * breaks into spaces, so a command may start in the middle of a line. The first part is the text before any command.
 */
export function splitClaudeCommands(text: string): string[] {
  const parts: string[] = [];
  let part = '';
  let position = 0;
  for (const { 0: token, index, groups } of text.matchAll(text.includes('\n') ? inLines : inOneLine)) {
    part += text.slice(position, index);
    position = index + token.length;
    if (groups?.start !== undefined) {
      parts.push(part);
      part = token;
    } else if (groups?.comment === undefined) part += token;
  }
  return [...parts, part + text.slice(position)].map((command) =>
    command
      .trim()
      .replace(/(?:&&|(?<!\\);)(?:\s*\\)?$/, '')
      .trim(),
  );
}
