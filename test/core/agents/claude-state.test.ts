import fc from 'fast-check';
import { expect, it } from 'vitest';
import { claudeStateExcerpt } from '../../../src/core/agents/hook/claude-state';
import { TestHost } from '../../support/host';
import { verdict } from './setting';

const text = fc.string({
  unit: fc.constantFrom('{', '}', '"', '\\', 'é', ':', '"mcpServers": {', '"projects": {'),
});
const servers = fc.dictionary(
  fc.constantFrom('a', 'mcpServers', 'projects', '/b'),
  fc.record({ command: text }),
  {
    noNullPrototype: true,
  },
);
const paths = ['/a', '/a/é', 'C:\\a'];
const part = fc.record(
  { history: fc.array(fc.record({ display: text })), mcpServers: servers },
  { requiredKeys: [] },
);
const parts = {
  tips: fc.record({ text, long: fc.nat(20_000).map((length) => '"}'.repeat(length)) }),
  mcpServers: servers,
  projects: fc.dictionary(fc.constantFrom(...paths), part),
  githubRepoPaths: fc.constant({ 'acme/a': paths }),
};
const inAnyOrder = fc
  .record(parts, { requiredKeys: ['tips'] })
  .chain((data) => fc.shuffledSubarray(Object.entries(data), { minLength: Object.keys(data).length }))
  .map(Object.fromEntries);

it('finds the same servers as a whole parse does', () => {
  const serversIn = (data: Record<string, never> | undefined, path: string) =>
    [data?.mcpServers, (data?.projects?.[path] as { mcpServers?: object } | undefined)?.mcpServers].map(
      (each) => each ?? {},
    );
  fc.assert(
    fc.property(inAnyOrder, fc.constantFrom(...paths), fc.constantFrom(0, 2), (data, path, indent) => {
      const json = JSON.stringify(data, null, indent);
      const excerpt = claudeStateExcerpt(Buffer.from(json), [path]);
      expect(serversIn(excerpt as never, path)).toEqual(serversIn(JSON.parse(json), path));
    }),
    { numRuns: 1000 },
  );
});

it("takes the project's private entry before the user's, and no other project's", async () => {
  const host = new TestHost();
  const only = (tool: string) => ({ mcpServers: { db: { command: 'x', tools: [tool] } } });
  host.claude.write('.claude.json', {
    ...only('user'),
    projects: { [host.project.path]: only('own'), '/elsewhere': only('other') },
  });
  const verdicts = ['own', 'user', 'other'].map((tool) => verdict(host, 'claude', `mcp__db__${tool}`));
  expect(await Promise.all(verdicts)).toEqual(['nothing', 'deny', 'deny']);
});

it('asks about a server that may be in a file that was cut short', async () => {
  const host = new TestHost();
  host.claude.write('.claude.json', '{ "mcpServers": { "db": { "command": "x" }');
  expect(await verdict(host, 'claude', 'mcp__db__list')).toBe('ask');
});
