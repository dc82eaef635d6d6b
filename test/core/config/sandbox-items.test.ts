import { NetworkConfigSchema } from '@anthropic-ai/sandbox-runtime';
import { matchesDomainPatternWithPort } from '@anthropic-ai/sandbox-runtime/dist/sandbox/domain-pattern.js';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { itemFault, withoutTrailingGlob } from '../../../src/core/config/entries/sandbox-keys';

const runs = { seed: 1, numRuns: 3000 };
const joined = (...parts: string[]) => fc.string({ unit: fc.constantFrom(...parts), maxLength: 5 });
const hosts = fc.oneof(
  joined('a', 'B-c', '.', '.example', '*', '*.', ':', ':443', ':0', ':65536', '/', ' ', '[::1]', '[a]', 'é'),
  fc.domain(),
  fc.ipV4(),
  fc.ipV6().map((address) => `[${address}]:80`),
);

it.each(['allowedDomains', 'deniedDomains'] as const)(
  'takes in %s only hosts that the runtime takes',
  (list) => {
    fc.assert(
      fc.property(hosts, (host) => {
        if (itemFault(list, host) !== undefined) return;
        // Its schema refuses a name without a dot and a denial such as "*.com". Its proxy matches both.
        const [, wildcard, label, port = '443'] = /^(\*\.)?([\w-]+)(?::(\d+))?$/.exec(host) ?? [];
        const isTaken =
          label === undefined
            ? NetworkConfigSchema.safeParse({ allowedDomains: [], deniedDomains: [], [list]: [host] }).success
            : matchesDomainPatternWithPort(wildcard ? `a.${label}` : label, Number(port), host);
        expect(isTaken).toBe(true);
      }),
      runs,
    );
  },
);

it('takes every domain and address, with or without a port', () => {
  const host = fc.oneof(
    fc.domain(),
    fc.ipV4(),
    fc.ipV6().map((address) => `[${address}]`),
  );
  fc.assert(
    fc.property(host, fc.integer({ min: 1, max: 65535 }), (name, port) => {
      for (const item of [name, `${name}:${port}`]) expect(itemFault('allowedDomains', item)).toBeUndefined();
    }),
    { ...runs, numRuns: 300 },
  );
});

it.each(['*', '*.com', '*:443', 'a.*.example', ''])('never allows %j', (host) => {
  expect(itemFault('allowedDomains', host)).toContain('is no host');
});

it('lets no pattern into a list that takes paths as they are', () => {
  fc.assert(
    fc.property(joined('a', '/', '*', '/**', '?', '[', '.'), (path) => {
      if (itemFault('allowWrite', path) === undefined) expect(withoutTrailingGlob(path)).toMatch(/^[a/.]+$/);
    }),
    runs,
  );
});
