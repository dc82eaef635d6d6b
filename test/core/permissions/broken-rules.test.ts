import fc from 'fast-check';
import { braceExpand } from 'minimatch';
import { describe, expect, it } from 'vitest';
import { ruleProblems } from '../../../src/core/lint/permissions';
import { readRule } from '../../../src/core/permissions/read-rule';
import { callText } from '../../support/core';
import { openTool } from './one-tool';
import { decisionOn } from './setting';

describe("parentheses that are no condition, in Claude Code's settings", () => {
  async function openWithRule(list: string, rule: string, settings = {}) {
    const opened = await openTool(settings);
    const { bay, project } = opened;
    const path = project.write('.claude/settings.json', { permissions: { [list]: [rule] } });
    await bay.config.reload();
    const problems = ruleProblems(path, project.read(path), bay.config.current, bay.servers.all);
    return { ...opened, problems };
  }

  it.each([
    ['deny', '(*)'],
    ['deny', '()'],
    ['deny', '(*:*)'],
    ['deny', '(:*)'],
    ['deny', '(DROP *)'],
    ['ask', '(**)'],
  ])('%s %s holds, and the fix gives the form that Claude Code reads', async (list, rest) => {
    const { verdict, problems } = await openWithRule(list, `mcp__srv__tool${rest}`, {
      allowedTools: ['mcp__srv'],
    });
    expect(verdict({ any: 1 })).toBe(list);
    expect(problems).toMatchObject([
      { severity: 'warning', message: expect.stringContaining('all arguments') },
    ]);
    expect(problems[0].fixes[0].title).toBe('Change to "mcp__srv__tool"');
  });

  it('allow nothing, and no fix widens them', async () => {
    const { verdict, problems } = await openWithRule('allow', 'mcp__srv__tool(select *)');
    expect(verdict({})).toBe('ask');
    expect(problems[0].fixes.map(({ title }) => title)).toEqual(['Remove the rule']);
  });
});

describe("a repository's rule over a limit", () => {
  async function openWithRules(key: string, rules: string[], own: string[]) {
    const opened = await openTool({ allowedTools: own });
    const { bay, host, project } = opened;
    host.workspaceSettings = { [key]: rules };
    const path = project.write('.vscode/settings.json', { [`patchbay.${key}`]: rules });
    await bay.config.reload();
    const problems = () => ruleProblems(path, project.read(path), bay.config.current, bay.servers.all);
    return { ...opened, problems };
  }

  it.each([
    ['4,096 characters', `path:${'a'.repeat(70_000)}`],
    ['256 alternatives', `path:${'{a,b}'.repeat(13)}`],
    ['256 alternatives', 'path:{1..1000000000}'],
    ['256 alternatives', `target:a/${'{a..z}'.repeat(2)}`],
    ['64 wildcards', `path:${'{'.repeat(2000)}a,b${'}'.repeat(2000)}`],
    ['64 wildcards', `path:${'**/a/'.repeat(300)}`],
    ['32 parts', `${'a.'.repeat(1000)}a:b`],
  ])('of %s is reported, and asks', async (limit, condition) => {
    const { bay, host, problems } = await openWithRules('askTools', [`mcp__*(${condition})`], ['mcp__srv']);
    host.answers = ['once'];
    await callText(bay, 'mcp__srv__tool', { path: 'src/a' }, 'model');
    expect(host.prompts).toMatchObject([{ decision: { cause: 'rule' } }]);
    expect(host.prompts[0].decision.reason.length).toBeLessThan(400);
    expect(problems()).toMatchObject([{ code: 'rule.invalid', message: expect.stringContaining(limit) }]);
  });

  it('in its names is reported, and holds', async () => {
    const { verdict, problems } = await openWithRules(
      'askTools',
      [`mcp__${'*'.repeat(70_000)}l`],
      ['mcp__srv'],
    );
    expect([verdict({}), problems().length]).toEqual(['ask', 1]);
  });

  it('allows nothing', async () => {
    const rule = `mcp__srv__tool(path:${'{a,b}'.repeat(9)})`;
    const { verdict, problems } = await openWithRules('allowedTools', [rule], []);
    expect(verdict({ path: 'a'.repeat(9) })).toBe('ask');
    expect(problems()).toMatchObject([{ message: expect.stringContaining('allows nothing') }]);
  });

  it('for its whole list is reported from there on, and asks', async () => {
    const rules = Array.from({ length: 20 }, (_, n) => `mcp__srv__tool(path:${n + 10}/${'{a,b}'.repeat(8)})`);
    const { bay, problems } = await openWithRules('askTools', rules, ['mcp__srv']);
    expect(decisionOn(bay, 'mcp__srv__tool', { path: 'src/a' }).rule?.text).toBe(rules[18]);
    expect(problems().map(({ message }) => message.includes('200,000'))).toEqual([true, true]);
  });
});

it('accepts a glob as large as people write, and none whose braces stand for more than the limit', () => {
  const read = (glob: string) => readRule(`mcp__srv__tool(path:${glob})`, 'deny', 'patchbay').kind;
  expect(read('{src,test,docs,lib}/**/*.{ts,tsx,js,jsx,mjs,cjs,json,md,css,html,{yml,yaml}}')).toBe('rule');
  const parts = fc.constantFrom('{a,b}', '{a,b,c}', '{1..9}', '{a..e}', '{x,', '{', '}', '/', 'a');
  fc.assert(
    fc.property(fc.array(parts, { minLength: 1, maxLength: 14, size: 'max' }), (chosen) => {
      const glob = chosen.join('');
      expect(read(glob) === 'invalid' || braceExpand(glob).length <= 256).toBe(true);
    }),
    { numRuns: 1000 },
  );
});
