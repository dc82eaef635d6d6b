import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { callText, until } from '../../support/core';
import { TestHost } from '../../support/host';
import { filesystem } from '../../support/project';
import { openWith, trustingHost } from '../connections/setting';
import { link, openTool } from './one-tool';

const denying = { allowedTools: ['mcp__srv'], disallowedTools: ['mcp__srv__*(path:secrets/**)'] };

it.skipIf(process.platform === 'win32')(
  'keeps a denied folder from every tool of the filesystem server',
  async () => {
    const host = trustingHost();
    host.userSettings = denying;
    host.project.write('secrets/k', 'the secret');
    host.project.write('open.txt', 'open');
    link(host.project, 'short', 'secrets');
    const { bay, project } = await openWith(host, filesystem(host.project.path));
    const call = (tool: string, args: object) => callText(bay, `mcp__srv__${tool}`, args, 'model');

    await expect(call('read_multiple_files', { paths: ['open.txt', 'secrets/k'] })).rejects.toThrow(
      'is denied',
    );
    await expect(call('move_file', { source: 'secrets/k', destination: 'k' })).rejects.toThrow('is denied');
    await expect(call('move_file', { source: 'open.txt', destination: 'secrets/o' })).rejects.toThrow(
      'is denied',
    );
    await expect(call('read_text_file', { path: 'short/k' })).rejects.toThrow('is denied');
    await expect(call('write_file', { path: 'short/new', content: 'x' })).rejects.toThrow('is denied');
    expect(['k', 'secrets/o', 'secrets/new'].filter((name) => project.has(name))).toEqual([]);

    expect(await call('read_multiple_files', { paths: ['open.txt'] })).toContain('open');
    await call('write_file', { path: 'notes.txt', content: 'secrets/k' });
    expect(project.read('notes.txt')).toBe('secrets/k');
  },
);

describe('a path rule on many tools', () => {
  it('denies by each path-like argument', async () => {
    const { otherThan, project } = await openTool(denying);
    const whole = project.file('secrets/k');
    const names = [
      'source',
      'destination',
      'oldPath',
      'file_name',
      'workdir',
      'path2',
      'target',
      'to',
      'uri',
    ];
    expect(
      otherThan('deny', [
        ...names.map((name) => ({ [name]: 'secrets/k' })),
        { path: 'a', edits: [{ file: { path: 'secrets/k' } }] },
        { files: { 'secrets/k': 'text' } },
        { source: { name: 'secrets/k' } },
        { anything: whole },
        { anything: [pathToFileURL(whole).href] },
        { target: '${PWD}/secrets/k' },
        { to: 'a b\n/../secrets/k' },
        { cwd: 'a/b', file: '../../secrets/k' },
      ]),
    ).toEqual([]);
  });

  it('passes over what is no path', async () => {
    const { otherThan } = await openTool(denying);
    expect(
      otherThan('allow', [
        {},
        { path: 'a', content: './secrets/k' },
        { title: 'secrets/k', maxFiles: 3, includeDirs: true, destination: '' },
        { source: 'https://a.test/$x', to: 'mailto:me', input: 'note: costs $HOME or 2*3' },
        { xpath: '//div', jsonPath: '$.items[*]' },
        { source: 'let a = `$b`;\nrun(a);' },
      ]),
    ).toEqual([]);
  });

  it('finds a path at any depth', async () => {
    const { verdict } = await openTool(denying);
    const wrappers = fc.array(fc.constantFrom('list', 'options', 'items', 'a.b'), { maxLength: 6 });
    const name = fc.constantFrom('paths', 'source', 'outFile', 'DIR');
    fc.assert(
      fc.property(wrappers, name, fc.constantFrom('secrets/k', 'src/k'), (keys, key, path) => {
        const inner = keys.reduce<unknown>(
          (value, each) => (each === 'list' ? [1, value] : { [each]: value }),
          {
            [key]: path,
          },
        );
        expect(verdict({ inner })).toBe(path === 'src/k' ? 'allow' : 'deny');
      }),
    );
  });

  it('counts the default of a path that is left out', async () => {
    const schema = { allOf: [{ properties: { folder: { default: 'secrets' } } }] };
    const { verdict } = await openTool(denying, { schema });
    expect([{}, { folder: 'src' }].map(verdict)).toEqual(['deny', 'allow']);
  });

  it('allows only when the other paths fit too', async () => {
    const { verdict } = await openTool({ allowedTools: ['mcp__srv__*(path:src/**)'] });
    const others = [{ destination: 'src/b', to: 'bob' }, { destination: '/etc/b' }, { cwd: '/etc' }];
    expect(others.map((other) => verdict({ path: 'src/a', ...other }))).toEqual(['allow', 'ask', 'ask']);
  });
});

it('keeps a rule on one tool to the argument that it names', async () => {
  const { verdict } = await openTool({ ...denying, disallowedTools: ['mcp__srv__tool(destination:src/**)'] });
  expect(verdict({ source: 'src/a', destination: 'out/a' })).toBe('allow');
});

describe("a relative path is also read from the server's own folders", () => {
  const asking = { allowedTools: ['mcp__srv'], askTools: ['mcp__srv__tool(path:data/private/**)'] };
  const withData = () => {
    const host = new TestHost();
    host.project.write('data/private/k.txt', '');
    host.env.DATA = host.project.file('data');
    return host;
  };

  it.each([
    { args: ['data'] },
    { args: ['--root=./data'] },
    { args: ['${workspaceFolder}/data'] },
    { args: ['${DATA}'] },
    { args: ['--mount', 'type=bind,src=data,dst=/data'] },
    { cwd: 'data' },
    { cwd: '.scripts', args: ['../data'] },
    { env: { ROOT: 'data' } },
  ])('%j', async (entry) => {
    const { verdict } = await openTool(asking, { entry, host: withData() });
    expect(['private/k.txt', 'public/k.txt'].map((path) => verdict({ path }))).toEqual(['ask', 'allow']);
  });

  it('and is allowed only if it fits from each', async () => {
    const allowing = { allowedTools: ['mcp__srv__tool(path:src/**)'] };
    const { verdict, project } = await openTool(allowing, { entry: { args: ['data'] }, host: withData() });
    expect(['src/a', project.file('src/a')].map((path) => verdict({ path }))).toEqual(['ask', 'allow']);
  });

  it('but not from an argument that is no folder', async () => {
    const entry = { args: ['-y', 'some-package', 'data/private/k.txt'] };
    const { verdict } = await openTool(
      { allowedTools: ['mcp__srv__tool(path:src/**)'] },
      { entry, host: withData() },
    );
    expect(verdict({ path: 'src/a' })).toBe('allow');
  });

  it('and is uncertain when a folder comes from a value that the user typed', async () => {
    const host = withData();
    host.user.askValue = async () => 'data';
    const { bay, verdict, project } = await openTool(asking, { entry: { args: ['${input:folder}'] }, host });
    await until(bay, () => bay.servers.findTool('mcp__srv__tool'));
    expect(['private/k.txt', project.file('a')].map((path) => verdict({ path }))).toEqual(['ask', 'allow']);
  });
});
