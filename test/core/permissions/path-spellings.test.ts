import { win32 } from 'node:path';
import fc from 'fast-check';
import { minimatch } from 'minimatch';
import { describe, expect, it } from 'vitest';
import { compileCondition } from '../../../src/core/permissions/condition';

function matcher(condition: string, list: 'allow' | 'deny', folder = '/proj') {
  const [argument, pattern] = condition.split(/:(.*)/s);
  const places = { ruleFolder: folder, serverFolder: folder, home: '/home/me' };
  const test = compileCondition({ argument, pattern }, list, places);
  return (value: string) => test({ [argument]: value });
}

const joined = (...parts: string[]) =>
  fc.array(fc.constantFrom(...parts), { maxLength: 6 }).map((chosen) => chosen.join(''));

describe('a variable', () => {
  it('makes a path uncertain, wherever it stands', () => {
    const [denies, allows] = [matcher('path:secrets/**', 'deny'), matcher('path:src/**', 'allow')];
    const variable = fc.constantFrom('${PWD}', '$UP', '${env:UP}', '%CD%', '%CD:~0,2%', '$(pwd)', '`pwd`');
    const text = joined('a', '/', 'b.ts', ' ');
    fc.assert(
      fc.property(text, variable, text, (before, middle, after) => {
        const path = `src/${before}${middle}${after}`;
        expect([denies(path), allows(path)]).toEqual([true, false]);
      }),
    );
    expect(denies('/${PWD}/secrets/k')).toBe(true);
  });

  it('does not lead out of a text pattern that could be a path', () => {
    expect(['src/a', 'src/${UP}/a'].map(matcher('target:src/*', 'allow'))).toEqual([true, false]);
    expect(matcher('url:https://a.test/*', 'allow')('https://a.test/items?$top=1')).toBe(true);
  });

  it('is not any dollar or per cent sign', () => {
    const allows = matcher('path:src/**', 'allow');
    expect(['src/100%.txt', 'src/price$.txt', 'src/$5/a', 'src/a%20b%20c'].filter(allows)).toHaveLength(4);
  });

  it('does not make a command match a text rule that has a slash', () => {
    const denies = matcher('command:rm -rf /*', 'deny');
    expect(['rm -rf /home', 'echo $HOME', 'ls *.ts'].map(denies)).toEqual([true, false, false]);
    expect(matcher('target:secrets/*', 'deny')('/${PWD}/secrets/my key')).toBe(true);
  });
});

it.each([
  ['%73ecrets/k', true],
  ['file:///proj/%73ecrets/k', true],
  ['file://localhost/proj/secrets/k', true],
  ['file:///proj/sec\trets/k', true],
  [' $HOME', true],
  ['ſecrets/k', true],
  ['sec*/k', true],
  ['{secrets,src}/k', true],
  ['src/*/../../secrets/k', true],
  ['secret?/k', true],
  ['search?q=1', false],
  ['src/*.ts', false],
  ['src/[id]/a.ts', false],
  ['file:///proj/my%20notes.txt', false],
  ['backup~1/k', false],
])('%j is denied by secrets/**: %s', (path, expected) => {
  expect(matcher('path:secrets/**', 'deny')(path)).toBe(expected);
});

describe('in a Windows folder', () => {
  const [denies, allows] = (['deny', 'allow'] as const).map((list) =>
    matcher('path:secrets/**', list, 'c:\\proj'),
  );

  it.each([
    '/proj/secrets/k',
    '\\proj\\secrets\\k',
    'SECRET~1\\k',
    'C:\\PROJ~1\\secrets\\k',
    'c:\\..\\proj\\secrets\\k',
    '..\\..\\..\\proj\\secrets\\k',
    '/c/proj/secrets/k',
    '/mnt/c/proj/secrets/k',
    '/C:/proj/secrets/k',
    'file:///C:/proj/secrets/k',
    'file:///c%3A/proj/secrets/k',
    'c:secrets\\k',
    '.\\secrets:$I30:$INDEX_ALLOCATION\\k',
    '\\\\localhost\\c$\\proj\\secrets\\k',
  ])('%s is denied', (path) => {
    expect(denies(path)).toBe(true);
  });

  it('tells other folders and drives apart', () => {
    expect(['d:\\proj\\secrets\\k', '\\other\\secrets\\k', 'src\\a~b.ts'].filter(denies)).toEqual([]);
    expect(['\\proj\\secrets\\k', 'secrets\\LINK~1\\k'].map(allows)).toEqual([true, false]);
    expect(matcher('path:/data/**', 'allow', 'c:\\proj')('/data/a')).toBe(true);
    expect(matcher('path:src/**', 'allow', 'c:\\RUNNER~1\\proj')('c:\\RUNNER~1\\proj\\src\\a')).toBe(true);
  });

  it('reads a path from the root of a network share', () => {
    const onShare = matcher('path:secrets/**', 'deny', '\\\\nas\\share\\proj');
    expect(['\\proj\\secrets\\k', 'secrets\\k', 'src\\a'].map(onShare)).toEqual([true, true, false]);
  });

  it('denies each path that Windows resolves into the folder, and allows no other', () => {
    const start = fc.constantFrom('', '\\', '/', 'c:\\', 'C:/', 'd:\\');
    const steps = joined('proj\\', 'proj/', 'secrets\\', 'secrets/', '..\\', '../', '.\\', 'a/');
    fc.assert(
      fc.property(start, steps, (first, rest) => {
        const path = `${first}${rest}k`;
        const isInside = win32.resolve('c:\\proj', path).toLowerCase().startsWith('c:\\proj\\secrets\\');
        expect(isInside ? denies(path) : !allows(path)).toBe(true);
      }),
      { numRuns: 2000 },
    );
  });
});

it('allows a plain path exactly when the glob matches it', () => {
  const segments = (...names: string[]) =>
    fc.array(fc.constantFrom(...names), { minLength: 1, maxLength: 4 }).map((chosen) => chosen.join('/'));
  const glob = segments('a', 'b', '*', '**', '?', '*.ts', '{a,b}', '{a/b,c}', '[ab]', '@(a|c)');
  fc.assert(
    fc.property(glob, segments('a', 'b', 'c', 'x.ts', '.d'), (pattern, path) => {
      const expected = minimatch(`/proj/${path}/`, `/proj/${pattern}`, { dot: true, platform: 'linux' });
      expect(matcher(`path:${pattern}`, 'allow')(path)).toBe(expected);
    }),
    { numRuns: 2000 },
  );
});

it('denies whatever it allows, and throws on no glob and no path', () => {
  const text = joined(
    ...'a/.*?[]{}(),!@+|-\\:~%$',
    '**',
    '..',
    '[z-a]',
    '[[:alpha:]]',
    '\ud83d',
    '\0',
    'file:///',
  );
  fc.assert(
    fc.property(text, text, fc.constantFrom('/proj', 'c:\\proj'), (glob, path, folder) => {
      const [allows, denies] = (['allow', 'deny'] as const).map((list) =>
        matcher(`path:${glob}`, list, folder)(path),
      );
      expect(allows && !denies).toBe(false);
    }),
    { numRuns: 3000 },
  );
});
