import fc from 'fast-check';
import { expect, it } from 'vitest';
import { callText } from '../../support/core';
import { openTool } from './one-tool';

const denying = (rule: string) => ({ allowedTools: ['mcp__srv'], disallowedTools: [rule] });

it.each(['mcp__srv__tool', 'mcp__srv__*'])('%s is denied by an argument in any spelling', async (names) => {
  const { verdict } = await openTool(denying(`${names}(query.rawSql:*DROP*)`));
  const outer = fc.mixedCase(fc.constant('query'));
  const inner = fc.mixedCase(fc.constantFrom('rawsql', 'raw_sql', 'raw-sql', 'rawſql'));
  fc.assert(
    fc.property(outer, inner, fc.constantFrom('DROP x', 'select 2'), (first, second, sql) => {
      const harmless = { rawSql: 'select 1' };
      expect(verdict({ query: harmless, [first]: { ...harmless, [second]: sql } })).toBe(
        sql === 'DROP x' ? 'deny' : 'allow',
      );
    }),
  );
});

it('sends nothing when a second spelling holds what is denied', async () => {
  const { bay, project } = await openTool(denying('mcp__srv__tool(sql:*DROP*)'));
  await expect(callText(bay, 'mcp__srv__tool', { sql: 'select 1', SQL: 'DROP x' })).rejects.toThrow(
    'is denied',
  );
  expect(project.calls('srv')).toEqual([]);
});

it('allows only when each spelling fits', async () => {
  const { verdict } = await openTool({ allowedTools: ['mcp__srv__tool(sql:select *)'] });
  const calls = [{ sql: 'select 1' }, { sql: 'select 1', SQL: 'DROP x' }, { SQL: 'select 1' }];
  expect(calls.map(verdict)).toEqual(['allow', 'ask', 'ask']);
});

const own = { properties: { sql: { type: 'string', default: 'DROP x' } } };

it.each([
  ['a root $ref', { $ref: '#/$defs/args', $defs: { args: own } }],
  ['a $ref beside other properties', { $ref: '#/$defs/args', properties: { a: {} }, $defs: { args: own } }],
  ['an anchor', { $ref: '#args', $defs: { args: { $anchor: 'args', ...own } } }],
  ['allOf', { allOf: [{ $ref: '#/$defs/args' }, { $ref: '#' }], $defs: { args: own } }],
  ['oneOf', { oneOf: [own] }],
  ['a condition', { if: {}, then: own }],
])('denies a call that leaves out an argument whose default comes through %s', async (_, schema) => {
  const { verdict } = await openTool(denying('mcp__srv__*(sql:*DROP*)'), { schema });
  expect([{}, { sql: 'select 1' }].map(verdict)).toEqual(['deny', 'allow']);
});

it("goes by the tool's own spelling of an argument", async () => {
  const schema = { properties: { dryRun: { default: false } } };
  const { verdict } = await openTool(denying('mcp__*(dry_run:false)'), { schema });
  expect([{}, { dryRun: false }, { dryRun: true }].map(verdict)).toEqual(['deny', 'deny', 'allow']);
});
