import { transportFor } from '../config/entries/read-type';
import { programOf } from '../config/entries/command-line';
import type { JsonObject } from '../json';
import { quoted } from '../lint/problem';
import { draftFailure, draftFromJson, draftFromValue, type Draft, type Drafts } from './draft';

const optionNames = new Map([
  ['-s', '--scope'],
  ['-t', '--transport'],
  ['-e', '--env'],
  ['-H', '--header'],
]);
const valueOptions = new Set([...optionNames.values(), '--client-id', '--callback-port']);
const scopes = new Map<string, Draft['scope']>([
  ['local', 'local'],
  ['project', 'project'],
  ['user', 'user'],
  ['global', 'user'],
]);
const variable = /^([^\s=-][^\s=]*)=(.*)$/s;
const header = /^([^\s:]+):(?!\/\/)\s*(.*)$/s;
const url = /^(?:https?|wss?):\/\//i;

interface Line {
  positionals: string[];
  options: Map<string, string[]>;
  fault?: string;
}

/**
 * Without `--`, options after the program belong to the program, except those that setup guides put there for
 * `claude`.
 */
function isForClaude(option: string, value: string, program: string): boolean {
  if (url.test(program)) return true;
  if (option === '--scope') return scopes.has(value);
  return option === '--env' && variable.test(value) && !/^(?:docker|podman)$/.test(programOf(program));
}

function parseWords(words: readonly string[]): Line {
  const line: Line = { positionals: [], options: new Map() };
  const separator = words.indexOf('--');
  const queue = separator < 0 ? [...words] : words.slice(0, separator);
  for (let word = queue.shift(); word !== undefined; word = queue.shift()) {
    const [, flag = word, attached] = /^(--[\w-]+)=(.*)$/s.exec(word) ?? [];
    const option = optionNames.get(flag) ?? flag;
    const program = line.positionals[1];
    if (
      !word.startsWith('-') ||
      (program !== undefined && !isForClaude(option, attached ?? queue[0] ?? '', program))
    ) {
      line.positionals.push(word);
      continue;
    }
    const values = line.options.get(option) ?? [];
    line.options.set(option, values);
    if (option === '--client-secret') continue;
    if (!valueOptions.has(option))
      return {
        ...line,
        fault: `${quoted(flag)} is not an option of "claude mcp add". Put "--" before the server's command.`,
      };
    const value = attached ?? queue.shift();
    if (value === undefined) return { ...line, fault: `"${flag}" needs a value.` };
    values.push(value);
    // One flag can take several variables or headers.
    const more = option === '--env' ? /^\w+=/ : option === '--header' ? /^[\w-]+: / : undefined;
    while (more?.test(queue[0] ?? '')) values.push(...queue.splice(0, 1));
  }
  if (separator >= 0) line.positionals.push(...words.slice(separator + 1));
  return line;
}

function pairsOf(values: readonly string[] | undefined, form: RegExp): JsonObject | undefined {
  const matches = (values ?? []).map((value) => form.exec(value));
  if (matches.includes(null)) return undefined;
  return Object.fromEntries(matches.map((match) => [match?.[1] ?? '', match?.[2]]));
}

/** Reads the words that follow `claude mcp add` or `claude mcp add-json`. */
export function readClaudeAdd(verb: 'add' | 'add-json', words: readonly string[]): Drafts {
  const { positionals, options, fault } = parseWords(words);
  if (fault !== undefined) return draftFailure(fault);
  const last = (option: string): string | undefined => options.get(option)?.at(-1);
  const scopeName = last('--scope');
  const scope = scopes.get(scopeName ?? '');
  if (scopeName !== undefined && !scope)
    return draftFailure(`${quoted(scopeName)} is not a scope. Use local, project or user.`);

  const [name, target, ...args] = url.test(positionals[0] ?? '') ? [undefined, ...positionals] : positionals;
  if (target === undefined)
    return draftFailure(
      `"claude mcp ${verb}" needs a name, then ${verb === 'add' ? 'a command or a URL' : 'an entry in JSON'}.`,
    );
  if (verb === 'add-json') {
    if (args.length > 0)
      return draftFailure('"claude mcp add-json" takes a name and one entry. Put the JSON in single quotes.');
    return draftFromJson(target, { name, scope });
  }

  const env = pairsOf(options.get('--env'), variable);
  if (!env) return draftFailure('"--env" takes NAME=value.');
  const headers = pairsOf(options.get('--header'), header);
  if (!headers) return draftFailure('"--header" takes "Name: value", in quotes.');
  const type = last('--transport') ?? (url.test(target) ? transportFor(target) : 'stdio');
  if (type === 'stdio') return draftFromValue({ command: target, args, env, headers }, name, scope);
  if (args.length > 0)
    return draftFailure(
      'A remote server takes one URL and no arguments. Check the quotes around each header.',
    );
  const oauth = { clientId: last('--client-id'), callbackPort: last('--callback-port') };
  const result = draftFromValue({ type, url: target, headers, oauth, env }, name, scope);
  if (options.has('--client-secret'))
    result.drafts[0]?.notes.push('"--client-secret" was dropped: a client secret is never kept in the file.');
  return result;
}
