import { chmodSync, rmSync, symlinkSync } from 'node:fs';
import { beforeEach, describe, expect, it, vi } from 'vitest';
import type { TestHost } from '../../support/host';
import { Project } from '../../support/project';
import {
  installTimeout,
  makeEnvironment,
  needsPython,
  pythonVariables,
  pythonWith,
} from '../../support/python';
import { failureOf, openPlain, openWith, trustingHost } from '../connections/setting';

vi.setConfig({ testTimeout: installTimeout });

const isWindows = process.platform === 'win32';
const messageOf = async (host: TestHost, command: string, ...args: string[]) =>
  (await failureOf(await openWith(host, { command, args }))).message;

function hostWithoutPrograms() {
  const host = trustingHost();
  host.env.PATH = host.project.file('bin');
  return host;
}

it('says how to get uv', async () => {
  expect(await messageOf(hostWithoutPrograms(), 'uvx', 'mcp-server-time')).toBe(
    'Command "uvx" was not found on PATH. Install uv ("pipx install uv" is one way), or give the full path.',
  );
});

it.skipIf(isWindows)('finds a uv that is not on PATH, and a Python of another name', async () => {
  const host = hostWithoutPrograms();
  const uvx = new Project(host.home).write('.local/bin/uvx', '');
  for (const path of [uvx, host.project.write('bin/python3', '')]) chmodSync(path, 0o755);
  expect(await messageOf(host, 'uvx')).toContain(`It is at ${uvx}. Give that path`);
  expect(await messageOf(host, 'python')).toContain('Here it is named "python3".');
});

it('says that a virtual environment was never made', async () => {
  expect(await messageOf(trustingHost(), './srv/.venv/bin/python')).toContain(
    'The virtual environment ./srv/.venv does not exist. Create it',
  );
});

it.each([
  'Downloading cryptography (4.7MiB)\nDownloading numpy (15.9MiB)\n Downloaded cryptography\n',
  'Installed 31 packages in 42ms\n',
])('says that a start ran out of time for installing, after %j', async (stderr) => {
  const host = trustingHost();
  host.env.MCP_TIMEOUT = '3000';
  const { message } = await failureOf(await openPlain({ stderr, startDelay: 60_000 }, {}, host));
  expect(message).toMatch(/The time went into installing it.*once in a terminal.*MCP_TIMEOUT/);
});

it.each([
  ["ImportError: cannot import name 'NotRequired' from 'typing' (/usr/lib/python3.9/typing.py)", 'too old'],
  ["TypeError: unsupported operand type(s) for |: 'type' and 'NoneType'", 'too old'],
  ["ModuleNotFoundError: No module named 'pydantic_core._pydantic_core'", 'installed for another Python'],
  [
    'error: No solution found when resolving tool dependencies\n  cause: Because the current Python version (3.9.18) does not satisfy Python>=3.10',
    '"uv python install"',
  ],
])('knows the wrong Python by %j', async (stderr, step) => {
  expect((await failureOf(await openPlain({ stderr, exitCode: 1 }))).message).toContain(step);
});

describe('with a real Python', () => {
  beforeEach(needsPython);

  it.each([
    ['from mcp.server.fastmcp import FastMCP', 'mcp 2', 'mcp<2'],
    ['from mcp.shared.exceptions import McpError', 'mcp 2', 'mcp<2'],
    ['from mcp.server import Server; Server("a").list_tools()', 'mcp 2', 'mcp<2'],
    ['from mcp.server import MCPServer', 'mcp 1', 'mcp>=2'],
    ['from mcp.server.mcpserver import MCPServer', 'mcp 1', 'mcp>=2'],
  ] as const)('names the version that "%s" needs', async (source, installed, needed) => {
    const message = await messageOf(trustingHost(), await pythonWith(installed), '-c', source);
    expect(message).toContain(
      `and runs on version ${installed.at(-1)}. Install "${needed}" in its environment`,
    );
    expect(message).not.toMatch(/Traceback|https:/);
  });

  it('gives arguments for uvx that make the old import work', async () => {
    const host = trustingHost();
    Object.assign(host.env, await pythonVariables());
    const args = [
      '--from',
      'mcp',
      'python',
      '-c',
      'from mcp.server.fastmcp import FastMCP; FastMCP("a").run()',
    ];
    const [, advised] = /Put (.*) before the package in "args"/.exec(
      (await messageOf(host, 'uvx', ...args))!,
    )!;
    const { bay, server } = await openWith(host, {
      command: 'uvx',
      args: [...JSON.parse(`[${advised}]`), ...args],
    });
    await bay.servers.start(server);
    expect(server.status).toBe('connected');
  });

  it.skipIf(isWindows)("names the server's own environment when another Python runs it", async () => {
    const host = trustingHost();
    host.project.write('notes/src/server.py', 'import mcp');
    const bare = await makeEnvironment(host.project.file('bare'));
    expect(await messageOf(host, bare, '-m', 'notes_server')).toMatch(
      /No module named notes_server\. .*lacks that package/,
    );
    const own = await makeEnvironment(host.project.file('notes/.venv'));
    expect(await messageOf(host, bare, 'notes/src/server.py')).toBe(
      "It exited with code 1: ModuleNotFoundError: No module named 'mcp'. The entry does not use the virtual " +
        'environment beside the server. Set "command" to "./notes/.venv/bin/python".',
    );
    expect(await messageOf(host, own, 'notes/src/server.py')).toContain('lacks that package');
  });

  it('names a file that hides the package, and a PYTHONHOME that leads nowhere', async () => {
    const host = trustingHost();
    host.project.write('mcp.py', 'from mcp.server import MCPServer');
    expect(await messageOf(host, await pythonWith('mcp 2'), 'mcp.py')).toContain('mcp.py hides the package');
    host.env.PYTHONHOME = host.project.path;
    expect(await messageOf(host, await pythonWith('mcp 2'), 'mcp.py')).toContain('Unset PYTHONHOME');
  });

  it.skipIf(isWindows)('says what is wrong with a virtual environment', async () => {
    const host = trustingHost();
    const interpreter = await makeEnvironment(host.project.file('.venv'));
    expect(await messageOf(host, '.venv/Scripts/python.exe')).toContain(
      'Its Python is "./.venv/bin/python".',
    );
    expect(await messageOf(host, '.venv/bin/notes')).toContain('has no "notes"');
    chmodSync(host.project.write('.venv/bin/notes', `#!${host.project.file('old/bin/python')}\n`), 0o755);
    expect(await messageOf(host, '.venv/bin/notes')).toContain('was moved');
    rmSync(interpreter);
    symlinkSync(host.project.file('removed/python'), interpreter);
    expect(await messageOf(host, '.venv/bin/python')).toContain('has lost the Python that it was made with');
  });
});
