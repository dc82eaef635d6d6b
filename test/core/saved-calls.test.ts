import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { applyTextEdits } from '../../src/core/config/jsonc/text';
import { mismatchOf } from '../../src/core/saved-calls/expectation';
import { addSavedCall, parseSavedCalls } from '../../src/core/saved-calls/file';
import { runSavedCalls } from '../../src/core/saved-calls/run';
import { TestHost } from '../support/host';
import { openRuled } from './permissions/setting';

describe('the file', () => {
  it('reads the same with a BOM, CRLF, comments and trailing commas', () => {
    const text =
      '\uFEFF{\r\n// smoke\r\n"version": 1, "calls": [{ "tool": "mcp__a__b", "expect": { "contains": "x" } },] }';
    expect(parseSavedCalls(text)).toMatchObject({
      calls: [{ name: 'mcp__a__b', arguments: {}, expect: { contains: 'x' } }],
    });
  });

  it.each([
    ['{ "version": 2, "calls": [] }', 'Update MCP Patchbay'],
    ['{ "calls": [] }', '"version" must be the number 1'],
    ['{ "version": 1, "calls": [', 'Syntax error'],
  ])('%s is neither run nor written to', (text, fault) => {
    expect(parseSavedCalls(text)).toEqual({ calls: [], fault: expect.stringContaining(fault) });
    expect(() => addSavedCall(text, { name: 'a', tool: 'mcp__a__b', arguments: {} })).toThrow(fault);
  });

  it('faults a call whose expectation is misspelt, and no other', () => {
    const calls = [{ tool: 'mcp__a__b', expect: { contians: 'x' } }, { tool: 'mcp__a__b' }];
    expect(parseSavedCalls(JSON.stringify({ version: 1, calls })).calls.map(({ fault }) => fault)).toEqual([
      expect.stringContaining('Did you mean "contains"?'),
      undefined,
    ]);
  });

  it('gives back whatever calls were added, and keeps its comments', () => {
    const call = fc.record({
      name: fc.string().map((name) => `a${name}`),
      tool: fc.constant('mcp__a__b'),
      arguments: fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 })),
    });
    fc.assert(
      fc.property(fc.array(call, { minLength: 1, maxLength: 3 }), (calls) => {
        const text = calls.reduce((so, next) => applyTextEdits(so, addSavedCall(so, next)), '// ours\n{}');
        const read = parseSavedCalls(text).calls.map(({ name, tool, arguments: args }) => ({
          name,
          tool,
          arguments: args,
        }));
        expect(JSON.stringify(read)).toBe(JSON.stringify(calls));
        expect(text).toContain('// ours');
      }),
    );
  });
});

it.each([
  [{}, undefined],
  [{ outcome: 'failure' as const }, 'was expected to fail'],
  [{ contains: ['sunny', 'rain'] }, 'does not contain "rain"'],
  [{ structured: { days: [{ high: 20 }] } }, undefined],
  [{ structured: { days: [{ high: 21 }] } }, 'differs'],
  [{ structured: { days: [] } }, 'differs'],
  [{ structured: { wind: null } }, 'differs'],
])('the expectation %j gives %s', (expectation, message) => {
  const result = {
    content: [{ type: 'text' as const, text: 'sunny' }],
    structuredContent: { city: 'Hue', days: [{ high: 20, low: 9 }] },
  };
  expect(mismatchOf(result, expectation)?.message).toEqual(message && expect.stringContaining(message));
});

it.each([
  [true, ['passed', 'failed', 'errored'], ['tool', 'peek']],
  [false, ['skipped', 'skipped', 'skipped'], []],
])('asks once for a run, and after %s gives %j', async (answer, kinds, sent) => {
  const host = new TestHost();
  host.userSettings.disallowedTools = ['mcp__srv__erase'];
  const { bay, project } = await openRuled(host);
  const calls = ['tool', 'peek', 'erase'].map((name) => ({
    name,
    tool: `mcp__srv__${name}`,
    arguments: { name },
    expect: { contains: 'tool' },
  }));
  const questions: number[] = [];
  const outcomes: string[] = [];
  await runSavedCalls(bay.service, calls, {
    confirmRun: async (prompts) => (questions.push(prompts.length), answer),
    onOutcome: (_call, { kind }) => outcomes.push(kind),
  });
  expect([questions, host.prompts, outcomes, project.calls('srv')]).toEqual([[2], [], kinds, sent]);
});
