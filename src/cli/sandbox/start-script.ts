import type { SandboxOrder } from '../../core';

export interface StartScript {
  /** For bash. It holds no text of the entry. */
  script: string;
  variables: Record<string, string>;
}

const canExport = (name: string): boolean =>
  /^[A-Za-z_]\w*$/.test(name) && !/^(?:E?UID|PPID|SHELLOPTS|BASH\w+)$/.test(name);

/**
 * The last step inside the sandbox. Only here does the entry's environment take effect: `LD_PRELOAD` or `PATH` would
 * otherwise reach the programs that set the sandbox up. Until then each word travels under a harmless name, which
 * also keeps secrets off the command line.
 */
export function startScriptOf({ command, args, env }: SandboxOrder, preload: string): StartScript {
  const NODE_OPTIONS = [`--require ${JSON.stringify(preload)}`, env.NODE_OPTIONS].filter(Boolean).join(' ');
  const all = Object.entries({ NODE_USE_ENV_PROXY: '1', NO_PROXY: env.no_proxy ?? '', ...env, NODE_OPTIONS });
  const assignments = (isWanted: (name: string) => boolean): string[] =>
    all.flatMap(([name, value]) => (isWanted(name) ? `${name}=${value}` : []));
  const exported = assignments(canExport);
  const others = assignments((name) => !canExport(name));
  const words = [
    ...exported,
    ...(others.length > 0 ? ['/usr/bin/env', '--', ...others] : []),
    command,
    ...args,
  ];
  const names = words.map((_, index) => `PATCHBAY_WORD_${index}`);
  const steps = [
    `set -- ${names.map((name) => `"$${name}"`).join(' ')}`,
    `unset ${names.join(' ')}`,
    `export "\${@:1:${exported.length}}"`,
    `shift ${exported.length}`,
    // The runtime would have programs skip its proxy for all of this machine, which they cannot reach without it.
    'export NO_PROXY="${HTTP_PROXY##*@}${NO_PROXY:+,$NO_PROXY}"',
    'export no_proxy="$NO_PROXY"',
    'echo >&3',
    // Beside that pipe, this closes any file that the editor left open.
    'for fd in /dev/fd/*; do fd=${fd##*/}; if [ "$fd" -gt 2 ]; then eval "exec $fd>&-"; fi; done',
    'exec -- "$@"',
  ];
  return {
    script: steps.join('; '),
    variables: Object.fromEntries(names.map((name, index) => [name, words[index] ?? ''])),
  };
}
