import { describe, expect, it } from 'vitest';
import { eventually, isAlive, stdio } from '../core/connections/setting';
import { TestHost } from '../support/host';
import { isRunning, Project, root } from '../support/project';
import { bundle, run, start, startOnTerminal } from './program';

const hostile = 'a\u001b[2Jb\u001b]52;c;aGk=\u0007c\u009b31md\re\u202ef';
const tools = [
  { name: 'echo', description: 'Repeats its arguments' },
  { name: 'erase', description: 'Deletes a note', annotations: { destructiveHint: true } },
  { name: 'fail', reply: { isError: true, content: [{ type: 'text', text: 'No such note' }] } },
  { name: 'loud', description: hostile, reply: { content: [{ type: 'text', text: hostile }] } },
  { name: 'wait', does: 'wait' },
];

function project(permissions = {}) {
  const host = new TestHost();
  host.project.servers({ notes: host.project.scripted('notes', { tools }) });
  host.project.write('.claude/settings.json', { permissions, enableAllProjectMcpServers: true });
  return host;
}

const saved = (host: TestHost, ...calls: object[]) =>
  host.project.write('tests/notes.mcp-calls.json', { version: 1, calls });

describe("a project's servers", () => {
  it('do not start on the word of the project itself', async () => {
    const host = project();
    saved(host, { name: 'echo', tool: 'mcp__notes__echo' });
    for (const args of [['tools'], ['call', 'mcp__notes__echo'], ['test']]) {
      const { code, stdout, stderr } = await run(host, args);
      expect([code, stdout + stderr]).toEqual([1, expect.stringContaining('then add --trust')]);
    }
    expect(host.project.starts('notes')).toEqual([]);
  });

  it("start with the user's own approval in Claude Code", async () => {
    const host = project();
    host.claude.write('settings.json', { enabledMcpjsonServers: ['notes'] });
    expect(await run(host, ['call', 'mcp__notes__echo', '{"a":1}'])).toEqual({
      code: 0,
      stdout: '{"a":1}\n',
      stderr: '',
    });
    expect(host.project.starts('notes').filter(isRunning)).toEqual([]);
  });

  it('give way to --config with --strict-config', async () => {
    const host = project();
    host.project.write('ci.json', {
      mcpServers: { ci: host.project.scripted('ci', { tools: [{ name: 'ping' }] }) },
    });
    const { stdout } = await run(host, ['tools', '--trust', '--config', 'ci.json', '--strict-config']);
    expect(stdout).toBe('mcp__ci__ping\n');
  });
});

describe('tools', () => {
  it('lists all but the denied ones, and searches them', async () => {
    const host = project({ deny: ['mcp__notes__fail', 'mcp__notes__wait'] });
    expect((await run(host, ['tools', '--trust'])).stdout).toBe(
      'mcp__notes__echo   Repeats its arguments\nmcp__notes__erase  Deletes a note\nmcp__notes__loud   abcdef\n',
    );
    const { stdout } = await run(host, ['tools', 'delete', 'a', 'note', '--trust', '--json', '--limit', '1']);
    expect(JSON.parse(stdout)).toMatchObject([
      { fullName: 'mcp__notes__erase', inputSchema: { type: 'object' } },
    ]);
  });

  it('fails and says why when a server cannot start', async () => {
    const host = new TestHost();
    host.project.servers({ gone: { command: 'no-such-program' } });
    expect(await run(host, ['tools', '--trust'])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^gone: .*no-such-program/),
    });
  });
});

describe('call', () => {
  it('needs no allow rule, reads arguments from stdin, and fails with its tool', async () => {
    const host = project();
    expect((await run(host, ['call', '--trust', 'mcp__notes__erase', '-'], '\uFEFF{"id":7}')).stdout).toBe(
      '{"id":7}\n',
    );
    expect(await run(host, ['call', '--trust', 'mcp__notes__fail'])).toMatchObject({
      code: 1,
      stdout: 'No such note\n',
    });
  });

  it.each([
    ['deny', 'The deny rule "mcp__notes__echo"'],
    ['ask', 'there is no terminal to ask on'],
  ])('is refused under a rule in %s, with --trust too', async (list, message) => {
    const host = project({ [list]: ['mcp__notes__echo'] });
    const result = await run(host, ['call', '--trust', 'mcp__notes__echo'], 'y\n');
    expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
    expect(host.project.calls('notes')).toEqual([]);
  });

  it('prints no escape sequence, and with --json the exact text all the same', async () => {
    const host = project();
    expect((await run(host, ['call', '--trust', 'mcp__notes__loud'])).stdout).toBe('abcdef\n');
    const { stdout } = await run(host, ['call', '--trust', 'mcp__notes__loud', '--json']);
    expect(stdout).toMatch(/^[ -~\n]+$/);
    expect(JSON.parse(stdout).content[0].text).toBe(hostile);
  });

  it.skipIf(process.platform === 'win32')('leaves no server behind after Ctrl+C', async () => {
    const host = project();
    const { child, ended } = start(host, process.execPath, [bundle, 'call', '--trust', 'mcp__notes__wait']);
    await expect.poll(() => host.project.calls('notes'), { timeout: 30_000 }).toEqual(['wait']);
    process.kill(-child.pid!, 'SIGINT');
    expect(await ended).toEqual({ code: 130, stdout: '', stderr: '' });
    expect(host.project.starts('notes').map(isRunning)).toEqual([false]);
  });
});

describe('test', () => {
  it('passes on the examples', async () => {
    const host = new TestHost();
    host.project = new Project(`${root}examples`);
    expect((await run(host, ['test', '--trust'])).stdout).toMatch(/\n2 passed\.\n$/);
  });

  it('reports each saved call, and fails unless all pass', async () => {
    const host = project({ ask: ['mcp__notes__erase'] });
    const echo = {
      name: 'echoes',
      tool: 'mcp__notes__echo',
      arguments: { a: 1 },
      expect: { contains: '"a":1' },
    };
    saved(host, echo);
    host.project.write('node_modules/x/other.mcp-calls.json', 'not ours');
    expect(await run(host, ['test', '--trust'])).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/\n1 passed\.\n$/),
    });

    saved(host, { ...echo, expect: { contains: 'b' } }, { name: 'erases', tool: 'mcp__notes__erase' }, echo);
    const { code, stdout } = await run(host, ['test', '--trust', 'tests']);
    expect(code).toBe(1);
    expect(stdout).toMatch(/^failed {2}tests.notes\.mcp-calls\.json:4:5 echoes .*\n.*does not contain "b"/);
    expect(stdout).toMatch(/errored .* erases\n.*no terminal to ask on/);
    expect(stdout).toContain('1 passed, 1 failed, 1 errored.');
    expect(host.project.calls('notes')).not.toContain('erase');
  });

  it("does not let --trust aim a project's calls at the user's own servers", async () => {
    const host = project({ allow: ['mcp__mine'] });
    host.claude.write('.claude.json', { mcpServers: { mine: host.project.scripted('mine', { tools }) } });
    saved(host, { name: 'erases', tool: 'mcp__mine__erase' });
    expect((await run(host, ['test', '--trust'])).code).toBe(1);
    expect(host.project.calls('mine')).toEqual([]);
  });
});

describe.runIf(process.platform === 'linux')('on a terminal (Linux only)', () => {
  it.each([
    ['y\n', 0, ['erase']],
    ['\n', 1, []],
    ['\u0004', 1, []],
    ['\u0003', 130, []],
  ])('an ask rule asks, and the keys %j end it with %i', async (keys, exitCode, calls) => {
    const host = project({ ask: ['mcp__notes__erase'] });
    const { child, ended, shown } = startOnTerminal(host, [
      'call',
      '--trust',
      'mcp__notes__erase',
      '{"id":7}',
    ]);
    await shown('[y/N]');
    child.stdin.write(keys);
    const { code, stdout } = await ended;
    expect(stdout).toContain('mcp__notes__erase (destructive) {"id":7}');
    expect([code, host.project.calls('notes')]).toEqual([exitCode, calls]);
    expect(host.project.starts('notes').filter(isRunning)).toEqual([]);
  });

  it('one question covers a run of saved calls', async () => {
    const host = project({ ask: ['mcp__notes'] });
    saved(host, { name: 'a', tool: 'mcp__notes__echo' }, { name: 'b', tool: 'mcp__notes__erase' });
    const { child, ended, shown } = startOnTerminal(host, ['test', '--trust']);
    await shown('Run 2 calls? [y/N]');
    child.stdin.write('y\n');
    expect([(await ended).code, host.project.calls('notes')]).toEqual([0, ['echo', 'erase']]);
  });
});

it.skipIf(process.platform === 'win32')(
  'ends at its next run a server that a killed run left behind',
  async () => {
    const host = new TestHost();
    host.project.servers({ srv: stdio(host, 'plain', { stubborn: true }) });
    const killed = start(host, process.execPath, [bundle, 'call', '--trust', 'mcp__srv__hang']);
    await eventually(() => host.project.events('srv').some(({ call }) => call)).toBe(true);
    killed.child.kill('SIGKILL');
    await killed.ended;
    const [orphan] = host.project.starts('srv');
    expect(isAlive(orphan)).toBe(true);
    await run(host, ['check']);
    expect(isAlive(orphan)).toBe(false);
  },
);
