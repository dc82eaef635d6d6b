import fc from 'fast-check';
import { expect, it } from 'vitest';
import { approvalsFormat } from '../../../src/core/permissions/approvals';
import { knownToolsFormat } from '../../../src/core/permissions/known-tools';
import { switchesFormat } from '../../../src/core/servers/switches';
import { stricterOf, type SharedFormat } from '../../../src/core/storage/shared-map';
import { valueIn, type Slot } from '../../../src/core/storage/slot';
import { StoredMap } from '../../../src/core/storage/stored-map';
import { Project } from '../../support/project';

const slotsOf = <V>(values: fc.Arbitrary<V>): fc.Arbitrary<Slot<V>> =>
  fc.oneof(
    values.map((value) => ({ kind: 'item', value }) as const),
    fc.constantFrom<Slot<V>>({ kind: 'empty' }, { kind: 'removed' }, { kind: 'lost', reason: 'Damaged.' }),
  );

/** `allowed` lists what a slot lets happen, out of a few things that could. */
function checkMerge<V>(
  format: SharedFormat<V>,
  values: fc.Arbitrary<V>,
  allowed: (slot: Slot<V>) => string[],
) {
  fc.assert(
    fc.property(slotsOf(values), slotsOf(values), (a, b) => {
      const merged = stricterOf(format, a, b);
      const sides = [a, b].filter(({ kind }) => kind !== 'empty');
      const byAll = allowed(sides[0] ?? a).filter((what) =>
        sides.every((side) => allowed(side).includes(what)),
      );
      expect(allowed(merged)).toEqual(byAll);
      expect(allowed(stricterOf(format, merged, b))).toEqual(byAll);
    }),
  );
}

it('approves what both sides approve', () => {
  const approvals = fc.constantFrom('x', 'y').map((fingerprint) => ({ fingerprint, entry: {} }));
  checkMerge(approvalsFormat, approvals, (slot) => [valueIn(slot)?.fingerprint ?? []].flat());
});

it('enables what both sides enable', () => {
  checkMerge(switchesFormat, fc.boolean(), (slot) =>
    slot.kind === 'lost' ? [] : ['on', 'off'].filter((written) => valueIn(slot) ?? written === 'on'),
  );
});

it('accepts the tools that both sides accept', () => {
  const record = fc.option(fc.record({ description: fc.constantFrom('x', 'y') }, { noNullPrototype: true }));
  const servers = fc.dictionary(fc.constantFrom('a', 'b'), record);
  checkMerge<Record<string, unknown>>(knownToolsFormat, servers, (slot) =>
    ['ax', 'ay', 'bx', 'by'].filter(([name, description]) => {
      const known = slot.kind === 'lost' ? null : valueIn(slot)?.[name];
      return known === undefined || JSON.stringify(known) === JSON.stringify({ description });
    }),
  );
});

it('ends with the last write to each key, however stale each writer was', async () => {
  const format = { isItem: (value: unknown) => typeof value === 'number', holdsRestrictions: true };
  const write = fc.tuple(
    fc.nat(2),
    fc.constantFrom('a', 'b', '__proto__'),
    fc.option(fc.nat(), { nil: undefined }),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(write, { maxLength: 8 }), async (writes) => {
      const path = new Project().file('map.json');
      const maps = [0, 1, 2].map(() => new StoredMap(path, format));
      for (const map of maps) map.entries();
      for (const [index, key, value] of writes) await maps[index].set(key, value);
      const expected = [...new Map(writes.map(([, key, value]) => [key, value]))];
      for (const map of maps) {
        map.refresh();
        expect(expected.map(([key]) => [key, map.get(key)])).toEqual(expected);
      }
    }),
    { numRuns: 30 },
  );
});
