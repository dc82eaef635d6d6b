import { expect, it } from 'vitest';
import { toClaudeCommand } from '../../src/core/authoring/claude-command';
import { importServers } from '../../src/core/authoring/import';
import { withOwnSandboxes } from '../../src/core/authoring/own-sandbox';
import { readServerInput } from '../../src/core/authoring/read-input';
import { rawEntry } from '../../src/core/config/entries/edits';
import { parseConfig } from '../../src/core/config/entries/parse';
import { fileOf, source } from './lint-setting';

const denial = { filesystem: { denyRead: ['${workspaceFolder}/secrets'] } };
const hosts = { network: { allowedDomains: ['a.example'] } };
const plain = { type: 'stdio', command: 'node' };
const enabled = { ...plain, sandboxEnabled: true };
const servers = { a: enabled, b: plain };

it.each([
  ["VS Code's file", { servers, sandbox: denial }],
  ["VS Code's settings", { mcp: { servers, sandbox: denial } }],
  ['a flat map', { sandbox: denial, ...servers }],
  ['a file with a misplaced brace', { servers: { ...servers, sandbox: denial } }],
])('imports the sandbox of %s into the entries that turn it on', (_name, file) => {
  const { drafts, faults } = importServers(JSON.stringify(file));
  expect([drafts.map(({ value }) => value), faults]).toEqual([[{ ...enabled, sandbox: denial }, plain], []]);
  expect(drafts.map(({ notes }) => notes)).toEqual([[expect.stringContaining('outside it')], []]);
});

it('imports no entry whose sandbox cannot be read', () => {
  const { drafts, faults } = importServers(JSON.stringify({ servers, sandbox: { network: { deny: [] } } }));
  expect(drafts.map(({ name, notes }) => [name, notes])).toEqual([['b', []]]);
  expect(faults).toEqual([expect.stringContaining('"deny" is not a key of the sandbox')]);
});

it('pastes other spellings in the usual form, and names only what is dropped', () => {
  const sandbox = { enabled: true, allowed_domains: 'a.example', filesystem: { allowRead: ['~/.aws'] } };
  const [draft] = readServerInput(JSON.stringify({ ...plain, sandbox })).drafts;
  expect(draft?.value).toEqual({ ...enabled, sandbox: hosts });
  expect(draft?.notes.filter((note) => note.includes('dropped'))).toEqual([
    expect.stringContaining('"allowRead"'),
  ]);
});

it('keeps the sandbox in a line for Claude Code, and reads it back', () => {
  const value = { ...enabled, sandbox: hosts };
  const { entry } = parseConfig(fileOf(value), source).entries[0]!;
  expect(readServerInput(toClaudeCommand('a', entry!, 'user')).drafts[0]?.value).toEqual(value);
});

it.each([
  [enabled, denial],
  [{ ...plain, sandbox: true }, denial],
  [
    { ...plain, sandbox: { enabled: true, ...hosts } },
    { ...denial, ...hosts },
  ],
])("gives %j the file's lists before it moves", (a, sandbox) => {
  const text = JSON.stringify({ mcpServers: { a, b: plain, c: enabled }, sandbox: denial }, null, 2);
  const ready = withOwnSandboxes(text, source, ['a', 'b']);
  expect(['a', 'b', 'c'].map((name) => rawEntry(ready, source, name))).toEqual([
    { ...enabled, sandbox },
    plain,
    enabled,
  ]);
});

it("moves no entry away from a file's sandbox that cannot be read", () => {
  const text = JSON.stringify({ mcpServers: servers, sandbox: { filesystem: { denyRaed: ['a'] } } });
  expect(() => withOwnSandboxes(text, source, ['a'])).toThrow('Did you mean "denyRead"?');
  expect(withOwnSandboxes(text, source, ['b'])).toBe(text);
});
