import type { StdioEntry } from '../../config/entries/entry';
import { spanOf } from '../../config/entries/parse';
import { propertyOf } from '../../config/jsonc/nodes';
import { replaceArgument } from '../argument-edits';
import { containerRunOf, type ContainerOption, type ContainerRun } from '../container-run';
import { editFix, quoted } from '../problem';
import type { LintedServer } from '../server';

const harms = new Map([
  ['detach', 'leaves the container in the background, where no message reaches the server'],
  ['tty', 'asks for a terminal, so the container fails to start or its messages are garbled'],
]);

/** These are meant for the engine's own program. */
const engineVariable =
  /^(?:(?:DOCKER|PODMAN|CONTAINERS?|CONTAINERD|NERDCTL|BUILDKIT|BUILDX|COMPOSE|XDG|SSH|MSYS2?)_|(?:PATH|HOME|USERPROFILE|APPDATA|ProgramData|ProgramFiles|SystemRoot|TMPDIR|WSLENV|REGISTRY_AUTH_FILE)$)/i;

const isOn = ({ value }: ContainerOption): boolean => !/^(?:false|f|0)$/i.test(value ?? '');

export function checkContainer(server: LintedServer): void {
  const { entry } = server;
  if (entry?.type !== 'stdio' || !server.active) return;
  const run = containerRunOf(entry);
  if (!run) return;
  checkHarmfulOptions(server, entry, run);
  if (run.isCompose || run.mayHaveMore) return;
  checkInput(server, entry, run);
  checkVariables(server, entry, run);
}

function checkHarmfulOptions(server: LintedServer, entry: StdioEntry, { options }: ContainerRun): void {
  for (const { name, index, position, value } of options.filter(isOn)) {
    const harm = harms.get(name);
    if (harm === undefined) continue;
    const arg = entry.args[index] ?? '';
    const flag = position === undefined ? `--${name}` : `-${arg.charAt(position)}`;
    const after = position === undefined || value !== undefined ? '' : arg.slice(position + 1);
    const rest = arg.slice(0, position ?? 1) + after;
    server.report({
      code: 'container.stdio',
      severity: 'warning',
      message: `"${flag}" ${harm}. Remove it.`,
      at: spanOf(server.parsed, ['args', index]),
      fixes: () => [
        editFix(`Remove "${flag}"`, replaceArgument(server, entry, index, rest === '-' ? [] : [rest])),
      ],
    });
  }
}

function checkInput(server: LintedServer, entry: StdioEntry, { options, verb }: ContainerRun): void {
  const given = options.findLast(({ name }) => name === 'interactive');
  if (given && isOn(given)) return;
  const index = given?.index ?? verb;
  const arg = entry.args[index] ?? '';
  const words = given ? [arg.replace(/=.*/s, '')] : [arg, '-i'];
  server.report({
    code: 'container.stdio',
    severity: 'warning',
    message:
      'Without "-i" the container gets no input, so the server ends at once or never answers. Add "-i".',
    at: spanOf(server.parsed, ['args', index]),
    fixes: () => [editFix('Add "-i"', replaceArgument(server, entry, index, words))],
  });
}

function checkVariables(server: LintedServer, entry: StdioEntry, { options, verb }: ContainerRun): void {
  // A file of variables can list bare names, which passes them on.
  if (options.some((option) => /^env-(?:file|host)$/.test(option.name) && isOn(option))) return;
  const passed = options.flatMap(({ name, value = '' }) => (name === 'env' ? value.replace(/=.*/s, '') : []));
  const names = new Set(passed);
  const prefixes = passed.filter((name) => name.endsWith('*')).map((name) => name.slice(0, -1));
  for (const name of Object.keys(entry.env)) {
    if (names.has(name) || engineVariable.test(name) || prefixes.some((start) => name.startsWith(start)))
      continue;
    const words = [entry.args[verb] ?? '', '-e', name];
    server.report({
      code: 'container.env',
      severity: 'warning',
      message: `${quoted(name)} never reaches the container. Pass it on with "-e", ${quoted(name)} before the image.`,
      at: propertyOf(server.parsed.fields.get('env')?.value, name)?.key ?? server.parsed.nameSpan,
      fixes: () => [
        editFix(`Pass ${quoted(name)} on with "-e"`, replaceArgument(server, entry, verb, words)),
      ],
    });
  }
}
