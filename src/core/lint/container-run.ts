// Reads the command line of `docker run` and its like, as far as the image.
import { programOf } from '../config/entries/command-line';
import type { StdioEntry } from '../config/entries/entry';

export interface ContainerOption {
  /** The long name, without its dashes. A letter that we have no name for stands for itself. */
  name: string;
  value?: string;
  /** The argument that holds it. */
  index: number;
  /** For a letter, its place in that argument, such as 2 for the `t` of `-it`. */
  position?: number;
}

export interface ContainerRun {
  /** The index of `run` or `exec` among the arguments. */
  verb: number;
  options: ContainerOption[];
  /** The index of the image, or of the container for `exec`. */
  image: number;
  /** Compose keeps stdin open by default, and its file can pass variables on. */
  isCompose: boolean;
  /** A variable stands where an option may be, so more may follow. */
  mayHaveMore: boolean;
}

const engines = /^(?:docker|podman|nerdctl|finch)(-compose)?$/;
const wrappers = /^(?:cmd|sudo|wsl)$/;

const letters: Record<string, string> = { i: 'interactive', t: 'tty', d: 'detach', e: 'env' };
const lettersWithoutValue = 'itdPqTD';
const namesWithoutValue = new Set(
  `interactive tty detach rm rmi init privileged read-only read-only-tmpfs publish-all quiet no-healthcheck
  oom-kill-disable sig-proxy disable-content-trust use-api-socket env-host http-proxy no-hosts no-hostname replace
  rootfs passwd tls-verify unsetenv-all latest debug tls tlsverify remote syslog build no-deps no-TTY no-tty
  service-ports use-aliases remove-orphans quiet-pull quiet-build compatibility dry-run all-resources`.split(
    /\s+/,
  ),
);

/** The options from `start` on, and the index of the first argument that is none. */
function readOptions(args: readonly string[], start: number): { options: ContainerOption[]; end: number } {
  const options: ContainerOption[] = [];
  let end = start;
  for (let arg = args[end]; arg !== undefined && /^--?[^-]/.test(arg); arg = args[end]) {
    const index = end++;
    const [, name, given] = /^--([^=]+)(?:=(.*))?$/s.exec(arg) ?? [];
    if (name !== undefined) {
      options.push({ name, index, value: given ?? (namesWithoutValue.has(name) ? undefined : args[end++]) });
      continue;
    }
    for (let position = 1; position < arg.length; position++) {
      const [letter, rest] = [arg.charAt(position), arg.slice(position + 1)];
      const hasValue = !lettersWithoutValue.includes(letter) || rest.startsWith('=');
      const value = hasValue ? (rest === '' ? args[end++] : rest.replace(/^=/, '')) : undefined;
      options.push({ name: letters[letter] ?? letter, index, position, value });
      if (hasValue) break;
    }
  }
  return { options, end };
}

/** Undefined for an entry that runs nothing in a container. */
export function containerRunOf({ command, args }: StdioEntry): ContainerRun | undefined {
  if (!args.includes('run') && !args.includes('exec')) return undefined;
  const program = programOf(command);
  const start = wrappers.test(program) ? args.findIndex((arg) => engines.test(programOf(arg))) + 1 : 0;
  const engine = engines.exec(start === 0 ? program : programOf(args[start - 1] ?? ''));
  if (!engine) return undefined;
  let verb = readOptions(args, start).end;
  const isCompose = engine[1] !== undefined || args[verb] === 'compose';
  if (args[verb] === 'compose' || args[verb] === 'container') verb = readOptions(args, verb + 1).end;
  if (args[verb] !== 'run' && args[verb] !== 'exec') return undefined;
  const { options, end } = readOptions(args, verb + 1);
  const mayHaveMore = /^\$\{[^/]*\}$/.test(args[end] ?? '') && args[end + 1]?.startsWith('-') === true;
  return { verb, options, image: end, isCompose, mayHaveMore };
}
