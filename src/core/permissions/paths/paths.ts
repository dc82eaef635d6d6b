// Rules compare paths in one form on every system: absolute, with forward slashes, and with a drive as the
// first folder, such as `/c:/work`.
import { posix } from 'node:path';

export const maxPathLength = 32_768;
export const drive = /^\/?[A-Za-z]:(?=\/|$)/;

export function slashed(path: string): string {
  return path.replaceAll('\\', '/');
}

/** The drive or network share of a Windows folder, such as `/c:`. Empty for any other folder. */
export function volumeOf(folder: string): string {
  const letter = drive.exec(slashed(folder))?.[0].at(-2);
  if (letter !== undefined) return `/${letter.toLowerCase()}:`;
  return slashed(/^\\(\\[^\\]+\\[^\\]+)/.exec(folder)?.[1] ?? '');
}

/** As `absolute`, but with each `..` left in, since it means another folder after a link. */
export function joined(path: string, folder: string, home: string): string {
  const expanded = path.replace(/^~(?=\/|$)/, () => slashed(home));
  if (drive.test(expanded)) return expanded.replace(drive, volumeOf(expanded));
  if (!expanded.startsWith('/')) return `${slashed(folder).replace(drive, volumeOf(folder))}/${expanded}`;
  return expanded.startsWith('//') ? expanded : volumeOf(folder) + expanded;
}

/** The compared form of a path that has forward slashes. `..` stops at the root of a drive. */
export function absolute(path: string, folder: string, home: string): string {
  const whole = joined(path, folder, home);
  const letter = drive.exec(whole)?.[0] ?? '';
  const rest = posix.resolve('/', `./${whole.slice(letter.length)}`);
  return letter !== '' && rest === '/' ? letter : letter + rest;
}

/** The compared form of a path as the system writes it. */
export function fromNative(path: string): string {
  return absolute(volumeOf(path) === '' ? path : slashed(path), '/', '/');
}

/** What follows the folder in the path, from its slash on. Undefined when the path is not in the folder. */
export function below(folder: string, path: string): string | undefined {
  if (folder === '/') return path === '/' ? '' : path;
  const isInside = path.startsWith(folder) && (path.length === folder.length || path[folder.length] === '/');
  return isInside ? path.slice(folder.length) : undefined;
}

/** One form for the spellings that macOS or Windows takes for the same name. */
export function foldPath(path: string): string {
  return path.normalize('NFC').toLowerCase().replaceAll('ſ', 's');
}
