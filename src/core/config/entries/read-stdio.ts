import { editFix } from '../../lint/problem';
import { formatInline } from '../jsonc/layout';
import { gapBefore, insertAfter } from '../jsonc/node-edits';
import type { JsonNode, Property } from '../jsonc/nodes';
import { insert, replace, type TextEdit } from '../jsonc/text';
import type { StdioEntry } from './entry';
import type { ParseContext } from './parse-context';
import { readString, readText, readTextMap, reportConverted } from './values';
import { programOf, splitWords } from './command-line';

const launcher =
  /^(?:npx|npm|pnpm|pnpx|yarn|bunx?|deno|node|tsx|uvx?|pipx|python[\d.]*|py|docker|podman|go|cargo|dotnet|java|ruby|php|(?:ba|z)?sh|cmd|pwsh|powershell|wsl|env|cd)$/;

/** Tells `npx -y server` from a path with spaces, such as `C:\Program Files\nodejs\node.exe`. */
function isCommandLine(command: string): boolean {
  if (!command.includes(' ')) return false;
  const line = command.trim().replace(/\$\{[^{}]*\}/g, '_');
  const [first = '', ...rest] = line.split(/\s+/);
  if (rest.length === 0) return false;
  if (/^["']|^\w+=/.test(first) || /\s(?:--?[A-Za-z]|&&\s|\|)/.test(line)) return true;
  const isPath = /[\\/]/.test(first);
  // In `/opt/node 20/bin/server`, the word after the space continues the path.
  if (launcher.test(programOf(first)))
    return !isPath || /^(?:[./~@]|\w:|[^\\/]*$)|\.\w{2}$/.test(rest[0] ?? '');
  return !/[\\/]|\.(?:exe|cmd|bat)$/i.test(line);
}

function readArgs(node: JsonNode | undefined, context: ParseContext): string[] {
  if (!node) return [];
  if (node.type === 'array')
    return node.members.map((item) => readText(() => 'This argument', item, context));
  const split = node.type === 'string' ? splitWords(node.value) : undefined;
  if (split && split.fault === undefined) reportConverted('"args"', node, split.words, context);
  else context.wrongType('"args"', node, 'a list of strings');
  return split?.words ?? [];
}

/** The program, followed by any arguments that were written with it. */
function readCommand({ value }: Property, context: ParseContext): string[] {
  if (value.type === 'array' && value.members.length > 0) {
    const words = value.members.flatMap((item) => (item.type === 'string' ? item.value : []));
    if (words.length === value.members.length && words[0]?.trim()) return words;
  }
  const command = readString('"command"', value, context);
  if (command === undefined) return [];
  if (command.trim() === '') {
    context.fail('entry.incomplete', value, '"command" is empty. Name the program that starts the server.');
    return [];
  }
  if (!isCommandLine(command)) return [command];
  const { words, fault } = splitWords(command);
  const cause =
    fault ??
    (/^\w+=/.test(words[0] ?? '') ? 'it sets a variable' : words[0] ? undefined : 'it names no program');
  if (cause === undefined) return words;
  const advice = 'Put the program in "command", its arguments in "args" and variables in "env".';
  context.fail('command.line', value, `"command" is not run through a shell, and ${cause}. ${advice}`);
  return [];
}

function splitEdits(
  text: string,
  command: Property,
  args: Property | undefined,
  entry: StdioEntry,
): TextEdit[] {
  const edits = [replace(command.value, JSON.stringify(entry.command))];
  if (!args)
    return entry.args.length > 0 ? [...edits, insertAfter(text, command, 'args', entry.args)] : edits;
  const items = args.value.type === 'array' ? args.value.members : [];
  const [first] = items;
  if (!first) return [...edits, replace(args.value, formatInline(entry.args))];
  const moved = entry.args
    .slice(0, -items.length)
    .map((word) => `${JSON.stringify(word)},${gapBefore(text, first)}`);
  return [...edits, insert(first.offset, moved.join(''))];
}

export function readStdio(
  fields: ReadonlyMap<string, Property>,
  command: Property,
  context: ParseContext,
): StdioEntry {
  const words = readCommand(command, context);
  const args = fields.get('args');
  const entry: StdioEntry = {
    type: 'stdio',
    command: words[0] ?? '',
    args: words.slice(1).concat(readArgs(args?.value, context)),
    env: readTextMap('env', fields.get('env')?.value, context),
  };
  if (words.length > 0 && (command.value.type !== 'string' || command.value.value !== entry.command)) {
    const message =
      'Claude Code and Copilot take all of "command" as the name of a program. Put the arguments in "args".';
    context.unportable('command.line', command.value, message, () => [
      editFix('Split into "command" and "args"', splitEdits(context.text, command, args, entry)),
    ]);
  }
  for (const field of ['cwd', 'envFile'] as const) {
    const property = fields.get(field);
    const path = property && readString(`"${field}"`, property.value, context);
    if (!property || !path) continue;
    entry[field] = path;
    if (field === 'cwd' && /^(?:\.\/?|\$\{(?:workspaceFolder|CLAUDE_PROJECT_DIR(?::-\.)?)\})$/.test(path))
      continue;
    const message =
      field === 'cwd'
        ? 'Claude Code ignores "cwd" and starts the server in the project\'s folder. Make the command work from there.'
        : 'Claude Code and Copilot ignore "envFile". Put the variables in "env", as "${NAME}".';
    context.unportable('key.unportable', property.key, message);
  }
  return entry;
}
