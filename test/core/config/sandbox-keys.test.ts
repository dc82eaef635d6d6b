import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { entryFingerprint, fingerprintVersion } from '../../../src/core/config/entries/fingerprint';
import { parseConfig } from '../../../src/core/config/entries/parse';
import { applyTextEdits } from '../../../src/core/config/jsonc/text';
import type { Problem } from '../../../src/core/lint/problem';
import { fileOf, source, summary } from '../lint-setting';

const plain = { type: 'stdio', command: 'node', args: [], env: {} };
const on = { sandboxEnabled: true };
const denial = { filesystem: { denyRead: ['secrets'] } };
const hosts = { network: { allowedDomains: ['a.example'] } };

const textOf = (keys: object) => fileOf({ command: 'node', ...keys });
const entryIn = (text: string) => parseConfig(text, source).entries[0]?.entry;
const problemsIn = (text: string) => parseConfig(text, source).problems;

function fixed(text: string, problem: Problem | undefined): string {
  const [fix] = problem?.fixes ?? [];
  if (fix?.kind !== 'edit') throw new Error(`No fix for: ${problem?.message}`);
  return applyTextEdits(text, fix.edits);
}

describe('an entry', () => {
  it('keeps both keys', () => {
    const keys = { ...on, sandbox: { ...denial, ...hosts } };
    expect([entryIn(textOf(keys)), problemsIn(textOf(keys))]).toEqual([{ ...plain, ...keys }, []]);
  });

  it('keeps its lists while the sandbox is off, since a setting may turn it on', () => {
    const sandbox = { ...denial, network: 7 };
    expect(entryIn(textOf({ sandboxEnabled: false, sandbox }))).toEqual({ ...plain, sandbox: denial });
  });

  it.each<[object, string, object?]>([
    [{ sandboxEnabled: 'true' }, 'value.type "true"'],
    [{ sandbox_enabled: true }, 'key.misspelt "sandbox_enabled"'],
    [{ sandbox: true }, 'key.misspelt "sandbox"'],
    [{ sandbox: { enabled: true, ...denial } }, 'key.misspelt "enabled"', denial],
    [{ ...on, sandbox: false }, 'key.ignored "sandbox"'],
    [{ ...on, sandbox: { filesystem: { denyRead: 'secrets' } } }, 'value.type "secrets"', denial],
    [{ ...on, sandbox: { filesystem: { deny_read: ['secrets'] } } }, 'key.misspelt "deny_read"', denial],
    [{ ...on, sandbox: { fileSystem: denial.filesystem } }, 'key.misspelt "fileSystem"', denial],
    [{ ...on, sandbox: denial.filesystem }, 'key.nested "denyRead"', denial],
    [{ ...on, sandbox: { network: denial.filesystem } }, 'key.nested "denyRead"', denial],
    [{ ...on, ...denial }, 'key.nested "filesystem"', denial],
    [{ ...on, sandbox: { filesystem: { allowRead: ['~/.ssh'] } } }, 'key.ignored "allowRead"'],
    [
      { ...on, sandbox: { filesystem: { denyRead: ['a'], deny_read: ['b'] } } },
      'key.misspelt "deny_read"',
      { filesystem: { denyRead: ['a', 'b'] } },
    ],
  ])('reads %j as it is meant, with a fix', (keys, warning, sandbox) => {
    const text = textOf(keys);
    expect(summary(text, problemsIn(text))).toEqual([`warning ${warning}`]);
    const after = fixed(text, problemsIn(text)[0]);
    expect(problemsIn(after)).toEqual([]);
    for (const each of [text, after]) expect(entryIn(each)).toEqual({ ...plain, ...on, sandbox });
  });

  it.each<[object, string]>([
    [{ sandboxEnabled: 'yes' }, 'value.type "yes"'],
    [{ sandboxEnabled: 1 }, 'value.type 1'],
    [{ sandboxEnabeld: true }, 'key.misspelt "sandboxEnabeld"'],
    [{ sandboxed: true }, 'key.misspelt "sandboxed"'],
    [{ enableSandbox: true }, 'key.misspelt "enableSandbox"'],
    [{ sandbx: true }, 'key.misspelt "sandbx"'],
    [{ ...on, sandbx: denial }, 'key.misspelt "sandbx"'],
    [{ ...on, sandbox: 'strict' }, 'value.type "strict"'],
    [{ ...on, sandbox: { filesystem: { denyRaed: ['a'] } } }, 'key.misspelt "denyRaed"'],
    [{ ...on, sandbox: { network: { blockedHosts: ['a'] } } }, 'key.unknown "blockedHosts"'],
    [{ ...on, sandbox: { network: false } }, 'value.type false'],
    [{ ...on, sandbox: { filesystem: { denyRead: ['a', 7] } } }, 'value.type 7'],
  ])('does not load with %j, and loads in a sandbox after the fix', (keys, error) => {
    const text = textOf(keys);
    expect([entryIn(text), summary(text, problemsIn(text))]).toEqual([undefined, [`error ${error}`]]);
    expect(entryIn(fixed(text, problemsIn(text)[0]))).toMatchObject(on);
  });

  it.each([{ sandboxEnabled: 'no' }, { sandboxEnabeld: false }, { noSandbox: true }, { sandboxId: 'a' }])(
    'loads without a sandbox with %j',
    (keys) => expect(entryIn(textOf(keys))).toEqual(plain),
  );

  it('says that a remote server has no sandbox', () => {
    const text = fileOf({ type: 'http', url: 'https://a.example', ...on, sandbox: { a: 1 } });
    expect(entryIn(text)).toEqual({ type: 'http', url: 'https://a.example', headers: {} });
    expect(summary(text, problemsIn(text))).toEqual([
      'warning key.other-transport "sandboxEnabled"',
      'warning key.other-transport "sandbox"',
    ]);
  });
});

describe('the sandbox at the root of a file', () => {
  const servers = { a: { command: 'node', ...on, sandbox: hosts }, b: { command: 'node' } };
  const entriesOf = (file: object) => parseConfig(JSON.stringify(file), source).entries;

  it.each([{ mcpServers: servers }, { servers }, servers])('adds to the entries that turn it on', (file) => {
    expect(entriesOf({ ...file, sandbox: denial }).map(({ entry }) => entry)).toEqual([
      { ...plain, ...on, sandbox: { ...denial, ...hosts } },
      plain,
    ]);
  });

  it('keeps only those from loading when it cannot be read', () => {
    const [a, b] = entriesOf({ mcpServers: servers, sandbox: { filesystem: { denyRaed: [] } } });
    expect([a?.entry, b?.entry]).toEqual([undefined, plain]);
    expect(a?.fault).toContain('Did you mean "denyRead"?');
  });

  it('holds among the servers too, and a fix moves it out', () => {
    const text = JSON.stringify({ mcpServers: { ...servers, sandbox: denial } }, null, 2);
    expect(summary(text, problemsIn(text))).toEqual(['warning key.nested "sandbox"']);
    expect(entryIn(text)).toMatchObject({ sandbox: denial });
    expect(JSON.parse(fixed(text, problemsIn(text)[0]))).toEqual({ mcpServers: servers, sandbox: denial });
  });

  it('is no server of that name', () => {
    expect(entriesOf({ sandbox: { command: 'node' } }).map(({ entry }) => entry)).toEqual([plain]);
  });
});

describe('any value of "sandbox"', () => {
  const key = fc.constantFrom(
    ...'filesystem network allowWrite denyRead deny_read denyRaed allowRead deniedDomains other'.split(' '),
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(7, null, 'kept', ['kept'], [7], []),
      fc.dictionary(key, tie('value'), { maxKeys: 3 }),
      fc.dictionary(key, tie('value'), { maxKeys: 3 }),
    ),
  }));
  const runs = { seed: 1, numRuns: 300 };

  it('leaves an entry that does not turn it on loaded, with its fingerprint', () => {
    fc.assert(
      fc.property(value, (sandbox) => {
        const entry = entryIn(textOf({ sandbox }));
        expect(entry).not.toHaveProperty('sandboxEnabled');
        expect(entryFingerprint(entry, fingerprintVersion)).toBe(entryFingerprint(plain, fingerprintVersion));
      }),
      runs,
    );
  });

  it('never loads without its sandbox, and the fixes lead to an entry with no problem', () => {
    fc.assert(
      fc.property(value, (sandbox) => {
        let text = textOf({ ...on, sandbox });
        const first = entryIn(text);
        for (let left = 60; left > 0 && problemsIn(text).length > 0; left--)
          text = fixed(
            text,
            problemsIn(text).find(({ fixes }) => fixes.length > 0),
          );
        expect(problemsIn(text)).toEqual([]);
        expect(entryIn(text)).toMatchObject(on);
        if (first) expect(entryIn(text)).toEqual(first);
      }),
      runs,
    );
  });
});
