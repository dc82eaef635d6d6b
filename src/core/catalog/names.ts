import { basename } from 'node:path';
import { normaliseName } from '../config/entries/names';
import { fingerprint } from '../json';
import { atOnce, type Steps } from '../steps';

/** The longest name of a gateway tool. VS Code puts `mcp_patchbay_` before it, and model APIs stop at 64. */
export const maxGatewayName = 51;

export function fullName(prefix: string, tool: string): string {
  return `mcp__${prefix}__${tool}`;
}

function tag(name: string): string {
  return fingerprint(name).slice(0, 6);
}

function tagged(form: string, name: string): string {
  return `${form.replace(/_+/g, '_').replace(/^_|_$/g, '') || 'x'}-${tag(name)}`;
}

/** The name and every form that it can take in a full name, whatever other names it collides with. */
export function possibleForms(name: string): string[] {
  const once = tagged(normaliseName(name), name);
  return [name, normaliseName(name), once, tagged(once, name)];
}

/** The id of a server whose name is already used in another workspace folder. */
export function withFolder(id: string, folder: string | undefined): string {
  return `${id}-${basename(folder ?? 'x')}`;
}

/** The ids that a server can get, with up to three folders of one name open. */
export function possibleIds(name: string, folder: string | undefined): string[] {
  const once = withFolder(name, folder);
  const twice = withFolder(once, folder);
  return [name, once, twice, withFolder(twice, folder)];
}

/**
 * Maps each name to its normalised form, with a short hash appended if that form is taken. A name that needs no
 * normalising always stays as it is.
 */
function assign(names: readonly string[], claimOf: (form: string) => string): Map<string, string> {
  const isPlain = (name: string): boolean => normaliseName(name) === name;
  const claimed = new Set<string>();
  const forms = new Map<string, string>();
  for (const name of new Set([...names.filter(isPlain), ...names])) {
    let form = normaliseName(name);
    while (claimed.has(claimOf(form))) form = tagged(form, name);
    claimed.add(claimOf(form));
    forms.set(name, form);
  }
  return forms;
}

/** The server part of full names. The text before the first `__` is made unique, so full names are unique too. */
export function serverPrefixes(ids: readonly string[]): Map<string, string> {
  return assign(ids, (form) => `${form}__`.slice(0, `${form}__`.indexOf('__')));
}

/** The tool part of full names, for the tools of one server. */
export function toolSuffixes(names: readonly string[]): Map<string, string> {
  return assign(names, (form) => form);
}

/** A tool's name in the gateway, unless that is too long or taken. */
export function plainName(tool: { fullName: string; prefix: string }): string {
  return `${tool.prefix}_${tool.fullName.slice(fullName(tool.prefix, '').length)}`;
}

/**
 * Names each tool `<server>_<tool>`. A short hash is appended if the name is too long, if two tools would share
 * it, or if `isTaken` says that it already belongs to another tool.
 */
export function gatewayNames<T extends { fullName: string; prefix: string }>(
  tools: readonly T[],
  isTaken?: (name: string, tool: T) => boolean,
): Map<string, T> {
  return atOnce(gatewayNamesInSteps(tools, isTaken));
}

export function* gatewayNamesInSteps<T extends { fullName: string; prefix: string }>(
  tools: readonly T[],
  isTaken: (name: string, tool: T) => boolean = () => false,
): Steps<Map<string, T>> {
  const uses = new Map<string, number>();
  for (const plain of tools.map(plainName)) uses.set(plain, (uses.get(plain) ?? 0) + 1);
  const named = new Map<string, T>();
  for (const tool of tools) {
    const plain = plainName(tool);
    let name = plain;
    for (
      let seed = tool.fullName;
      name.length > maxGatewayName ||
      named.has(name) ||
      isTaken(name, tool) ||
      (uses.get(name) ?? 0) > Number(name === plain);
      seed += '+'
    ) {
      name = `${plain.slice(0, maxGatewayName - 7)}_${tag(seed)}`;
    }
    named.set(name, tool);
    yield;
  }
  return named;
}
