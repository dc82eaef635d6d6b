import { expect, it } from 'vitest';
import { TestHost } from '../support/host';
import { linesReceived, verbatim } from '../support/verbatim';
import { run } from './program';

const id = '1234567890123456789';
const result = `{"content":[],"structuredContent":{"id":${id},"idText":"${id}"}}`;

function project() {
  const host = new TestHost();
  host.project.servers({ db: verbatim(host.project) });
  return host;
}

it('refuses a long number by its digits, and sends a large one that keeps them', async () => {
  const host = project();
  const refused = await run(host, ['call', '--trust', 'mcp__db__find', '-'], `{"id":${id}}`);
  expect([refused.code, refused.stderr]).toEqual([2, expect.stringContaining(`The number ${id} cannot`)]);
  expect(linesReceived(host.project)).toBe('');
  await run(host, ['call', '--trust', 'mcp__db__find', '{"id":1000000000000000000}']);
  expect(linesReceived(host.project)).toContain('{"id":1000000000000000000}');
});

it('prints a result with the digits and the types that the server sent', async () => {
  const call = ['call', '--trust', 'mcp__db__say', JSON.stringify({ result })];
  const printed = async (...flags: string[]) =>
    (await run(project(), [...call, ...flags])).stdout.replace(/\s/g, '');
  expect(await printed('--json')).toBe(result);
  expect(await printed()).toBe(`{"id":${id},"idText":"${id}"}`);
});

it('compares every digit of a saved call, and does not run one whose arguments would change', async () => {
  const host = project();
  const say = (name: string, structured: string) =>
    `{"name":"${name}","tool":"mcp__db__say","arguments":${JSON.stringify({ result })},"expect":{"structured":${structured}}}`;
  const find = (number: string) => `{"tool":"mcp__db__find","arguments":{"id":${number}}}`;
  const test = (...calls: string[]) => {
    host.project.write('db.mcp-calls.json', `{"version":1,"calls":[${calls.join(',')}]}`);
    return run(host, ['test', '--trust']);
  };

  expect(await test(say('same', `{"id":${id}}`), find('1000000000000000000'))).toMatchObject({ code: 0 });
  const { code, stdout } = await test(say('next', '{"id":1234567890123456790}'), find(id));
  expect(code).toBe(1);
  expect(stdout).toContain('The structured content differs.');
  expect(stdout).toContain(`The number ${id} cannot be sent`);
  expect(linesReceived(host.project)).not.toContain('1234567890123456800');
});
