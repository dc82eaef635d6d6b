import { describe, expect, it } from 'vitest';
import { applyTextEdits } from '../../src/core/config/jsonc/text';
import { lintFile } from '../../src/core/lint/file';
import { MachineProbe } from '../../src/core/lint/machine';
import type { Problem } from '../../src/core/lint/problem';
import { open } from '../support/core';
import { TestHost } from '../support/host';
import { check, fileOf, summary } from './lint-setting';

const disabledCodes = [
  'sandbox.unportable',
  ...(process.platform === 'win32' ? ['sandbox.unavailable'] : []),
];
const problemsIn = (text: string) => check(text, { disabledCodes });
const sandboxOf = (list: string, ...items: string[]) => ({
  [list.endsWith('Domains') ? 'network' : 'filesystem']: { [list]: items },
});
const entryOf = (sandbox: object) => ({ command: 'node', sandboxEnabled: true, sandbox });

function fixed(text: string, problem: Problem | undefined): string {
  const [fix] = problem?.fixes ?? [];
  return fix?.kind === 'edit' ? applyTextEdits(text, fix.edits) : text;
}

describe('an item', () => {
  it.each([
    ['allowedDomains', 'https://api.example.com/v1?a=b', 'error sandbox.item', ['api.example.com']],
    ['allowedDomains', 'http://localhost:80/', 'error sandbox.item', ['localhost:80']],
    ['allowedDomains', 'postgres://me@db.example:5432/a', 'error sandbox.item', ['db.example:5432']],
    ['allowedDomains', 'https://*.example.com/*', 'error sandbox.item', ['*.example.com']],
    ['allowedDomains', '.example.com', 'error sandbox.item', ['*.example.com']],
    ['allowedDomains', ' bücher.example. ', 'error sandbox.item', ['xn--bcher-kva.example']],
    ['allowedDomains', '::1', 'error sandbox.item', ['[::1]']],
    ['allowedDomains', '*', 'error sandbox.item', []],
    ['deniedDomains', '10.0.0.0/8', 'error sandbox.item', []],
    ['allowWrite', 'out/a/*.json', 'error sandbox.item', ['out/a']],
    ['denyRead', '', 'error sandbox.item', []],
    ['denyRead', '.\\secrets', 'warning sandbox.item', ['./secrets']],
    ['denyRead', 'secrets ', 'warning value.spaces', ['secrets']],
    ['denyRead', '$HOME/notes', 'warning variable.unexpanded', ['${HOME}/notes']],
    ['denyRead', '${NOT_SET}/a', 'warning variable.unset', ['${NOT_SET}/a']],
    ['denyRead', '/home/kim/notes', 'warning path.personal', [expect.stringMatching(/^\$\{\w+\}\/notes$/)]],
    ['allowWrite', '~', 'warning sandbox.grant', ['~']],
    ['allowWrite', '/', 'warning sandbox.grant', ['/']],
    ['allowWrite', '${userHome}/.ssh/known_hosts', 'warning sandbox.grant', []],
    ['allowWrite', '${workspaceFolder}/.git/hooks/**', 'warning sandbox.grant', []],
    ['allowWrite', '.mcp.json', 'warning sandbox.grant', []],
  ])('of %s such as %j is reported, and put right where that is plain', (list, item, found, after) => {
    const text = fileOf(entryOf(sandboxOf(list, item)));
    const problems = problemsIn(text);
    expect(problems.map(({ severity, code }) => `${severity} ${code}`)).toEqual([found]);
    expect(JSON.parse(fixed(text, problems[0])).mcpServers.a.sandbox).toEqual(sandboxOf(list, ...after));
  });

  it('that works is left alone', () => {
    const sandbox = {
      filesystem: {
        allowWrite: ['.', 'out/**', '${workspaceFolder}/a', '~/.cache/tool', '${SET}', '${NOT_SET:-b}'],
        denyRead: ['**/*.pem', '~'],
        denyWrite: ['.git/hooks'],
      },
      network: { allowedDomains: ['*.example.com', 'localhost:3000'], deniedDomains: ['*'] },
    };
    expect(problemsIn(fileOf(entryOf(sandbox)))).toEqual([]);
  });

  it('past the limit is reported once, counting those of the file', () => {
    const names = (from: number) => Array.from({ length: 150 }, (_, index) => `f${from + index}`);
    const text = JSON.stringify({
      sandbox: sandboxOf('denyRead', ...names(0)),
      mcpServers: { a: entryOf(sandboxOf('denyRead', ...names(100))) },
    });
    expect(summary(text, problemsIn(text))).toEqual(['error sandbox.item "f200"']);
  });

  it("of the file's sandbox is reported once for all its entries", () => {
    const text = JSON.stringify({
      sandbox: sandboxOf('allowedDomains', '*'),
      mcpServers: { a: entryOf({}), b: entryOf({}) },
    });
    expect(summary(text, check(text, { disabledCodes: disabledCodes.slice(1) }))).toEqual([
      'error sandbox.item "*"',
      'information sandbox.unportable "sandboxEnabled"',
    ]);
  });
});

describe('a sandbox', () => {
  it.each([
    [undefined, 'warning'],
    [false, 'hint'],
  ])('that is off by %s has no errors, and a fix turns it on', (sandboxEnabled, severity) => {
    const text = fileOf({ ...entryOf(sandboxOf('allowedDomains', '*')), sandboxEnabled });
    expect(summary(text, problemsIn(text))).toEqual([
      `${severity} sandbox.off "sandbox"`,
      'warning sandbox.item "*"',
    ]);
    const after = fixed(text, problemsIn(text)[0]);
    expect(summary(after, problemsIn(after))).toEqual(['error sandbox.item "*"']);
  });

  it('that grants nothing is reported too when it is off', () => {
    const text = fileOf({ command: 'node', sandbox: sandboxOf('allowedDomains') });
    expect(summary(text, problemsIn(text))).toEqual(['warning sandbox.off "sandbox"']);
  });

  it('at the root that no entry uses is reported', () => {
    const text = JSON.stringify({
      sandbox: sandboxOf('denyRead', 'a'),
      mcpServers: { a: { command: 'node' } },
    });
    expect(summary(text, problemsIn(text))).toEqual(['warning sandbox.off "sandbox"']);
  });

  it('cannot hold a container', () => {
    const text = fileOf({ command: 'docker', args: ['run', '-i', 'image'], sandboxEnabled: true });
    expect(summary(text, check(text, { disabledCodes: ['sandbox.unportable'] }))).toEqual([
      'warning sandbox.unavailable "sandboxEnabled"',
    ]);
  });
});

describe('with the settings', () => {
  async function found(host: TestHost, path: string, content: object): Promise<string[]> {
    const { service } = await open(host);
    const text = JSON.stringify(content);
    const problems = lintFile(path, text, service, new MachineProbe()).map(({ problem }) => problem);
    return summary(
      text,
      problems.filter(({ code }) => ![...disabledCodes, 'command.not-found'].includes(code)),
    );
  }
  const inEntry = (host: TestHost, a: object) =>
    found(host, host.project.file('.mcp.json'), { mcpServers: { a } });

  it("counts a sandbox as on when the user's turn it on", async () => {
    const host = new TestHost();
    host.userSettings.sandbox = { a: { sandboxEnabled: true } };
    const entry = { command: 'node', sandbox: sandboxOf('allowedDomains', '*') };
    expect(await inEntry(host, entry)).toEqual(['error sandbox.item "*"']);
  });

  it("names a grant that the user's list replaces", async () => {
    const host = new TestHost();
    host.userSettings.sandbox = { a: { sandbox: sandboxOf('allowedDomains', 'a.example') } };
    const entry = entryOf(sandboxOf('allowedDomains', 'A.example', 'b.example'));
    expect(await inEntry(host, entry)).toEqual(['information sandbox.grant "b.example"']);
  });

  it('expands no variable that may be a secret', async () => {
    const host = new TestHost();
    Object.assign(host.env, { API_TOKEN: 'a', DATA: 'b' });
    const entry = entryOf(sandboxOf('allowWrite', '${API_TOKEN}', '${DATA}'));
    expect(await inEntry(host, entry)).toEqual(['warning variable.unset "${API_TOKEN}"']);
  });

  const values = {
    a: { sandboxEnabled: true, sandbox: sandboxOf('allowWrite', 'out', '~/.ssh') },
    b: { sandboxEnabled: false, sandbox: sandboxOf('deniedDomains', 'http://b.example') },
  };

  it("checks the user's patchbay.sandbox", async () => {
    const host = new TestHost();
    const path = host.workspace().settings.find(({ shared }) => !shared)!.path;
    expect(await found(host, path, { 'patchbay.sandbox': values })).toEqual([
      'warning sandbox.grant "~/.ssh"',
      'warning sandbox.item "http://b.example"',
    ]);
  });

  it("says that a repository's cannot loosen", async () => {
    const host = new TestHost();
    const path = host.project.file('.vscode/settings.json');
    expect(await found(host, path, { patchbay: { sandbox: values } })).toEqual([
      'warning sandbox.grant "out"',
      'warning sandbox.grant "~/.ssh"',
      'warning sandbox.grant false',
      'warning sandbox.item "http://b.example"',
    ]);
  });
});
