// VS Code's keys for a sandbox, which an entry and the setting `patchbay.sandbox` share.
import { isIPv6 } from 'node:net';

/** The object that holds each list, within `sandbox`. */
export const sectionOfList = {
  allowWrite: 'filesystem',
  allowRead: 'filesystem',
  denyRead: 'filesystem',
  denyWrite: 'filesystem',
  allowedDomains: 'network',
  deniedDomains: 'network',
} as const;

export type SandboxList = keyof typeof sectionOfList;
export type SandboxLists = Record<SandboxList, string[]>;

/** The value of `sandbox`. An entry's has no `allowRead`. */
export interface WrittenSandbox {
  filesystem?: Partial<Pick<SandboxLists, 'allowWrite' | 'allowRead' | 'denyRead' | 'denyWrite'>>;
  network?: Partial<Pick<SandboxLists, 'allowedDomains' | 'deniedDomains'>>;
}

export function mapLists<T>(valueOf: (list: SandboxList) => T): Record<SandboxList, T> {
  return {
    allowWrite: valueOf('allowWrite'),
    allowRead: valueOf('allowRead'),
    denyRead: valueOf('denyRead'),
    denyWrite: valueOf('denyWrite'),
    allowedDomains: valueOf('allowedDomains'),
    deniedDomains: valueOf('deniedDomains'),
  };
}

export const sandboxLists = Object.values(mapLists((list) => list));

export const maxListItems = 200;

export const isPattern = (path: string): boolean => /[*?[\]]/.test(path);

/** `out/**` means the folder `out`. */
export function withoutTrailingGlob(path: string): string {
  return path.replace(/\/\*\*?$/, '/');
}

function hostFault(list: SandboxList, item: string): string | undefined {
  const [, address, name = '', port = '1'] = /^(?:\[(.*)\]|([^:]*))(?::([1-9]\d{0,4}))?$/.exec(item) ?? [];
  const isName = /^(?:\*\.(?=.*\.))?[\w-]+(?:\.[\w-]+)*$/.test(name);
  const isDeniedPattern = list === 'deniedDomains' && /^\*(?:\.[\w-]+)?$/.test(name);
  if (Number(port) < 65536 && (address === undefined ? isName || isDeniedPattern : isIPv6(address)))
    return undefined;
  return 'is no host that the sandbox takes. Write it like "api.example.com", "*.example.com" or "localhost:3000".';
}

/** Why the sandbox cannot use an item of a list, as the rest of a sentence about that item. */
export function itemFault(list: SandboxList, item: string): string | undefined {
  if (sectionOfList[list] === 'network') return hostFault(list, item);
  if (item.trim() === '' || item.includes('\0')) return 'is no path. Name a file or a folder.';
  return list !== 'denyRead' && isPattern(withoutTrailingGlob(item))
    ? 'is a pattern, which only "denyRead" takes. Name a file or a folder.'
    : undefined;
}
