import { posix } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { compileCondition } from '../../../src/core/permissions/condition';
import { matchesWildcard } from '../../../src/core/permissions/wildcard';
import { callText } from '../../support/core';
import { TestHost } from '../../support/host';
import { openRuled } from './setting';

/** `both`: certainly a match. `deny`: in doubt. `neither`: certainly none. */
function matching(condition: string, args: Record<string, unknown>, folder = '/work/app') {
  const [argument, pattern] = condition.split(/:(.*)/s);
  const places = { ruleFolder: folder, serverFolder: folder, home: '/home/me' };
  const [allow, deny] = (['allow', 'deny'] as const).map((list) =>
    compileCondition({ argument, pattern }, list, places)(args),
  );
  return allow ? (deny ? 'both' : 'allow alone') : deny ? 'deny' : 'neither';
}

describe('a path', () => {
  it.each([
    ['src/a.ts', 'both'],
    ['./src/.hidden/a.ts', 'both'],
    ['/work/app/src/a.ts', 'both'],
    ['docs/../src/a.ts', 'both'],
    ['file:///work/app/src/a.ts', 'both'],
    ['src/../secrets.env', 'neither'],
    ['srcs/a.ts', 'neither'],
    ['/elsewhere/src/a.ts', 'neither'],
    ['SRC/a.ts', 'deny'],
    ['src\\a.ts', 'deny'],
    ['src/..\\..\\etc', 'deny'],
    ['$HOME/a.ts', 'deny'],
    [['src/a.ts', 'src/b.ts'], 'both'],
    [['src/a.ts', 'b.ts'], 'deny'],
    [[], 'neither'],
    [undefined, 'deny'],
    [7, 'deny'],
    [{ name: 'src/a.ts' }, 'deny'],
  ])('%j under src/** matches for %s', (path, expected) => {
    expect(matching('path:src/**', path === undefined ? {} : { path })).toBe(expected);
  });

  it.each([
    ['src\\a.ts', 'both'],
    ['c:\\work\\app\\src\\a.ts', 'both'],
    ['src\\..\\a.ts', 'neither'],
    ['src.\\a.ts', 'deny'],
    ['\\\\?\\C:\\work\\app\\src\\a.ts', 'deny'],
  ])('%j in a Windows folder matches for %s', (path, expected) => {
    expect(matching('path:src/**', { path }, 'C:\\work\\app')).toBe(expected);
  });

  it('is resolved against the home folder, and against a folder whose name looks like a glob', () => {
    expect(matching('path:~/.ssh/**', { path: '../../home/me/.ssh/id' })).toBe('both');
    expect(matching('path:src/**', { path: 'src/a' }, '/work/[a]{b,c}')).toBe('both');
    expect(matching('path:.env', { path: 'deep/in/.env' })).toBe('deny');
  });
});

it.each([
  ['sql:*DROP*', { sql: '/* a/b */\nDROP TABLE t' }, 'both'],
  ['sql:*DROP*', { sql: 'drop table t' }, 'deny'],
  ['sql:SELECT *', { sql: 'DELETE FROM t' }, 'neither'],
  ['repo.owner:acme', { repo: { owner: 'acme' } }, 'both'],
  ['repo.owner:acme', { repo: 'acme' }, 'deny'],
  ['edits.branch:main', { edits: [{ branch: 'dev' }, { branch: 'main' }] }, 'deny'],
  ['url:https://a.test/docs/*', { url: 'https://a.test/docs/%2e%2e/admin' }, 'deny'],
  ['force:true', { force: false }, 'neither'],
  ['count:1*', { count: 12 }, 'both'],
])('%s on %j matches for %s', (condition, args, expected) => {
  expect(matching(condition, args)).toBe(expected);
});

it('decides each call by its own arguments, and leaves the tool on offer', async () => {
  const host = new TestHost();
  host.userSettings = {
    allowedTools: ['mcp__srv__tool(path:src/**)'],
    disallowedTools: ['mcp__srv__tool(path:**/*.key)'],
  };
  const { bay, project } = await openRuled(host);
  const call = (path: string) => callText(bay, 'mcp__srv__tool', { path }, 'model');
  await call(project.file('src/a.ts'));
  await expect(call('src/a.KEY')).rejects.toThrow('is denied');
  await expect(call('src/../a.ts')).rejects.toThrow('The user refused');
  expect([project.calls('srv'), host.prompts.length]).toEqual([['tool'], 1]);
  expect(bay.toolbox.named('mcp__srv__tool')).toHaveLength(1);
});

describe('for any input', () => {
  const joined = (...parts: string[]) =>
    fc.array(fc.constantFrom(...parts), { maxLength: 7 }).map((chosen) => chosen.join(''));
  const path = joined('src', 'SRC', 'a', '.', '..', '/', '/', '\\', '/work/app/', '~', ' ');

  it('a wildcard matches as its regular expression does', () => {
    fc.assert(
      fc.property(joined('a', 'b', '*', '/'), joined('a', 'b', '/', '\n'), (pattern, text) => {
        expect(matchesWildcard(pattern, text)).toBe(
          new RegExp(`^${pattern.replaceAll('*', '.*')}$`, 's').test(text),
        );
      }),
    );
  });

  it('what a condition allows, the same condition denies', () => {
    const pattern = fc.constantFrom('src/**', '**/a', '*', 'src/*', '~/**', '/work/**', 'a*');
    fc.assert(
      fc.property(
        fc.constantFrom('path', 'text'),
        pattern,
        fc.oneof(path, fc.array(path), fc.jsonValue()),
        (key, glob, value) => {
          expect(matching(`${key}:${glob}`, { [key]: value })).not.toBe('allow alone');
        },
      ),
      { numRuns: 2000 },
    );
  });

  it('an allowed path is inside the folder, and every path inside it is denied', () => {
    fc.assert(
      fc.property(path, (rest) => {
        const value = `src/${rest}`;
        const isInside = `${posix.resolve('/work/app', value)}/`.startsWith('/work/app/src/');
        expect(matching('path:src/**', { path: value })).not.toBe(isInside ? 'neither' : 'both');
      }),
      { numRuns: 2000 },
    );
  });
});
