import { truncateSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Excerpt } from '../../../src/core/config/jsonc/excerpt';
import { mcpMembersOf, parseClaudeState } from '../../../src/core/config/sources/claude-state';
import type { Core } from '../../../src/core/service/core';
import { open } from '../../support/core';
import { TestHost } from '../../support/host';
import { Project } from '../../support/project';

const runs = (command: string) => ({ mcpServers: { [command]: { command } } });
const ids = (bay: Core) => bay.servers.all.map(({ id }) => id);
const keyOf = (path: string) => path.replaceAll('\\', '/');

describe('a large .claude.json', () => {
  const history = Array.from({ length: 40_000 }, () => ({ display: 'é "mcpServers": { \\ '.repeat(5) }));
  const state = (host: TestHost, user: string, more = {}) => ({
    projects: { '/other': { history, ...runs('other') }, [keyOf(host.project.path)]: runs('local'), ...more },
    ...runs(user),
  });

  it('is read over many turns of the event loop, and is a change only where its servers differ', async () => {
    const host = new TestHost();
    const path = host.claude.write('.claude.json', state(host, 'one'));
    const bay = await open(host);
    expect(ids(bay)).toEqual(['local', 'one']);
    let [changes, turns, isReading] = [0, 0, true];
    bay.config.onDidChange(() => changes++);

    host.claude.write('.claude.json', { numStartups: 2, ...state(host, 'one') });
    const countTurn = (): unknown => isReading && (turns++, setImmediate(countTurn));
    countTurn();
    await bay.config.reload(path);
    isReading = false;
    expect(turns).toBeGreaterThan(20);
    expect(changes).toBe(0);

    await bay.config.reload(host.claude.write('.claude.json', state(host, 'two')));
    expect(ids(bay)).toEqual(['local', 'two']);
  });

  it('builds up no queue of readings when it is rewritten often', async () => {
    const host = new TestHost();
    const bay = await open(host);
    const path = host.claude.write('.claude.json', state(host, 'one'));
    const readings = new Set(Array.from({ length: 100 }, () => bay.config.reload(path)));
    await Promise.all(readings);
    expect(readings.size).toBe(1);
    expect(ids(bay)).toEqual(['local', 'one']);
  });

  it('keeps its servers while it is cut short, and gives those of a folder that is opened later', async () => {
    const host = new TestHost();
    const later = new Project();
    const path = host.claude.write(
      '.claude.json',
      state(host, 'user', { [keyOf(later.path)]: runs('later') }),
    );
    const bay = await open(host);
    host.folders = [later.path];
    await bay.config.reload();
    expect(ids(bay)).toEqual(['later', 'user']);
    truncateSync(path, 2 ** 21);
    await bay.config.reload(path);
    expect(ids(bay)).toEqual(['later', 'user']);
    expect(bay.config.current.faults).toMatchObject([{ reason: 'It ends in the middle of a value.' }]);
  });

  const excerptOf = (content: Buffer, size: number) => {
    const excerpt = new Excerpt(mcpMembersOf(['/é"']));
    for (let at = 0; at < content.length; at += size) excerpt.push(content.subarray(at, at + size));
    return Buffer.from(excerpt.end());
  };
  const text = fc.string({ unit: fc.constantFrom('{', ']', '"', '\\', 'é', ':', ',', '//', '/*') });
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 4 }, text, fc.nat(), fc.array(tie('value'), { maxLength: 2 }), tie('object')),
    object: fc.dictionary(fc.constantFrom('projects', 'mcpServers', '/é"', 'a'), tie('value')),
  }));
  const part = fc.record(
    { mcpServers: value, history: value, disabledMcpServers: value },
    { requiredKeys: [] },
  );
  const projects = fc.oneof(value, fc.dictionary(fc.constantFrom('/é"', '/b'), fc.oneof(part, value)));
  const files = fc.record({ tips: value, projects, mcpServers: value, last: value }, { requiredKeys: [] });
  const gaps = fc.constantFrom('', '\n', '\r\n\t', ' // "}\n', '/** ", **/');

  it('gives what a whole parse gives, however it is laid out and cut into chunks', () => {
    const oursIn = (content: Buffer) => {
      const { projects: all, ...user } = parseClaudeState(content)!;
      return [user, { ...(all as Record<string, object>)['/é"'] }];
    };
    fc.assert(
      fc.property(files, gaps, fc.integer({ min: 1, max: 40 }), fc.boolean(), (data, gap, size, hasBom) => {
        const json = JSON.stringify(data, null, 1).replaceAll('\n', () => gap);
        const content = Buffer.from((hasBom ? '\uFEFF' : '') + json + gap);
        expect(oursIn(excerptOf(content, size))).toEqual(oursIn(content));
      }),
      { numRuns: 500 },
    );
  });

  it('is never taken for whole when it is cut short', () => {
    fc.assert(
      fc.property(files, fc.nat(), (data, cut) => {
        const content = Buffer.from(JSON.stringify(data));
        expect(() => excerptOf(content.subarray(0, 1 + (cut % (content.length - 1))), 7)).toThrow(/middle/);
      }),
    );
  });
});

describe.each([
  ['project', '.mcp.json', 16],
  ['project', '.claude/settings.json', 16],
  ['project', '.vscode/settings.json', 16],
  ['claude', '.claude.json', 256],
] as const)('the limits of %s/%s', (place, name, megabytes) => {
  const faultsOf = async (host: TestHost) =>
    (await open(host)).config.current.faults.map(({ reason }) => reason);

  it.each([
    ['', 6000],
    ['// A comment\n', 6000],
    ['', 400_000],
  ])('refuse nesting over 500, after %j and %i deep', async (lead, depth) => {
    const host = new TestHost();
    const deep = '['.repeat(depth) + ']'.repeat(depth);
    host[place].write(name, `${lead}{"patchbay.askTools": [], "mcpServers": {"a": {"args": ${deep}}}}`);
    expect(await faultsOf(host)).toEqual([expect.stringContaining('nested more than 500 deep')]);
  });

  it(`refuse more than ${megabytes} MB`, async () => {
    const host = new TestHost();
    truncateSync(host[place].write(name, '{}'), megabytes * 2 ** 20 + 1);
    expect(await faultsOf(host)).toEqual([`It is larger than ${megabytes} MB. Make it smaller.`]);
  });
});
