// Programs that start another, and which of their arguments are their own.
import { programOf } from '../config/entries/command-line';

export interface Launcher {
  /**
   * What its first argument that is no option names:
   * - `command`: a program, which may be a launcher again.
   * - `code`: the server's script, package or class.
   * - `argument`: nothing of the launcher's, since it finds the code by itself.
   * Without it, the program launches only after one of its `verbs`.
   */
  starts?: 'command' | 'code' | 'argument';
  /** Options that take the next argument. One that is missing here does less harm than one too many. */
  valued?: readonly string[];
  /** Options whose value is the folder that it starts the server in. */
  movesTo?: readonly string[];
  /** Options whose value stands in place of the code. */
  inline?: readonly string[];
  /** The option whose value is a line for a shell. */
  line?: RegExp;
  /** Whether that line takes in the arguments after it. Otherwise they are its `$0`, `$1` and so on. */
  joinsLine?: boolean;
  /** Whether it takes its options from anywhere before `--`. */
  mixes?: boolean;
  /** Whether an argument of its own, such as a host, comes before the command. */
  hasOperand?: boolean;
  /** Whether the command sees another file system. */
  isElsewhere?: boolean;
  /** What holds after a verb. The rest is inherited. */
  verbs?: Record<string, Launcher>;
}

const list = (words: string): string[] => words.split(/\s+/);
const command: Launcher = { starts: 'command' };
const code: Launcher = { starts: 'code' };
const argument: Launcher = { starts: 'argument' };

const npmOptions = list('--package --registry --cache --userconfig --loglevel --node-options');
const npx: Launcher = { ...command, valued: [...npmOptions, '-p', '--prefix'], line: /^(?:-c|--call)$/ };
const uv: Launcher = {
  valued:
    list(`--from --with -w --with-editable --with-requirements --python -p --project --package --extra --group
    --only-group --no-group --env-file --index --index-url -i --extra-index-url --default-index --find-links -f
    --cache-dir --config-file --constraints -c --overrides --prerelease --refresh-package --reinstall-package --color
    --index-strategy --exclude-newer --link-mode --python-preference`),
  movesTo: ['--directory'],
};
const nodeOptions =
  list(`--require -r --import --loader --experimental-loader --conditions -C --env-file --watch-path
  --input-type --tsconfig --allow-fs-read --allow-fs-write --disable-warning`);
const node: Launcher = { ...code, valued: nodeOptions, inline: list('--eval -e --print -p --run') };
const shell: Launcher = { ...code, valued: list('-o -O -eo -euo --rcfile'), line: /^-[a-z]*c[a-z]*$/ };

const byNames: Record<string, Launcher> = {
  'sh bash zsh dash ksh fish': shell,
  cmd: { line: /^\/[ck]$/i, joinsLine: true },
  'powershell pwsh': {
    ...code,
    valued: list('-ExecutionPolicy -ep -WindowStyle'),
    movesTo: list('-WorkingDirectory -wd'),
    line: /^-c(?:ommand)?$/i,
    joinsLine: true,
  },
  'env cross-env': {
    ...command,
    valued: list('-u --unset'),
    movesTo: list('-C --chdir'),
    line: /^-S$/,
    joinsLine: true,
  },
  'exec call nohup time stdbuf': command,
  nice: { ...command, valued: ['-n'] },
  sudo: { ...command, valued: list('-u --user -g --group'), movesTo: list('-D --chdir') },
  timeout: { ...command, valued: list('-s --signal -k --kill-after'), hasOperand: true },
  direnv: { verbs: { exec: { ...command, hasOperand: true } } },
  wsl: { ...command, valued: list('-d --distribution -u --user --cd'), isElsewhere: true },
  ssh: { ...command, valued: list('-i -p -l -o -F -J -L -R'), hasOperand: true, isElsewhere: true },

  'npx pnpx bunx': npx,
  npm: {
    valued: npmOptions,
    movesTo: list('--prefix -C --workspace -w'),
    mixes: true,
    verbs: {
      run: code,
      'run-script': code,
      start: argument,
      exec: { ...npx, movesTo: [] },
      x: { ...npx, movesTo: [] },
    },
  },
  'pnpm yarn': {
    ...command,
    valued: [...npmOptions, ...list('-p --filter -F')],
    movesTo: list('--dir -C --cwd'),
    verbs: { run: command, exec: command, dlx: command, workspace: { hasOperand: true } },
  },
  'node nodejs': node,
  'tsx vite-node': { ...node, verbs: { watch: code } },
  'ts-node': { ...node, valued: [...nodeOptions, ...list('--project -P --compilerOptions -O --cwd --dir')] },
  nodemon: {
    ...node,
    valued: [...nodeOptions, ...list('--watch -w --ignore -i --ext -e --config')],
    inline: [],
  },
  bun: {
    ...node,
    valued: [...nodeOptions, ...list('--preload --filter --package')],
    movesTo: ['--cwd'],
    verbs: { run: code, x: command },
  },
  deno: {
    ...code,
    valued: list('--config -c --import-map --cert --location'),
    movesTo: ['--cwd'],
    verbs: { run: code, task: code, serve: code },
  },

  'python pythonw py pypy': { ...code, valued: list('-W -X'), inline: list('-c -m') },
  uvx: { ...uv, ...command },
  uv: { ...uv, verbs: { run: command, tool: { verbs: { run: command } } } },
  pipx: { valued: list('--spec --python --index-url -i --pip-args'), verbs: { run: command } },
  poetry: { valued: list('--project -P'), movesTo: list('--directory -C'), verbs: { run: command } },
  'pdm pipenv hatch rye pixi': { valued: list('--project -p --manifest-path -e'), verbs: { run: command } },
  'conda mamba micromamba': {
    valued: list('--name -n --prefix -p'),
    movesTo: ['--cwd'],
    verbs: { run: command },
  },
  fastmcp: {
    valued: list('--project --with --with-editable --python --transport -t'),
    mixes: true,
    verbs: { run: code },
  },

  go: { valued: list('-tags -ldflags -gcflags -mod -modfile -exec'), movesTo: ['-C'], verbs: { run: code } },
  cargo: {
    valued: list(
      '--manifest-path --bin --example --package -p --features -F --target --target-dir --profile -Z',
    ),
    movesTo: ['-C'],
    mixes: true,
    verbs: { run: argument },
  },
  dotnet: {
    ...code,
    valued: list(
      '--project -p --configuration -c --framework -f --launch-profile --runtime -r --verbosity -v --file',
    ),
    verbs: { run: { ...argument, mixes: true }, exec: code },
  },
  'java javaw': {
    ...code,
    valued: list('-cp -classpath --class-path -p --module-path --add-modules --add-opens'),
  },
  'ruby perl': { ...code, valued: list('-I -r'), movesTo: ['-C'], inline: ['-e'] },
  php: { ...code, valued: list('-c -d') },
  bundle: { verbs: { exec: command } },
};

const launchers = new Map(
  Object.entries(byNames).flatMap(([names, launcher]) =>
    list(names).map((name) => [name, launcher] as const),
  ),
);

/** It knows `python3.12`, `tsx@latest` and `C:\nodejs\NPX.cmd` too. A scoped package is none, whatever its name. */
export function launcherOf(program: string): Launcher | undefined {
  if (program.startsWith('@') || program.length > 1000) return undefined;
  return launchers.get(
    programOf(program)
      .toLowerCase()
      .replace(/@.*$|(?<=^py[a-z]*)[\d.]+$/s, ''),
  );
}
