import { transportFor } from '../config/entries/read-type';
import { programOf, splitWords } from '../config/entries/command-line';
import { quoted } from '../lint/problem';
import { combine, draftFailure, draftFromValue, type Drafts } from './draft';
import { importServers } from './import';
import { readClaudeAdd } from './read-claude-add';
import { claudeAddition, splitClaudeCommands } from './split-commands';

/** Far more than any real list of servers, yet small enough to parse at every keystroke. */
const maxCharacters = 1_000_000;

/**
 * Drafts servers from what a user typed or pasted: a command line, a URL, JSON, or lines of
 * `claude mcp add`. Nothing is run, and no variable is expanded.
 */
export function readServerInput(input: string): Drafts {
  if (input.length > maxCharacters)
    return draftFailure('The text is longer than a million characters. Save it as a file, and import that.');
  const text = input
    .trim()
    .replace(/^```\w*\s|\s```$/g, '')
    .trim();
  if (text === '') return draftFailure('Enter a command, a URL, JSON or a "claude mcp add" line.');
  if (/^"(?:[^"\\]|\\.)*"\s*:/.test(text)) return readJson(text, `{${text}\n}`);
  if (/^(?:[{[]|\/[/*]\s)/.test(text)) return readJson(text, text.replace(/,$/, ''));
  if (/^(?:https?|wss?):\/\/\S*$/i.test(text)) return draftFromValue({ type: transportFor(text), url: text });
  if (/^(?:localhost|127\.0\.0\.1):\d+(?:\/\S*)?$/.test(text)) return readServerInput(`http://${text}`);
  const [before = '', ...commands] = splitClaudeCommands(text);
  const additions = commands.filter((command) => claudeAddition.test(command));
  if (additions.length === 0) return readLine(text);
  const unread = /^[$>]?$/.test(before)
    ? []
    : [draftFailure(`${quoted(before)} is no "claude mcp add" line.`)];
  return combine([...unread, ...additions.map(readLine)]);
}

/** A one-line input box joins pasted lines, so a `//` comment would hide all the JSON after it. */
function readJson(pasted: string, json: string): Drafts {
  const isCut =
    !/[\r\n]/.test(pasted) &&
    [...pasted.matchAll(/"(?:[^"\\]|\\.)*"|\/\*.*?\*\/|(\/\/.*)/g)].some(([, comment]) =>
      /[{}]/.test(comment ?? ''),
    );
  return isCut
    ? draftFailure(
        'This box holds one line, so a "//" comment hides all that follows it. Empty the box, and pick "From the Clipboard".',
      )
    : importServers(json);
}

function readLine(line: string): Drafts {
  const { words, fault } = splitWords(line.replace(/^(?:\s*#.*\n)*\s*(?:[$>] +)?/, ''));
  if (fault !== undefined)
    return draftFailure(
      `The line cannot be read, since ${fault}. Give one program and its arguments, with "\${NAME}" for a value from elsewhere.`,
    );
  const start = words.findIndex((word) => !/^[A-Za-z_]\w*=/.test(word));
  const [command, ...args] = start < 0 ? [] : words.slice(start);
  if (command === undefined)
    return draftFailure('The line names no program. Add the command that starts the server.');
  if (programOf(command) === 'claude' && args[0] === 'mcp' && args[1] !== 'serve') {
    const verb = args[1];
    if (verb === 'add' || verb === 'add-json') return readClaudeAdd(verb, args.slice(2));
    return draftFailure('Only "claude mcp add" and "claude mcp add-json" describe a server.');
  }
  if (/^\w+:\/\//.test(command))
    return draftFailure('Give an http:// or https:// URL alone, with nothing after it.');
  const assignments = words.slice(0, start).map((word): [string, string] => {
    const equals = word.indexOf('=');
    return [word.slice(0, equals), word.slice(equals + 1)];
  });
  return draftFromValue({ command, args, env: Object.fromEntries(assignments) });
}
