import { readdirSync, rmSync, statSync, truncateSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { bundleCli } from '../../scripts/bundles.mjs';
import { payloads } from '../support/hook-payloads';
import { TestHost } from '../support/host';
import { Project } from '../support/project';
import { bundle, run, start } from './program';

function hostWithRules() {
  const host = new TestHost();
  host.project.servers({ db: { command: 'x' } });
  host.project.write('.claude/settings.json', {
    permissions: { deny: ['mcp__db__drop'], ask: ['mcp__db__backup'] },
  });
  return host;
}

const silence = { code: 0, stdout: '', stderr: '' };
const claudeCall = (host: TestHost, name: string, input: object = {}) =>
  JSON.stringify(payloads.claude(host.project.path, name, input));
const decisionIn = ({ stdout }: { stdout: string }) =>
  JSON.parse(stdout).hookSpecificOutput.permissionDecision;

it("answers in the form of Claude Code's hooks reference, from any folder", async () => {
  const host = hostWithRules();
  const input = claudeCall(host, 'mcp__db__drop');
  host.project = new Project();
  const { code, stdout, stderr } = await run(host, ['hook'], input);
  expect([code, stderr]).toEqual([0, '']);
  expect(JSON.parse(stdout)).toEqual({
    hookSpecificOutput: {
      hookEventName: 'PreToolUse',
      permissionDecision: 'deny',
      permissionDecisionReason: expect.stringMatching(
        /^MCP Patchbay: mcp__db__drop is denied\..*settings\.json/,
      ),
    },
  });
});

it('says nothing where no rule matches', async () => {
  const host = hostWithRules();
  expect(await run(host, ['hook'], claudeCall(host, 'mcp__db__list'))).toEqual(silence);
});

it.each([
  '',
  'not JSON',
  '[]',
  'null',
  '{"tool_name": 5}',
  '{"tool_name": "Read", "tool_input": {',
  '{"hook_event_name": "Stop"}',
])('lets the agent go on after the input %j', async (input) =>
  expect(await run(hostWithRules(), ['hook'], input)).toEqual(silence),
);

it('asks about an MCP call whose payload is cut short', async () => {
  const host = hostWithRules();
  expect(decisionIn(await run(host, ['hook'], claudeCall(host, 'mcp__db__list').slice(0, -5)))).toBe('ask');
});

it('reads a payload with a BOM, as PowerShell pipes it, and one of megabytes', async () => {
  const host = hostWithRules();
  const input = `\uFEFF${claudeCall(host, 'mcp__db__drop', { text: 'é'.repeat(3_000_000) })}\r\n`;
  expect(decisionIn(await run(host, ['hook'], input))).toBe('deny');
});

it('needs only its first file for a tool that is not MCP, and asks when the others are gone', async () => {
  const host = hostWithRules();
  const { path } = new Project();
  await bundleCli(path);
  rmSync(join(path, 'cli'), { recursive: true });
  const answer = (name: string) => {
    const { child, ended } = start(host, process.execPath, [join(path, 'cli.cjs'), 'hook']);
    child.stdin.end(claudeCall(host, name));
    return ended;
  };
  expect(await answer('Read')).toEqual(silence);
  expect(decisionIn(await answer('mcp__db__list'))).toBe('ask');
});

it('decides the same from its compiled form, also when that is damaged', async () => {
  const host = hostWithRules();
  const decide = async () => decisionIn(await run(host, ['hook'], claudeCall(host, 'mcp__db__drop')));
  expect([await decide(), await decide()]).toEqual(['deny', 'deny']);
  const folder = join(dirname(bundle), 'cli');
  const cache = join(
    folder,
    readdirSync(folder).find((name) => name.includes('.v8-'))!,
  );
  truncateSync(cache, 1000);
  expect(await decide()).toBe('deny');
  expect(statSync(cache).size).toBeGreaterThan(1000);
});

it('decides where there is no home to keep a history in', async () => {
  const host = hostWithRules();
  host.env.HOME = host.env.USERPROFILE = new Project().write('file', '');
  const { child, ended } = start(host, process.execPath, [bundle, 'hook']);
  child.stdin.end(claudeCall(host, 'mcp__db__backup'));
  expect(decisionIn(await ended)).toBe('ask');
});
