import fc from 'fast-check';
import { expect, it } from 'vitest';
import { addHook, decidingHooksIn, removeHook } from '../../../src/core/agents/guard/hook-files';
import {
  hookCommand,
  isHookCommand,
  launcherIn,
  launcherText,
} from '../../../src/core/agents/guard/launcher';
import { Project } from '../../support/project';

const command = hookCommand(launcherIn('/state/program'));
const group = fc.record({
  matcher: fc.constantFrom('Bash', 'mcp__.*'),
  hooks: fc.array(fc.record({ command: fc.constantFrom('audit', 'mcp-patchbay hook') }), {
    minLength: 1,
    maxLength: 2,
  }),
});
const hooks = fc.dictionary(
  fc.constantFrom('PreToolUse', 'PostToolUse', 'Stop'),
  fc.array(group, { minLength: 1, maxLength: 2 }),
  { minKeys: 1 },
);
const settings = fc.record({ model: fc.string(), hooks, env: fc.constant({ A: '1' }) }, { requiredKeys: [] });

it("adds one hook to any of Claude Code's settings, and takes back just that", async () => {
  const project = new Project();
  await fc.assert(
    fc.asyncProperty(settings, fc.constantFrom(0, 2, '\t'), async (data, indent) => {
      const before = JSON.stringify(data, null, indent);
      const path = project.write('settings.json', before);
      await addHook('claude', path, hookCommand(launcherIn('/elsewhere/program')));
      await addHook('claude', path, command);
      expect(await decidingHooksIn(path)).toMatchObject([{ command }]);
      await removeHook('claude', path);
      expect(JSON.parse(project.read(path))).toEqual(JSON.parse(before));
    }),
    { numRuns: 60 },
  );
});

it('takes its hook out of a group to which the user has added their own', async () => {
  const project = new Project();
  const own = { command: 'audit' };
  const path = project.write('settings.json', { hooks: { PreToolUse: [{ hooks: [{ command }, own] }] } });
  await removeHook('claude', path);
  expect(JSON.parse(project.read(path))).toEqual({ hooks: { PreToolUse: [{ hooks: [own] }] } });
});

it("quotes a Windows user's folder for PowerShell and for cmd", () => {
  const stateFolder = String.raw`C:\Users\O'Neil 100%`;
  const line = hookCommand(launcherIn(`${stateFolder}\\program`, 'win32'), 'win32');
  expect(line).toContain(String.raw`& 'C:\Users\O''Neil 100%\program\mcp-patchbay.cmd' hook`);
  expect(isHookCommand(line)).toBe(true);
  const script = launcherText({ stateFolder, program: 'cli.cjs', runtimes: ['Code.exe'] }, 'win32');
  expect(script).toContain(String.raw`set "PATCHBAY_HOME=C:\Users\O'Neil 100%%"`);
});

it('keeps a list that holds only a comment', async () => {
  const project = new Project();
  const path = project.write(
    'settings.json',
    '{\n  "hooks": {\n    "PreToolUse": [\n      // { "hooks": [] }\n    ]\n  }\n}\n',
  );
  await addHook('claude', path, command);
  await removeHook('claude', path);
  expect(project.read(path)).toContain('// { "hooks": [] }');
  expect(await decidingHooksIn(path)).toEqual([]);
});
