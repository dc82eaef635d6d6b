import { delimiter, isAbsolute } from 'node:path';
import which from 'which';
import { Failure } from '../connection/failure';
import { followLinks } from '../storage/location';
import { withoutSandbox } from './obstacle';
import { isWithin } from './write-grants';

/** By command, with the package that has it. The runtime looks for a program by running `which`. */
const needed: Record<string, string> =
  process.platform === 'linux'
    ? { bwrap: 'bubblewrap', socat: 'socat', bash: 'bash', which: 'which' }
    : { bash: 'bash' };

/** A PATH for the sandbox's own programs. They run outside it, so none comes from the `untrusted` folders. */
export function pathForPrograms(userPath: string | undefined, untrusted: readonly string[]): string {
  const path = (userPath ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !isWithin(untrusted, followLinks(folder)))
    .join(delimiter);
  const missingOn = (folders: string | undefined): string[] =>
    Object.entries(needed).flatMap(([command, name]) =>
      folders && which.sync(command, { path: folders, nothrow: true }) ? [] : name,
    );
  const unsafe = missingOn(path);
  if (unsafe.length === 0) return path;
  const missing = missingOn(userPath);
  if (missing.length === 0)
    throw new Failure(
      `The sandbox cannot rely on ${unsafe.join(', ')} from the project, or from a folder that the server may write to. Grant narrower folders, or install that elsewhere.`,
      { field: ['sandbox'] },
    );
  throw new Failure(
    `The sandbox needs ${missing.join(' and ')}, so the server was not started. Install ${missing.length > 1 ? 'them' : 'it'}, as with "sudo apt install ${missing.join(' ')}". ${withoutSandbox}`,
    { field: ['sandboxEnabled'] },
  );
}
