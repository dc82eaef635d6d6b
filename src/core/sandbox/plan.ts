// From a server's grants to the paths that its sandbox opens, hides and keeps read-only.
import { existsSync, lstatSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isPattern } from '../config/entries/sandbox-keys';
import { isInside } from '../config/sources/file-paths';
import type { Sandbox } from '../confinement/sandbox';
import { Failure } from '../connection/failure';
import { followLinks } from '../storage/location';
import { count } from '../text';
import {
  credentialPaths,
  guardedFolders,
  guardedInGit,
  hasGuardedName,
  isEnvFile,
  managedSettings,
} from './closed-paths';
import { linkedFilesOf } from './home-links';
import { entriesOf, maxScannedFolders, scan } from './scan';
import type { Surroundings } from './surroundings';
import { aroundHome, isWithin, outermost, writablePaths } from './write-grants';

/** All of its paths have their links followed. */
export interface Plan {
  home: string;
  writable: string[];
  /** Within the writable ones. */
  readOnly: string[];
  /** Those of `readOnly` that Patchbay would read entries from, if they existed. */
  configFiles: string[];
  hidden: string[];
  hiddenPatterns: string[];
  /** The user's `allowRead`. */
  opened: string[];
  projects: string[];
}

/** The hidden path that keeps a server from reading this one. Of a hidden and an opened one, the nearer counts. */
export function coverOf({ hidden, opened }: Plan, path: string): string | undefined {
  const openings = opened.filter((open) => isInside(open, path));
  return hidden.find((cover) => isInside(cover, path) && !openings.some((open) => isInside(cover, open)));
}

/** Linux takes a mount for each. */
const maxPaths = 1000;
const real = (paths: readonly string[]): string[] => [...new Set(paths.map((path) => followLinks(path)))];

/** Claude Code leaves copies of `.claude.json` beside it. */
async function secretsInHome(home: string): Promise<string[]> {
  return (await entriesOf(home))
    .filter(
      (entry) => entry.name.startsWith('.claude.json') || (!entry.isDirectory() && isEnvFile(entry.name)),
    )
    .map(({ name }) => join(home, name));
}

function guardedIn(project: string): string[] {
  const git = join(project, '.git');
  const stats = statSync(git, { throwIfNoEntry: false });
  const ofGit = stats?.isDirectory() ? guardedInGit.map((name) => join(git, name)) : stats ? [git] : [];
  return [...['.mcp.json', ...guardedFolders].map((name) => join(project, name)), ...ofGit];
}

function requireFew(...lists: (readonly string[])[]): void {
  if (lists.reduce((sum, { length }) => sum + length, 0) <= maxPaths) return;
  throw new Failure(
    `The sandbox would have to cover more than ${count(maxPaths, 'path')}. Grant narrower folders, or name those with many .env files in "denyRead".`,
    { field: ['sandbox'] },
  );
}

/** Fails where the sandbox would start, and not hold what it says. */
function refuseUnprotected(guarded: readonly string[], { writable, readOnly, hidden }: Plan): void {
  const fail = (message: string): never => {
    throw new Failure(message, { field: ['sandbox'] });
  };
  const link = guarded
    .map((path) => join(followLinks(dirname(path)), basename(path)))
    .filter((path) => isWithin(writable, dirname(path)) && !isWithin(readOnly, dirname(path)))
    .find(
      (path) => existsSync(dirname(path)) && lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink(),
    );
  if (link !== undefined && process.platform === 'linux')
    fail(
      `${link} is a link, which the sandbox cannot protect in a folder that it opens for writing. Grant a subfolder instead.`,
    );
  const pattern = [...writable, ...readOnly].find(isPattern);
  if (pattern !== undefined)
    fail(
      `The sandbox would take ${pattern} for a pattern. Rename it without *, ?, [ and ], or grant another folder.`,
    );
  requireFew(writable, readOnly, hidden);
}

export async function planOf(
  sandbox: Sandbox,
  around: Surroundings,
  cwd: string,
  onNotice: (notice: string) => void,
): Promise<Plan> {
  const home = followLinks(around.home);
  const closed = real(around.closed);
  const opened = real(sandbox.allowRead).filter((path) => !isWithin(closed, path));
  const isUnopened = (path: string): boolean => !isWithin(opened, path);
  // The home folder is no project, and a variable may name it as the place of an agent's files.
  const holdsHome = (path: string): boolean => isInside(followLinks(path), home);
  const written = around.projects.filter((folder) => !holdsHome(folder));
  const projects = real(written);
  const isLiteral = (path: string): boolean => !isPattern(path) || existsSync(path);
  const credentials = credentialPaths(around).filter((path) => !holdsHome(path));
  const linked = await linkedFilesOf(credentials);
  const known = [
    ...closed,
    ...real([...credentials, ...linked, ...around.secret, ...(await secretsInHome(home))])
      .filter((path) => !holdsHome(path))
      .filter(isUnopened),
    ...real(sandbox.denyRead.filter(isLiteral)).filter((path) => !opened.includes(path)),
  ];

  const granted = await writablePaths(sandbox.allowWrite, {
    home,
    projects: written,
    hidden: known.filter((path) => !holdsHome(path)),
    onNotice,
  });
  const inOpenHome = written.length < around.projects.length ? await aroundHome(home, home) : [];
  const ownFolder = holdsHome(cwd) ? [] : real([cwd]);
  const found = await scan([...projects, ...granted, ...ownFolder, ...inOpenHome], new Set(known));
  requireFew(
    found.envFiles,
    found.guarded.filter((path) => isWithin(granted, path)),
  );
  if (!found.isComplete)
    onNotice(
      `Only the ${count(maxScannedFolders, 'folder')} nearest the top were searched for files that the sandbox must protect.`,
    );
  const byName = [
    ...projects.flatMap(guardedIn),
    ...granted
      .filter((path) => basename(path) === '.git')
      .flatMap((git) => guardedInGit.map((name) => join(git, name))),
    // One outside the grants matters only as a link into them, so a huge project's need not all be followed.
    ...found.guarded.filter((path, index) => index < maxPaths || isWithin(granted, path)),
  ];
  const byPath = [
    ...around.guarded,
    ...[...credentials, ...linked].filter((path) => existsSync(path)),
    ...managedSettings.filter((path) => isWithin(granted, path)),
    ...sandbox.denyWrite,
  ];
  const [realByName, realByPath] = [real(byName), real(byPath)];
  // A project can itself lie in a guarded folder of another.
  const closesGrants = [
    ...realByPath,
    ...realByName.filter((path) => !projects.some((project) => isInside(path, project))),
  ];
  const writable = granted.filter((path) => {
    const isProtected = isWithin(closesGrants, path) || hasGuardedName(path, projects);
    if (isProtected) onNotice(`The sandbox does not open ${path} for writing: it is protected.`);
    return !isProtected;
  });
  const readOnly = outermost([...realByName, ...realByPath].filter((path) => isWithin(writable, path)));
  const readByUs = real(around.guarded);
  const plan: Plan = {
    home,
    writable,
    readOnly,
    configFiles: readOnly.filter((path) => basename(path) === '.mcp.json' || readByUs.includes(path)),
    hidden: [...new Set([...known, ...real(found.envFiles).filter(isUnopened)])],
    hiddenPatterns: sandbox.denyRead.filter((path) => !isLiteral(path)),
    opened,
    projects,
  };
  refuseUnprotected([...byName, ...byPath], plan);
  return plan;
}
