// Reads an entry's command line past its launchers, to what the server itself is started with.
import { resolve } from 'node:path';
import type { StdioEntry } from '../config/entries/entry';
import { expandVariables, overlay, type Environment, type Places } from '../config/entries/variables';
import { containerRunOf, type ContainerOption } from '../lint/container-run';
import { launcherOf, type Launcher } from './launchers';
import { assignment, shellStepsOf } from './shell-line';

const maxLaunchers = 16;
const maxWords = 2000;

export interface ServerCall {
  args: string[];
  /** The folder that its relative paths start from. */
  cwd: string;
  /** What the entry and its launchers set. */
  env: Record<string, string>;
  /** Set for a server in a container or on another system: the folders that are known to be mounted there. */
  mounts?: string[];
}

export function resolveFrom(cwd: string, path: string, home: string): string {
  return resolve(
    cwd,
    path.replace(/^~(?=[\\/]|$)/, () => home),
  );
}

function mountOf({ name, value = '' }: ContainerOption): string | undefined {
  if (name === 'mount') return /\b(?:dst|destination|target)=(\/[^,]*)/.exec(value)?.[1];
  return name === 'v' || name === 'volume'
    ? value.split(':').findLast((part) => part.startsWith('/'))
    : undefined;
}

class Reader {
  readonly call: ServerCall;
  private launchers = 0;

  constructor(
    entry: StdioEntry,
    private readonly places: Places,
    private readonly inherited: Environment,
  ) {
    const cwd = entry.cwd === undefined ? places.folder : resolveFrom(places.folder, entry.cwd, places.home);
    this.call = { args: [], cwd, env: { ...entry.env } };
  }

  /** `words` start with a program, or with the variables that are set for it. */
  readCommand(words: readonly string[]): void {
    const start = words.findIndex((word) => !assignment.test(word));
    if (start < 0 || ++this.launchers > maxLaunchers) return;
    this.set(words.slice(0, start));
    const [program = '', ...args] = words.slice(start, maxWords);
    const launcher = launcherOf(program);
    if (launcher) this.readLauncher(launcher, args);
    else if (!this.readContainer(program, args)) this.readOwn(args);
  }

  /** A wrapper that we do not know shows by what follows it, as in `vault run -- node .`. */
  private readOwn(args: readonly string[]): void {
    const end = args.findIndex((arg, index) => arg === '--' && launcherOf(args[index + 1] ?? ''));
    this.call.args.push(...(end < 0 ? args : args.slice(0, end)));
    if (end >= 0) this.readCommand(args.slice(end + 1));
  }

  private readContainer(command: string, args: string[]): boolean {
    const run = containerRunOf({ type: 'stdio', command, args, env: {} });
    if (!run) return false;
    this.call.mounts = run.options.flatMap((option) => mountOf(option) ?? []);
    this.set(run.options.flatMap(({ name, value }) => (name === 'env' && value) || []));
    const words = args.slice(run.image + 1);
    // Most images have an entry point, which takes these as its arguments.
    if (launcherOf(words[0] ?? '') || args[run.verb] === 'exec') this.readCommand(words);
    else this.readOwn(words);
    return true;
  }

  private readLauncher(first: Launcher, args: readonly string[]): void {
    let launcher = first;
    const kept: string[] = [];
    let index = 0;
    if (launcher.isElsewhere) this.call.mounts ??= [];
    for (let arg = args[0]; arg !== undefined; arg = args[++index]) {
      const { valued, movesTo, inline, line, verbs, starts } = launcher;
      const [, option = arg, attached] = /^(-[^=]+)=(.*)$/s.exec(arg) ?? [];
      const value = (): string => attached ?? args[++index] ?? '';
      const verb = kept.length === 0 && verbs && Object.hasOwn(verbs, arg) ? verbs[arg] : undefined;
      if (line?.test(option)) {
        this.readLine(launcher, [value(), ...args.slice(index + 1)]);
        return;
      }
      if (inline?.includes(option)) {
        const [code, rest] = [value(), args.slice(index + 1)];
        // As in `python -m uv run`.
        if (option === '-m') this.readCommand([code, ...rest]);
        else this.readOwn(rest);
        return;
      }
      if (arg === '--' && !launcher.hasOperand) {
        index++;
        break;
      }
      if (movesTo?.includes(option)) this.moveTo(value());
      else if (valued?.includes(option)) value();
      else if (verb) launcher = { ...launcher, verbs: verb.hasOperand ? verbs : undefined, ...verb };
      else if (/^[-+]/.test(arg)) {
        if (starts === 'argument') kept.push(arg);
      } else if (launcher.hasOperand) launcher = { ...launcher, hasOperand: false };
      else if (starts && launcher.mixes) kept.push(arg);
      // What is left for a program with a `line` and nothing else are switches such as `/d`.
      else if (starts || !line) break;
    }
    const words = [...kept, ...args.slice(index)];
    if (launcher.isElsewhere && words.length === 1) this.readLine(launcher, words);
    else if (launcher.starts === 'command') this.readCommand(words);
    else this.readOwn(launcher.starts === 'code' ? words.slice(1) : words);
  }

  private readLine({ joinsLine }: Launcher, parts: readonly string[]): void {
    const parameters = joinsLine ? [] : parts.slice(1);
    const steps = shellStepsOf(joinsLine ? parts : parts.slice(0, 1));
    const expand = (word: string): string[] => {
      if (/^\$\{?[@*]\}?$/.test(word)) return parameters.splice(1);
      const { cwd, env } = this.call;
      const text = word.replace(/^\$\{?(\d)\}?/, (_, place: string) => parameters[Number(place)] ?? '');
      if (!text.includes('${')) return [text];
      const own = overlay(this.inherited, { HOME: this.places.home, ...env, PWD: cwd });
      const expanded = expandVariables(text, {
        places: { ...this.places, folder: cwd },
        env: own,
        remote: false,
      });
      // Each `A=$A$A` would double it.
      return [expanded.length > text.length + 4096 ? text : expanded];
    };
    for (const step of steps) {
      if (step.kind === 'move') this.moveTo(expand(step.folder)[0] ?? '.');
      else if (step.kind === 'set') this.set(step.words.flatMap(expand));
      else if (step === steps.at(-1)) this.readCommand(step.words.slice(0, maxWords).flatMap(expand));
    }
  }

  private moveTo(folder: string): void {
    this.call.cwd = resolveFrom(this.call.cwd, folder, this.places.home);
  }

  private set(words: readonly string[]): void {
    for (const word of words) {
      const [, name, value = ''] = assignment.exec(word) ?? [];
      if (name !== undefined) this.call.env[name] = value;
    }
  }
}

/** `entry` has its variables expanded. `inherited` gives those that a shell expands. */
export function serverCallOf(entry: StdioEntry, places: Places, inherited: Environment = {}): ServerCall {
  const reader = new Reader(entry, places, inherited);
  reader.readCommand([entry.command, ...entry.args]);
  return reader.call;
}
