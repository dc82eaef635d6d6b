// What the user is told of a refusal, and whether one click may grant it.
import { existsSync, statSync } from 'node:fs';
import { BlockList, isIP } from 'node:net';
import { dirname, resolve } from 'node:path';
import { minimatch } from 'minimatch';
import { itemFault } from '../config/entries/sandbox-keys';
import { isInside } from '../config/sources/file-paths';
import { followLinks } from '../storage/location';
import type { Claim } from './claims';
import { hasGuardedName } from './closed-paths';
import { coverOf, type Plan } from './plan';
import type { Refusal } from './refusal';
import { isHomeSetting, isWithin, kernelFolders } from './write-grants';

/** A cloud's machines get their credentials from these. */
const linkLocal = new BlockList();
linkLocal.addSubnet('169.254.0.0', 16);
linkLocal.addSubnet('fe80::', 10, 'ipv6');
linkLocal.addSubnet('fd00:ec2::', 32, 'ipv6');

/** `host` is in its canonical form. */
export function hostRefusal(host: string, port: number, isListed: boolean): Refusal | undefined {
  const target = `${isIP(host) === 6 ? `[${host}]` : host}:${port}`;
  if (host.includes('*') || target.length > 260 || itemFault('allowedDomains', target) !== undefined)
    return undefined;
  const refusal = { kind: 'host', target, message: `The sandbox refused it the host ${target}.` } as const;
  if (isListed)
    return {
      ...refusal,
      message: `${refusal.message} It is in "deniedDomains", or its name leads to this machine.`,
    };
  if (isIP(host) !== 0 && linkLocal.check(host, isIP(host) === 6 ? 'ipv6' : 'ipv4'))
    return { ...refusal, message: `${refusal.message} That address can hand out credentials.` };
  return { ...refusal, grant: { list: 'allowedDomains', item: target } };
}

export interface PathContext {
  plan: Plan;
  cwd: string;
  /** The SQLite files that its entry names. */
  databases: readonly string[];
  /** Where links among the home folder's dotfiles lead. */
  dotfiles: readonly string[];
  /** Its temporary folder and its cache. */
  ownFolders: readonly string[];
  /** The folders of the user's PATH, with their links followed. */
  programFolders: readonly string[];
  /** Those that no click opens: the files of entries and rules, `denyWrite`, and all credentials. */
  guarded: readonly string[];
}

const systemFolder =
  /^(?:\/private)?\/(?:etc|usr|s?bin|lib\w*|boot|run|var|opt|snap|nix|System|Library|Applications)(?:\/|$)/;
const temporaryFolder = /^(?:\/private)?\/var\/(?:tmp|folders)\//;

/** Why no click may open a folder for writing. */
function objectionTo(folder: string, path: string, context: PathContext): string | undefined {
  const { plan, programFolders, guarded, dotfiles } = context;
  const isInProject = isWithin(plan.projects, folder);
  if (isWithin([...plan.readOnly, ...guarded], path) || hasGuardedName(path, plan.projects))
    return 'It is protected, whatever is granted.';
  const byHand = 'If you trust that, add a folder to "allowWrite" yourself.';
  if (isInside(folder, plan.home)) return 'The home folder is never opened. Have it write to a subfolder.';
  if (isHomeSetting(plan.home, folder) || isWithin(dotfiles, path))
    return `That is among the dotfiles of your home folder. ${byHand}`;
  if (isInProject) return undefined;
  if (plan.projects.some((project) => isInside(folder, project)))
    return `${folder} holds more than this project. ${byHand}`;
  if (plan.hidden.some((hidden) => isInside(folder, hidden) && existsSync(hidden)))
    return `${folder} holds credentials too. ${byHand}`;
  const isSystem = systemFolder.test(folder) && !temporaryFolder.test(folder) && !isInside(plan.home, folder);
  return isSystem || programFolders.some((programs) => isInside(folder, programs))
    ? `Programs run from there, or the system's files are there. ${byHand}`
    : undefined;
}

/** Undefined where the sandbox is not the cause. */
export function pathRefusal(
  { path: written, error, isFolder }: Claim,
  context: PathContext,
): Refusal | undefined {
  const { plan, cwd, ownFolders } = context;
  const target = followLinks(resolve(cwd, written));
  if (error === 'socket') {
    const message = `The sandbox kept it from the socket ${target}. No grant opens a socket, so a server that needs one must run without.`;
    return { kind: 'socket', target, message };
  }
  if (isWithin([...ownFolders, ...kernelFolders], target)) return undefined;
  const isHidden =
    coverOf(plan, target) !== undefined ||
    (!plan.opened.includes(target) &&
      plan.hiddenPatterns.some((glob) => minimatch(target, glob, { dot: true })));
  if (isHidden) {
    // Programs look for many files that are not there.
    if (error === 'missing' && !isFolder && !existsSync(target)) return undefined;
    const message = `The sandbox hides ${target} from it. Only "allowRead" in the user's patchbay.sandbox setting can open a hidden path.`;
    return { kind: 'read', target, message };
  }
  // On Linux a refused write reads as a read-only disk. Node's recursive `mkdir` calls the folder missing.
  if ((error === 'missing' && !isFolder) || (error === 'denied' && process.platform === 'linux'))
    return undefined;
  if (isWithin(plan.writable, target) && !isWithin(plan.readOnly, target)) return undefined;

  const isItself = isFolder || (existsSync(target) && statSync(target).isDirectory());
  const folder = isItself ? target : dirname(target);
  const message = `The sandbox kept it from writing ${target}.`;
  const objection =
    objectionTo(folder, target, context) ??
    (itemFault('allowWrite', folder) !== undefined || folder.includes('${')
      ? 'The sandbox cannot open a folder of that name.'
      : undefined);
  return objection === undefined
    ? { kind: 'write', target, message, grant: { list: 'allowWrite', item: folder } }
    : { kind: 'write', target, message: `${message} ${objection}` };
}

/** For a failure of SQLite, which may or may not be the sandbox's doing. */
export function databaseRefusals(context: PathContext): Refusal[] {
  const { databases } = context;
  if (databases.length > 0)
    return databases.flatMap(
      (path) => pathRefusal({ path, error: 'read-only', isFolder: false }, context) ?? [],
    );
  const message = `The sandbox may have kept it from writing a database. If so, add the database's folder to "allowWrite".`;
  return [{ kind: 'write', target: 'its database', message }];
}
