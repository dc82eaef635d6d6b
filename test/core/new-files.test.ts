import { chmodSync, readdirSync, statSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { editOnDisk, removeCreated } from '../../src/core/config/jsonc/edit-on-disk';
import { setValue } from '../../src/core/config/entries/edits';
import { Project } from '../support/project';

const write = (path: string) => editOnDisk(path, (text) => setValue(text, ['a'], 1));
const modeOf = (path: string) => statSync(path).mode & 0o777;

describe.skipIf(process.platform === 'win32')('the mode of a file', () => {
  it.each(['.claude.json', '.claude/settings.local.json'])('is 0600 for a new %s', async (name) => {
    const path = new Project().file(name);
    await write(path);
    expect(modeOf(path)).toBe(0o600);
  });

  it('is the usual one for a new shared file, and stays for one that exists', async () => {
    const project = new Project();
    const existing = project.write('.claude.json', {});
    const usual = modeOf(existing);
    chmodSync(existing, 0o640);
    await Promise.all([write(existing), write(project.file('.mcp.json'))]);
    expect([modeOf(existing), modeOf(project.file('.mcp.json'))]).toEqual([0o640, usual]);
  });
});

describe('taking back a first write', () => {
  it('leaves neither the file nor the folders that it made', async () => {
    const project = new Project();
    const path = project.file('a/b/.claude.json');
    expect(await removeCreated(path, await write(path))).toBe(true);
    expect(readdirSync(project.path)).toEqual([]);
  });

  it('keeps a folder that was there before, or has got another file', async () => {
    const project = new Project();
    const before = new Project(project.file('before'));
    const [first, second] = [before.file('x.json'), project.file('made/x.json')];
    const changes = [await write(first), await write(second)];
    project.write('made/other.txt', 'mine');
    await removeCreated(first, changes[0]);
    await removeCreated(second, changes[1]);
    expect(readdirSync(project.path, { recursive: true }).map(String).sort()).toEqual([
      'before',
      'made',
      expect.stringMatching(/other\.txt$/),
    ]);
  });

  it('keeps a file that was there before, or has changed since', async () => {
    const project = new Project();
    const [empty, changed] = [project.write('empty.json', ''), project.file('changed.json')];
    const changes = [await write(empty), await write(changed)];
    project.write('changed.json', { b: 2 });
    expect([await removeCreated(empty, changes[0]), await removeCreated(changed, changes[1])]).toEqual([
      false,
      false,
    ]);
    expect(readdirSync(project.path).sort()).toEqual(['changed.json', 'empty.json']);
  });
});

it('makes no folder for an edit that changes nothing, or fails', async () => {
  const project = new Project();
  await editOnDisk(project.file('a/x.json'), () => []);
  const fail = () => {
    throw new Error('No edit');
  };
  await expect(editOnDisk(project.file('b/x.json'), fail)).rejects.toThrow('No edit');
  expect(readdirSync(project.path)).toEqual([]);
});
