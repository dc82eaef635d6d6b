import fc from 'fast-check';
import { expect, test } from 'vitest';
import { claimsIn } from '../../../src/core/sandbox/claims';
import { hostRefusal } from '../../../src/core/sandbox/judge';
import { sandboxObstacleOf } from '../../../src/core/sandbox/obstacle';

test.each([
  ["Error: EROFS: read-only file system, open '/a/my notes.txt'", ['/a/my notes.txt']],
  ["EROFS: read-only file system, rename '/a/b.tmp' -> '/c/b'", ['/a/b.tmp', '/c/b']],
  ["Error executing tool write: [Errno 30] Read-only file system: 'out'", ['out']],
  [`OSError: [Errno 30] Read-only file system: "/a/it's.txt"`, ["/a/it's.txt"]],
  ["Couldn't save: EROFS: read-only file system, open '/a/b'", ['/a/b']],
  ['open /a/b.db: read-only file system', ['/a/b.db']],
  ['open b.db: read-only file system', ['b.db']],
  ['error: failed to create directory `/a/.venv`: Read-only file system (os error 30)', ['/a/.venv']],
  ['/bin/sh: 1: cannot create /a/b: Read-only file system', ['/a/b']],
  ["fatal: Unable to create '/a/.git/index.lock': Read-only file system", ['/a/.git/index.lock']],
  ["  stderr: 'fatal: Unable to create '/a/index.lock': Read-only file system'", ['/a/index.lock']],
  ['touch: cannot touch ‘/a/b’: Read-only file system', ['/a/b']],
  [`{"level":"error","message":"EROFS: read-only file system, open '/a/b'"}`, ['/a/b']],
  ["  code: 'EROFS',", []],
  ["Saved '/a/b'", []],
  ["Permission denied: 'https://example.com/a'", []],
])('%s', (text, paths) => {
  expect(claimsIn(text).map(({ path }) => path)).toEqual(paths);
});

test("any path is read back from Node's message, whatever comes before and after", () => {
  const path = fc.stringMatching(/^(\/[\w .é-]{0,12}\w){1,5}$/);
  const line = fc.stringMatching(/^[a-d ]{0,40}$/);
  fc.assert(
    fc.property(path, line, line, (path, before, after) => {
      const text = `${before}\nEROFS: read-only file system, mkdir '${path}'\n${after}`;
      expect(claimsIn(text)).toEqual([{ path, error: 'read-only', isFolder: true }]);
    }),
  );
});

test('any text gives a few claims at most, none with a hidden character', () => {
  const piece = fc.oneof(fc.constantFrom('EROFS ', "'", '"', '`', '/a', '\n', '\u202e', ' '), fc.string());
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 200, size: 'max' }), (pieces) => {
      const claims = claimsIn(pieces.join(''));
      expect(claims.length).toBeLessThanOrEqual(5);
      for (const { path } of claims) expect(path).not.toMatch(/\p{C}/u);
    }),
  );
});

test('a click grants one port of one host, and never a pattern or an address of credentials', () => {
  const grantFor = (host: string) => hostRefusal(host, 443, false)?.grant?.item;
  expect(['api.example.com', '::1'].map(grantFor)).toEqual(['api.example.com:443', '[::1]:443']);
  for (const host of ['*', '*.example.com', 'a b', '169.254.1.1', '::ffff:a9fe:101', 'fe80::1'])
    expect(grantFor(host), host).toBeUndefined();
});

test('there is no sandbox on Windows', () => {
  const entry = { type: 'stdio', command: 'node', args: [], env: {} } as const;
  expect(sandboxObstacleOf(entry, { platform: 'win32', arch: 'x64' })).toMatch(
    /only on Linux and macOS.*WSL/,
  );
  expect(sandboxObstacleOf(entry, { platform: 'darwin', arch: 'arm64' })).toBeUndefined();
});
