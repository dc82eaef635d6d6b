// Which of a server's own arguments and variables are folders.
import { delimiter, extname, isAbsolute, posix, relative } from 'node:path';
import type { StdioEntry } from '../config/entries/entry';
import { findVariables, type Environment, type Places } from '../config/entries/variables';
import { isInside } from '../config/sources/file-paths';
import { parseJson, stringsOf } from '../json';
import { isSecretName } from '../secrets/patterns';
import { maxPathLength, type Disk } from './disk';
import { resolveFrom, serverCallOf, type ServerCall } from './server-call';

export interface GivenFolders {
  /** Absolute, with their links not followed. */
  folders: string[];
  /** Texts that stand where a folder may, and have a variable without a value. */
  unresolved: string[];
  /** The server runs in a container or on another system, so these are paths in there. */
  isContained: boolean;
}

interface Value {
  text: string;
  /** `folder` and `file` are the value of an option or a variable whose name says so. */
  role: 'positional' | 'option' | 'folder' | 'file';
}

const allowedFolders = /(?:^|_)ALLOW(?:ED)?_(?:\w+_)?(?:DIR|DIRECTORY|DIRECTORIE|FOLDER|PATH|ROOT)S?$/i;
const folderOption = /(?:dirs?|directory|directories|folders?)$/i;
const fileOption = /(?:file|config|socket)$/i;
const url = /^[a-z][\w+.-]+:\/\//i;
const windowsSwitch = process.platform === 'win32' ? /^\/[^\\/]+$/ : /^\/(?:[a-z?]$|\w+:)/i;

function roleAfter(option: string): Value['role'] {
  return folderOption.test(option) ? 'folder' : fileOption.test(option) ? 'file' : 'option';
}

function valuesOf({ args, env }: ServerCall): Value[] {
  const ofArguments = args.flatMap((arg, index): Value | [] => {
    const [, option, text = ''] = /^(-[^=]*)=(.*)$/s.exec(arg) ?? [];
    if (option !== undefined) return { text, role: roleAfter(option) };
    if (arg.startsWith('-')) return [];
    const before = args[index - 1] ?? '';
    return { text: arg, role: /^--?[^=-][^=]*$/.test(before) ? roleAfter(before) : 'positional' };
  });
  const ofVariables = Object.entries(env).flatMap(([name, text]) => {
    if (name.length > 100 || !allowedFolders.test(name)) return [];
    // A colon in `${A:-b}` or `https://` parts nothing.
    const parts = delimiter === ':' ? /;|:(?!-|\/\/)/ : ';';
    const items = text.startsWith('[') ? stringsOf(parseJson(text)) : text.split(parts);
    return items.map((item): Value => ({ text: item.trim(), role: 'folder' }));
  });
  return [...ofArguments, ...ofVariables].filter(({ text }) => text.length <= maxPathLength);
}

const itemsOf = ({ text, role }: Value): Value[] =>
  text.split(',').map((item) => ({ text: item.trim(), role }));

const mayBePath = (text: string): boolean => text !== '' && !url.test(text) && !/[\0\n]/.test(text);

/** Whether it would name a folder, if it is a path at all. */
function isSpelledAsFolder({ text, role }: Value): boolean {
  if (role === 'file' || /[*?<>|"]/.test(text) || windowsSwitch.test(text)) return false;
  return role === 'folder' || /[\\/]$/.test(text) || (extname(text) === '' && !text.endsWith('.env'));
}

/** No disk of ours can tell, so it goes by their spelling and by what is mounted. */
function containedFolders(values: readonly Value[], mounts: readonly string[]): string[] {
  return values
    .flatMap(itemsOf)
    .filter(({ text, role }) => {
      if (!text.startsWith('/') || !mayBePath(text) || text.includes('${')) return false;
      // The leading dot keeps `/data` from reading as a switch.
      if (!isSpelledAsFolder({ text: `.${text}`, role })) return false;
      return role !== 'option' || mounts.some((mount) => `${text}/`.startsWith(posix.join(mount, '/')));
    })
    .map(({ text }) => posix.resolve(text));
}

/** The folders that an entry gives to the server itself, and not to its launcher. `entry` has its variables expanded. */
export function givenFoldersOf(
  entry: StdioEntry,
  places: Places,
  disk: Disk,
  env?: Environment,
): GivenFolders {
  const call = serverCallOf(entry, places, env);
  const values = valuesOf(call);
  if (call.mounts)
    return {
      folders: [...new Set(containedFolders(values, call.mounts))],
      unresolved: [],
      isContained: true,
    };

  const folders = new Set<string>();
  const unresolved = new Set<string>();
  /** One that is not there yet counts too, since the workspace in its place would widen the entry. */
  const isPlainlyFolder = (value: Value, path: string, isUnseen: boolean): boolean => {
    const { text, role } = value;
    if (!isSpelledAsFolder(value)) return false;
    if (role === 'folder' || /^(?:\.\.?|~)(?:[\\/]|$)/.test(text)) return true;
    // After an option it may be part of an address, as in `--endpoint /mcp`.
    return isAbsolute(text) && (role === 'positional' || isUnseen || isInside(places.folder, path));
  };
  const read = (value: Value): void => {
    const { text, role } = value;
    if (!mayBePath(text) || disk.isExhausted) return;
    const path = resolveFrom(call.cwd, text, places.home);
    // It goes by the whole path, since `${A}/../..` leads out whatever the value is.
    const isUnresolved = path.includes('${') && relative(places.folder, path).includes('${');
    const kind = isUnresolved ? 'unseen' : disk.kindOf(path);
    if (kind === 'folder') folders.add(path);
    else if (kind === 'file') return;
    else if (text.includes(',')) itemsOf(value).forEach(read);
    else if (isUnresolved) {
      const mayBeFolder = (role === 'positional' || role === 'folder') && isSpelledAsFolder(value);
      if (mayBeFolder && findVariables(text).some(({ name }) => !isSecretName(name))) unresolved.add(text);
    } else if (isPlainlyFolder(value, path, kind === 'unseen')) folders.add(path);
  };
  values.forEach(read);
  return { folders: [...folders], unresolved: [...unresolved], isContained: false };
}
