import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import manifest from '../../package.json';
import { root } from '../support/project';

const { commands, configuration, menus } = manifest.contributes;
const inPalette = commands.filter(
  ({ command }) => !menus.commandPalette.some((item) => item.command === command && item.when === 'false'),
);
const read = (path: string) => readFileSync(join(root, path), 'utf8');
const docs = readdirSync(join(root, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : []));
const walkthrough = readdirSync(join(root, 'media/walkthrough')).map((name) => `media/walkthrough/${name}`);
const pages = ['README.md', ...docs, ...walkthrough];

/** The first two cells of each row whose start fits. */
const rowsOf = (path: string, start: RegExp) =>
  read(path)
    .split('\n')
    .filter((line) => start.test(line))
    .map((line) =>
      line
        .split('|')
        .slice(1, 3)
        .map((cell) => cell.replaceAll('`', '').trim()),
    );

it('lists every setting with its default', () => {
  const settings = configuration.flatMap(({ properties }) => Object.entries(properties));
  expect(rowsOf('docs/reference.md', /^\| `patchbay\./)).toEqual(
    settings.map(([name, setting]) => [name, JSON.stringify(setting.default)]),
  );
});

it('lists every command with its title', () => {
  expect(rowsOf('docs/reference.md', /^\| [^`]+\| `patchbay\./)).toEqual(
    commands.map(({ title, command }) => [title, command]),
  );
});

it('maps every folder of the source', () => {
  const foldersIn = (path: string) =>
    readdirSync(join(root, path), { withFileTypes: true }).flatMap((item) =>
      item.isDirectory() ? `${path}/${item.name}` : [],
    );
  const parents = ['src', 'src/core', 'src/vscode'];
  const folders = parents.flatMap(foldersIn).filter((folder) => !parents.includes(folder));
  expect(
    rowsOf('docs/architecture.md', /^\| `src\//)
      .map(([folder]) => folder)
      .sort(),
  ).toEqual(folders.sort());
});

it("has every page in the README's table", () => {
  expect(docs.filter((page) => !read('README.md').includes(`](${page})`))).toEqual([]);
});

it.each(pages)(
  '%s sends the reader to the palette only for what is there, and its links lead somewhere',
  (page) => {
    const titles = [...read(page).matchAll(/\*\*Patchbay: (.+?)\*\*/g)].map(([, title]) => title);
    expect(titles.filter((title) => !inPalette.some((command) => command.title === title))).toEqual([]);

    const anchorsOf = (path: string) =>
      [...read(path).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
        heading
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-'),
      );
    const broken = [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].filter(
      ([, file, anchor]) => {
        const path = file ? join(dirname(page), file) : page;
        return !existsSync(join(root, path)) || (anchor !== undefined && !anchorsOf(path).includes(anchor));
      },
    );
    expect(broken.map(([link]) => link)).toEqual([]);
  },
);
