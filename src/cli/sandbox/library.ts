import { chmodSync, copyFileSync, mkdirSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/** The build defines these, as paths from the folder of cli.cjs. The first of `preload` loads the others. */
declare const SANDBOX_FILES: { preload: string[]; seccomp: Record<string, string>; javaAgent: string };

/** The files of ours that run inside the sandbox. */
export interface Library {
  folder: string;
  preload: string;
  /** Keeps the server from opening Unix sockets, on Linux. */
  seccomp: string | undefined;
  javaAgent: string;
}

/** They are copied, since the sandbox may hide the folder that they are in, and an install can lose their mode. */
export function copyLibrary(runFolder: string): Library {
  const source = dirname(realpathSync(process.argv[1] ?? '.'));
  const folder = join(runFolder, 'lib');
  mkdirSync(folder);
  const copy = (file: string): string => {
    const target = join(folder, basename(file));
    copyFileSync(join(source, file), target);
    chmodSync(target, 0o500);
    return target;
  };
  const seccomp = process.platform === 'linux' ? SANDBOX_FILES.seccomp[process.arch] : undefined;
  const [preload = ''] = SANDBOX_FILES.preload.map(copy);
  return { folder, preload, seccomp: seccomp && copy(seccomp), javaAgent: copy(SANDBOX_FILES.javaAgent) };
}
