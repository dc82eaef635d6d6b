import fc from 'fast-check';
import { expect, it } from 'vitest';
import { gatewayNames, serverPrefixes } from '../../../src/core/catalog/names';
import { nameTools } from '../../../src/core/catalog/tool';
import { atOnce } from '../../../src/core/steps';

// So few pieces that names often meet after normalising, joining or shortening.
const piece = fc.constantFrom('a', 'b', '_', '-', '.', ' ', '天', 'x'.repeat(30));
const name = fc.string({ unit: piece, minLength: 1, maxLength: 4 });
const servers = fc.dictionary(name, fc.uniqueArray(name, { maxLength: 12 }), { maxKeys: 8 });

it('gives every tool a gateway name of its own that model APIs take, and never one that is taken', () => {
  fc.assert(
    fc.property(servers, (given) => {
      const tools = [...serverPrefixes(Object.keys(given))].flatMap(([id, prefix]) => {
        const definitions = given[id].map((name) => ({ name, inputSchema: { type: 'object' as const } }));
        return atOnce(nameTools({ id, name: id, prefix }, definitions, []));
      });
      const first = gatewayNames(tools);
      const second = gatewayNames(tools, (name) => first.has(name));
      expect([...first.values()]).toEqual(tools);
      expect([...second.values()]).toEqual(tools);
      const names = [...first.keys(), ...second.keys()];
      expect(new Set(names).size).toBe(tools.length * 2);
      expect(names.filter((name) => !/^[\w-]{1,64}$/.test(`mcp_patchbay_${name}`))).toEqual([]);
    }),
    { seed: 51, numRuns: 1000 },
  );
});
