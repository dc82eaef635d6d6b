import { mkdirSync, symlinkSync } from 'node:fs';
import { isAbsolute, join, relative } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { StdioEntry } from '../../../src/core/config/entries/entry';
import { isInside } from '../../../src/core/config/sources/file-paths';
import { Disk, isOnOtherShare } from '../../../src/core/confinement/disk';
import { givenFoldersOf } from '../../../src/core/confinement/given-folders';
import { rootsOf, type RootSettings } from '../../../src/core/confinement/roots';
import { followLinks } from '../../../src/core/storage/location';
import { Project } from '../../support/project';

const home = new Project();
const project = new Project(home.file('app'));
const folders = ['docs/api', 'src', 'dist', 'pkg', 'cmd/x', 'sub/docs', 'my notes', 'v1.2', '../notes/deep'];
for (const folder of folders) mkdirSync(project.file(folder), { recursive: true });
project.write('LICENSE', '');
symlinkSync('../notes/deep', project.file('out'));
symlinkSync('docs', project.file('manual'));
symlinkSync('out/..', project.file('back'));

const places = { folder: project.path, home: home.path, fileFolder: project.path };
type Line = string | string[];

function entryOf(line: Line, more: Partial<StdioEntry> = {}): StdioEntry {
  const [command = '', ...args] = typeof line === 'string' ? line.split(' ') : line;
  return { type: 'stdio', command, args, env: {}, ...more };
}
const given = (line: Line, more?: Partial<StdioEntry>) =>
  givenFoldersOf(entryOf(line, more), places, new Disk([project.path]), { NOTES: home.file('notes') });
const short = (path: string) => relative(project.path, path) || '.';
const foldersOf = (line: Line, more?: Partial<StdioEntry>) => given(line, more).folders.map(short);

/** Each has a folder of its own, and takes the server's arguments at its end. */
const launches = [
  'server',
  'npx -y --prefix ./pkg server',
  'npx -p ./pkg server',
  'npx ./pkg',
  'npx @acme/node',
  'npx tsx src',
  'npx -y tsx@4 watch --tsconfig ./pkg src',
  'cmd /d /s /c npx -y ./pkg',
  'C:\\nodejs\\NPX.CMD ./pkg',
  'node .',
  'node ./dist',
  'node -r ./pkg --import=./src --allow-fs-read ./src ./dist',
  'node -e code',
  'node --eval=code',
  'npm run start --',
  'npm start --cache ./pkg --',
  'npm exec --package ./pkg -- tsx src',
  'pnpm dlx ./pkg',
  'yarn workspace pkg run dist',
  'bun run src',
  'bun x ./pkg',
  'deno run --allow-read=./src -c ./pkg src',
  'python3.12 -u -X dev ./pkg',
  'python -m pkg',
  'python -m uv run --project ./pkg server',
  'uv run --project . python -m pkg',
  'uv run --with-editable ./pkg -m pkg',
  'uv tool run --from ./pkg server',
  'uvx --from ./pkg server',
  'pipx run --spec ./pkg server',
  'poetry run python ./pkg',
  'conda run -p ./pkg python src',
  'cargo run --target-dir ./dist -p pkg --',
  'dotnet run --project pkg --',
  'dotnet ./dist/server.dll',
  'go run ./cmd/x',
  'java -cp dist com.example.Main',
  'java -Dhome=./pkg -jar server.jar',
  'bash -eo pipefail ./pkg/start',
  'pwsh -NoProfile -ExecutionPolicy Bypass -File ./pkg/start',
  'direnv exec . node .',
  'vault run -- node .',
];

describe('a launcher', () => {
  it.each(launches)('keeps its own folders: %s', (launch) => {
    expect(foldersOf(launch)).toEqual([]);
    expect(foldersOf(`${launch} ./docs`)).toEqual(['docs']);
  });

  it.each([
    'uv --directory sub run server docs',
    'uv run --directory=sub python -m pkg ./docs',
    'bun run --cwd sub start docs',
    'env -C sub A=b node . docs',
    'npm --prefix sub run start -- docs',
    'npm run start --prefix sub -- docs',
    'pnpm -C sub start docs',
    'go -C sub run . docs',
    'cmd /c cd /d sub && node . docs',
    'env -C src uv --directory ../sub run server docs',
  ])('moves where relative paths start: %s', (line) => {
    expect(foldersOf(line)).toEqual(['sub/docs']);
  });

  it("starts from the entry's cwd", () => {
    expect(foldersOf('server docs', { cwd: 'sub' })).toEqual(['sub/docs']);
  });

  it.each<[string, string[]]>([
    ['cd sub && node s.js ./docs', ['sub/docs']],
    ['mkdir -p ./src; npm ci --prefix ./pkg && exec node . docs 2>&1 | tee ./log', ['docs']],
    ['. ./pkg/activate\nserver "my notes" || echo ./src', ['my notes']],
    ['export D=docs; A=b server "$PWD/$D" ~/notes', ['docs', '../notes']],
    ['server $NOTES > ./log', ['../notes']],
    ['cd "$(dirname "$X")" && server ./docs', []],
    ['ALLOWED_DIRS=docs server', ['docs']],
    ['exec node . "$@"', ['src']],
    ['server "$1"', ['src']],
  ])('may be a shell: %s', (line, expected) => {
    expect(foldersOf(['bash', '-lc', line, 'pkg', 'src'])).toEqual(expected);
  });

  it('may stand within any number of others', () => {
    const wrappers = [
      'env A=b',
      'cmd /c',
      'uv run --project ./pkg',
      'npx -y cross-env B=./src',
      'timeout 5',
      'nohup',
    ];
    const wrapper = fc.constantFrom(...wrappers);
    const own = fc.subarray(['docs', 'sub', 'dist']);
    const launch = fc.constantFrom(...launches.filter((each) => !each.includes('\\')));
    fc.assert(
      fc.property(
        fc.array(wrapper, { maxLength: 4 }),
        launch,
        own,
        fc.boolean(),
        (outer, inner, args, inShell) => {
          const line = [...outer, inner, ...args].join(' ');
          expect(foldersOf(inShell ? ['sh', '-c', line] : line)).toEqual(args);
        },
      ),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe("a server's argument", () => {
  it.each<[string, string[]]>([
    ['docs . v1.2', ['docs', '.', 'v1.2']],
    ['--root=docs --also src', ['docs', 'src']],
    ['--dirs=docs,./new,LICENSE sub,src', ['docs', 'new', 'sub', 'src']],
    ['~ ~/notes', ['..', '../notes']],
    ['./new ../new ~/later ./new.d/', ['new', '../new', '../later', 'new.d']],
    [home.file('new'), ['../new']],
    [`--store ${project.file('new')}`, ['new']],
    ['--output-dir new', ['new']],
    ['${TOKEN}/../../notes', ['../notes']],
  ])('is a folder: %s', (args, expected) => {
    expect(foldersOf(`server ${args}`)).toEqual(expected);
  });

  it.each([
    '--endpoint /mcp',
    '--endpoint=/mcp',
    'https://example.com/docs',
    './LICENSE',
    './new.json ./.env',
    '--log-file ./new',
    '/c /p:x',
    './src/**',
    'stdio',
    '--root= ',
    './${UNSET} ${UNSET}/docs',
    './a\0b',
  ])('is none: %j', (args) => {
    expect(foldersOf(`server ${args}`)).toEqual([]);
  });

  it('is noted while it waits for a value', () => {
    expect(given('server ${VAULT} --port ${PORT} ${API_TOKEN}').unresolved).toEqual(['${VAULT}']);
  });

  it('may be a variable that names allowed folders', () => {
    const env = { ALLOWED_DIRS: 'docs, src', FS_ALLOWED_PATHS: 'sub:~/notes', ALLOWED_ROOTS: '["new"]' };
    const others = { PYTHONPATH: 'pkg', ALLOWED_HOSTS: 'dist' };
    expect(foldersOf('server', { env: { ...env, ...others } })).toEqual([
      'docs',
      'src',
      'sub',
      '../notes',
      'new',
    ]);
  });

  it.each<[string, string[]]>([
    ['docker run -i --rm -v /home/me:/projects -w /app image /projects', ['/projects']],
    ['podman run --mount type=bind,src=/a,dst=/data image --root /data/x --endpoint /mcp', ['/data/x']],
    ['cmd /c docker run -e ALLOWED_DIRS=/data image ./docs /etc/a.json', ['/data']],
    ['docker exec -i box node /app /data', ['/data']],
    ['wsl -d Ubuntu -- npx server /home/me', ['/home/me']],
  ])('is a path elsewhere: %s', (line, expected) => {
    expect(given(line)).toMatchObject({ folders: expected, isContained: true });
  });

  it('may be any text', () => {
    const known = [
      ...launches.join(' ').split(' '),
      'sh',
      '-c',
      'docker',
      'ssh',
      '&&',
      '"',
      '$@',
      '${',
      '__proto__',
    ];
    const word = fc.oneof(fc.constantFrom(...known), fc.string({ unit: 'binary-ascii' }));
    fc.assert(
      fc.property(fc.array(word, { maxLength: 12 }), (words) => given(words).folders.every(isAbsolute)),
      { seed: 1, numRuns: 2000 },
    );
  });
});

function roots(line: Line, settings: Partial<RootSettings> = {}) {
  const opened = [project.path];
  const all = { own: [], repository: [], ...settings };
  return rootsOf(entryOf(line), { places, defaults: opened, workspaceFolders: opened, settings: all });
}

describe('roots', () => {
  it('lie outside where the links really lead', () => {
    expect(roots('server manual out back out/new').outside.map(short)).toEqual(['../notes/deep', '../notes']);
    expect(roots('server ./out/new').outside.map(short)).toEqual(['../notes/deep/new']);
    expect(roots(`docker run image ${home.path}`).outside).toEqual([]);
  });

  it("never grow by a repository's lists, and keep what lies in all of them", () => {
    const path = fc.constantFrom(
      '.',
      '..',
      'docs',
      'docs/api',
      'docs/..',
      'manual',
      'out',
      'back',
      'src',
      'new',
    );
    const paths = fc.array(
      path.map((each) => project.file(each)),
      { maxLength: 3 },
    );
    const holds = (list: string[], probe: string) =>
      list.some((folder) => isInside(followLinks(folder), followLinks(project.file(probe))));
    fc.assert(
      fc.property(paths, fc.array(paths, { maxLength: 3 }), path, (args, repository, probe) => {
        const [before, after] = [roots(['server', ...args]), roots(['server', ...args], { repository })];
        expect(holds(after.folders, probe)).toBe(
          [before.folders, ...repository].every((list) => holds(list, probe)),
        );
        expect(after.outside).toEqual(before.outside);
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  it('are none where an entry has more paths than can be looked at', () => {
    const many = Array.from({ length: 900 }, (_, n) => `a${n},b${n}`);
    expect(roots(['server', ...many, './docs'])).toMatchObject({ folders: [], isDefault: false });
  });

  it('are read from very long lines too', () => {
    for (const piece of ['a/', '"', ' ', '${', 'A=$A$A;', 'env ', ',', '-'])
      for (const start of [['sh', '-c'], ['cmd', '/c', 'x'], ['server'], ['node']])
        expect(roots([...start, piece.repeat(200_000)]).outside).toEqual([]);
  });
});

describe('a network path', () => {
  const opened = ['C:\\work', '\\\\files\\team\\app'];

  it.each([
    '\\\\host\\share\\a',
    '//host/share',
    '\\\\?\\UNC\\host\\share\\a',
    '\\??\\UNC\\host\\a',
    '\\\\files\\other',
  ])('is not looked at on Windows: %s', (path) => expect(isOnOtherShare(path, opened, 'win32')).toBe(true));

  it.each(['D:\\data', '\\\\?\\C:\\data', '\\\\FILES\\team\\notes', '\\\\?\\UNC\\files\\team'])(
    "differs from a drive, and from the workspace's own share: %s",
    (path) => expect(isOnOtherShare(path, opened, 'win32')).toBe(false),
  );

  it('ends the walk along links, as any step that must not be looked at does', () => {
    const mayInspect = (step: string) => step !== project.path;
    expect(followLinks(project.file('out/a'), [], mayInspect)).toBe(project.file('out/a'));
    expect(followLinks(project.file('out/a'))).toBe(join(home.path, 'notes/deep/a'));
  });
});
