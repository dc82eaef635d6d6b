import { expect, it } from 'vitest';
import { callText, open } from '../support/core';
import { TestHost } from '../support/host';
import { everything, filesystem } from '../support/project';

it('takes a .mcp.json from approval to a call, under its rules', async () => {
  const host = new TestHost();
  const { project } = host;
  project.write('note.txt', 'hello');
  project.servers({ everything, files: filesystem('.'), notes: project.scripted('notes', {}) });
  project.write('.claude/settings.json', { permissions: { deny: ['mcp__files__write_file'] } });
  const bay = await open(host);
  expect(bay.servers.all.map(({ status }) => status)).toEqual(Array(3).fill('pending-approval'));
  expect(project.starts('notes')).toEqual([]);

  await bay.servers.approve(bay.config.current.definitions);
  expect(bay.servers.all.map(({ status }) => status)).toEqual(Array(3).fill('disconnected'));
  expect(await callText(bay, 'mcp__everything__echo', { message: 'hi' })).toBe('Echo: hi');
  expect(await callText(bay, 'mcp__files__read_text_file', { path: 'note.txt' })).toBe('hello');
  await expect(callText(bay, 'mcp__files__write_file', { path: 'x', content: '' })).rejects.toThrow(
    'The deny rule "mcp__files__write_file" in .claude/settings.json matches.',
  );
  expect(project.has('x')).toBe(false);
});
