import fc from 'fast-check';
import { expect, it } from 'vitest';
import { applyTextEdits } from '../../src/core/config/jsonc/text';
import { parseConfig } from '../../src/core/config/entries/parse';
import type { Problem } from '../../src/core/lint/problem';
import { check, source, token } from './lint-setting';

const url = '"url": "https://example.com/mcp"';
const node = '"command": "node"';
const http = '"type": "http"';

/** The code, the members of an entry that raises it, and the fields of the entry that its fix may change. */
const faults: [code: string, members: string[], changes?: string[]][] = [
  ['key.duplicate', [node, node]],
  ['key.misspelt', [http, '"serverUrl": "https://example.com"']],
  ['key.misspelt', ['"comand": "node"']],
  ['key.misspelt', [node, '"arg": ["x"]'], ['args']],
  ['key.nested', [`"transport": { ${http}, ${url} }`, '"timeout": 5000']],
  ['container.stdio', ['"command": "docker"', '"args": ["run", "-i", "-d", "img"]'], ['args']],
  ['container.env', ['"command": "docker"', '"args": ["run", "-i", "img"]', '"env": {"A": "b"}'], ['args']],
  ['key.unknown', [node, '"colour": 1']],
  ['key.ignored', [node, '"autoApprove": ["x"]']],
  ['key.other-transport', [http, url, '"args": ["x"]']],
  ['value.type', [node, '"env": {"PORT": 80}']],
  ['value.type', [node, '"args": "-a \'b c\'"']],
  ['value.type', [node, '"env": null']],
  ['value.type', [node, '"timeout": "5000"']],
  ['value.type', [http, url, '"oauth": {"scopes": ["a", "b"]}']],
  ['value.spaces', [node, '"args": [" x"]'], ['args']],
  ['value.placeholder', [http, url, '"headers": {"Authorization": "Bearer <token>"}'], ['headers']],
  ['type.missing', [url], ['type']],
  ['type.spelling', ['"type": "Streamable_HTTP"', url]],
  ['type.unknown', ['"type": "stido"', node]],
  ['type.mismatch', [http, node]],
  ['command.line', ['"command": "node server.js \'a b\'"']],
  ['command.line', ['"command": ["node", "server.js"]', '"args": ["x", "y"]']],
  ['command.line', ['"command": "node server.js"', '"args": []']],
  ['url.invalid', [http, '"url": "localhost:3000/mcp"']],
  ['header.invalid', [http, url, '"headers": {"A:": "x"}']],
  ['timeout.seconds', [node, '"timeout": 30'], ['timeout']],
  ['path.personal', [node, '"args": ["--root=/Users/sam/x"]'], ['args']],
  ['variable.unportable', [node, '"env": {"A": "\\u00e9\\\\${env:SET}"}'], ['env']],
  ['variable.unportable', [node, '"args": ["${workspaceFolder}"]'], ['args']],
  ['variable.unexpanded', [node, '"args": ["$SET/x"]'], ['args']],
  ['secret.literal', [node, `"env": {"A": "${token}"}`], ['env']],
  ['secret.plain-http', [http, '"url": "http://example.com"', '"headers": {"Cookie": "${SET}"}'], ['url']],
];
const nameFaults = ['name.invalid', 'name.reserved', 'name.collision'];
const fileFaults = [
  'syntax.comment',
  'syntax.trailing-comma',
  'syntax.bom',
  'file.wrapper',
  'file.flat',
  'file.misplaced-entry',
];

const files = fc
  .record({
    entries: fc.array(fc.tuple(fc.constantFrom(...faults), fc.boolean()), { minLength: 1, maxLength: 3 }),
    names: fc.shuffledSubarray(['a', 'b', 'c d', 'c.d', 'e__f', 'workspace'], { minLength: 3, maxLength: 3 }),
    wrapper: fc.constantFrom('mcpServers', 'mcpServers', 'servers', ''),
    gap: fc.constantFrom('', ' ', '\n  ', '\r\n\t', ' // note\n  ', ' /* note */ '),
    comma: fc.constantFrom('', '', ','),
    bom: fc.constantFrom('', '', '\uFEFF'),
    stray: fc.boolean(),
  })
  .map(({ entries, names, wrapper, gap, comma, bom, stray }) => {
    const object = (members: string[]) => `{${gap}${members.join(`,${gap}`)}${comma}${gap}}`;
    const map = object(
      entries.map(
        ([[, members], flip], index) => `"${names[index]}": ${object(flip ? members.toReversed() : members)}`,
      ),
    );
    const text =
      bom + (wrapper ? object([`"${wrapper}": ${map}`, ...(stray ? [`"z": {${node}}`] : [])]) : map);
    return { text, faultOf: new Map(entries.map(([fault], index) => [names[index], fault])) };
  });

const count = (problems: Problem[], code: string) =>
  problems.filter((problem) => problem.code === code).length;
const notes = (text: string) => text.match(/note/g)?.length ?? 0;

it('each fix removes its diagnostic and changes nothing else', () => {
  const fixed = new Set<string>();
  fc.assert(
    fc.property(files, ({ text, faultOf }) => {
      const problems = check(text);
      const before = parseConfig(text, source).entries;
      for (const [name, [code]] of faultOf)
        expect(problems).toContainEqual(expect.objectContaining({ code, server: name }));

      for (const { code, server, fixes } of problems.filter(
        (problem, index) =>
          problem.server ?? problems.findIndex(({ code }) => code === problem.code) === index,
      )) {
        for (const fix of fixes) {
          if (!('edits' in fix)) continue;
          fixed.add(code);
          const result = applyTextEdits(text, fix.edits);
          const after = parseConfig(result, source);
          // A placeholder's fix brings in a variable, which the user then sets.
          const left = check(result, { isStored: () => true });
          expect(after.broken).toBe(false);
          expect(count(left, code)).toBeLessThan(count(problems, code));
          for (const other of left)
            expect(count(left, other.code), other.code).toBeLessThanOrEqual(count(problems, other.code));
          if (code !== 'syntax.comment') expect(notes(result)).toBe(notes(text));

          expect(after.entries).toHaveLength(before.length + (code === 'file.misplaced-entry' ? 1 : 0));
          for (const [index, { name, entry }] of before.entries()) {
            const now = after.entries[index];
            const isTarget = name === server;
            if (!isTarget || !nameFaults.includes(code)) expect(now.name).toBe(name);
            if (isTarget && !entry) continue;
            const free = isTarget && !nameFaults.includes(code) ? (faultOf.get(name)?.[2] ?? []) : [];
            const blank = Object.fromEntries(free.map((field) => [field, undefined]));
            expect({ ...now.entry, ...blank }).toEqual({ ...entry, ...blank });
          }
        }
      }
    }),
    { numRuns: 300 },
  );
  expect(fixed).toEqual(new Set([...faults.map(([code]) => code), ...nameFaults, ...fileFaults]));
});
