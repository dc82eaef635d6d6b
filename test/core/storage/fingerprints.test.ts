import { expect, it } from 'vitest';
import type { CatalogTool } from '../../../src/core/catalog/tool';
import { entryFingerprint } from '../../../src/core/config/entries/fingerprint';
import { fingerprint } from '../../../src/core/json';
import { isApprovalOf } from '../../../src/core/permissions/approvals';
import { matches, toRecord } from '../../../src/core/permissions/tool-record';
import { Mask } from '../../../src/core/secrets/mask';

const options = { timeout: 1, alwaysLoad: true, disabled: false };
const oauth = { clientId: 'c', callbackPort: 1, authServerMetadataUrl: 'https://a.test', scopes: 's' };
const stdio = {
  type: 'stdio',
  command: 'c',
  args: ['a'],
  env: { A: 'a' },
  cwd: 'd',
  envFile: 'f',
  ...options,
};
const remote = {
  type: 'http',
  url: 'https://a.test',
  headers: { A: 'a' },
  headersHelper: 'h',
  oauth,
  ...options,
};
const approvalOf = (entry: Record<string, unknown>) => ({ fingerprint: fingerprint(entry), entry });

it.each([stdio, remote])('keeps the approval of a $type entry when entries gain fields', (entry) => {
  const grown = { ...entry, tools: ['a'], sandbox: { network: {} }, sandboxEnabled: true };
  expect(isApprovalOf(approvalOf(entry), grown)).toBe(true);
});

it('keeps an approval when the options for signing in gain a field', () => {
  expect(isApprovalOf(approvalOf(remote), { ...remote, oauth: { ...oauth, later: 1 } })).toBe(true);
});

it.each([stdio, remote])(
  'ends the approval of a $type entry when any field of version 1 changes',
  (entry) => {
    for (const field of Object.keys(entry))
      expect([field, isApprovalOf(approvalOf(entry), { ...entry, [field]: 'other' })]).toEqual([
        field,
        false,
      ]);
  },
);

it('covers each option for signing in', () => {
  for (const field of Object.keys(oauth))
    expect(entryFingerprint({ ...remote, oauth: { ...oauth, [field]: 'other' } })).not.toBe(
      fingerprint(remote),
    );
});

const first = { description: 'd', inputSchema: { type: 'object' } };
const second = { ...first, title: 't', annotations: { readOnlyHint: true } };
const toolWith = (fields: object) => ({ name: 'a', ...fields, definition: fields }) as CatalogTool;

it.each([
  ['version 1', first, { title: 'other', outputSchema: {}, icons: [] }],
  ['version 2', second, { icons: [], _meta: { a: 1 }, execution: {} }],
  [
    'version 2 by its fingerprint',
    { ...second, description: '••••', fingerprint: fingerprint(second) },
    { icons: [] },
  ],
  ['today', toRecord(toolWith(second), new Mask()), { icons: [] }],
])(
  'keeps a record of %s valid when the tool gains fields, and not when it changes',
  (_name, record, gained) => {
    const holdsFor = (fields: object) => matches(record, toolWith({ ...second, ...fields }), new Mask());
    expect([holdsFor(gained), holdsFor({ description: 'other' })]).toEqual([true, false]);
  },
);

it('does not go by the record of a later release', () => {
  expect(matches({ ...second, version: 99 }, toolWith(second), new Mask())).toBe(false);
});
