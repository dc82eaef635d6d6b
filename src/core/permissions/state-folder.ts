// The shared state holds approvals and rules, so a tool that could write there could approve itself.
import { posix } from 'node:path';
import type { CallValues } from './call-values';
import type { Decision } from './decision';
import type { PathArgument } from './paths/path-arguments';
import { withVariablesReplaced } from './paths/path-variables';
import { below, foldPath, fromNative, maxPathLength, slashed } from './paths/paths';
import { matchesWildcard } from './wildcard';

/** A part of a path that could stand for any folder: a variable, a wildcard, another user's home, or `..`. */
const openPart = /[$%`)}*?~]|^\.\.$/;
/** What can stand beside a name: quotes, braces, and the query, fragment or Windows stream after it. */
const besideName = /["'{},#?:]/;

/**
 * Refuses a call that has a path inside one of the folders. A deny rule also matches any ambiguous path.
 * This refusal cannot be overridden, so here an ambiguous path counts only if it names the folder.
 */
export function refuseStatePaths(call: CallValues, stateFolders: readonly string[]): Decision | undefined {
  const { pathArguments } = call;
  if (pathArguments.length === 0) return undefined;
  const stateFolder = stateFolders.find((folder) => {
    const written = fromNative(folder);
    const spellings = [...new Set([written, ...(call.links.follow(written) ?? [])].map(foldPath))];
    return pathArguments.some((argument) => leadsInto(spellings, argument, call));
  });
  if (stateFolder === undefined) return undefined;
  return {
    verdict: 'deny',
    cause: 'state-folder',
    reason: `A path in its arguments leads into ${stateFolder}, where Patchbay keeps approvals, rules and history. No tool may read or change those, whatever the rules allow.`,
  };
}

function leadsInto(folders: string[], { value, isLikely }: PathArgument, call: CallValues): boolean {
  if (isTooLongForPath(value)) return false;
  const expanded = withVariablesReplaced(value, call.places);
  return [...new Set([value, expanded])].some((text) => {
    const { possible, searched, isUncertain } = call.meaningsOf(text);
    return folders.some((folder) => {
      if (possible.some((path) => below(folder, path) !== undefined)) return true;
      if (!isLikely) return false;
      const searchesAbove = searched.some((path) => below(path, folder) !== undefined);
      if (searchesAbove && possible.some((glob) => expandsInto(folder, glob))) return true;
      return (isUncertain || searchesAbove) && spellsEndOf(folder, text);
    });
  });
}

/** Such as an image in base64. A text with `..`, an escape or a variable can shrink to any length. */
function isTooLongForPath(text: string): boolean {
  if (text.length <= maxPathLength || /\.\.|[%$]/.test(text)) return false;
  return text.slice(0, 4 * maxPathLength).replace(/[./\\\s]+/g, '').length > maxPathLength;
}

/** Whether a glob's first parts fit the folder's. `**` searches a parent, which is not refused. */
function expandsInto(folder: string, glob: string): boolean {
  const parts = glob.split('/');
  return folder.split('/').every((name, depth) => {
    const part = parts[depth];
    if (part === undefined || part === '**') return false;
    return matchesWildcard(part.replace(/\[[^[\]]*\]|\{[^{}]*\}|\?/g, '*'), name);
  });
}

/** Whether the text has the folder's name, after its parent's name or after what could stand for the parent. */
function spellsEndOf(folder: string, text: string): boolean {
  const [name, parent] = [posix.basename(folder), posix.basename(posix.dirname(folder))];
  const folded = foldPath(slashed(text));
  if (!folded.includes(name)) return false;
  const parts = folded.split('/').filter((part) => part !== '' && part !== '.');
  const isNamed = (part: string, wanted: string): boolean =>
    part === wanted || part.split(besideName).includes(wanted);
  return parts.some((part, depth) => {
    const before = parts[depth - 1];
    return isNamed(part, name) && (before === undefined || openPart.test(before) || isNamed(before, parent));
  });
}
