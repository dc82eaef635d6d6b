import { describe, expect, it } from 'vitest';
import { everything } from '../../support/project';
import { numbered, openWith, permissiveHost, textOf } from './setting';

const model = { caller: 'model' } as const;
const titled = { type: 'object', properties: { title: { type: 'string' } }, required: ['title'] };

describe('search', () => {
  it('gives five tools with their schemas, or as many as asked for up to twenty', async () => {
    const { tools, register } = await openWith();
    register('notes', { add_note: { description: 'Adds a note.', parameters: titled } });
    register('many', numbered(30));
    const { result, tools: found } = await tools.search({ query: 'add a note' }, { caller: 'model' });
    expect(found[0].fullName).toBe('mcp__notes__add_note');
    expect(textOf(result)).toContain(
      `## mcp__notes__add_note\nAdds a note.\nArguments: ${JSON.stringify(titled)}`,
    );
    expect((await tools.search({ query: 'tool' }, { caller: 'model' })).tools).toHaveLength(5);
    expect((await tools.search({ query: 'tool', limit: 1000 }, { caller: 'model' })).tools).toHaveLength(20);
  });

  it('ranks an exact name first, full or short', async () => {
    const { tools, register } = await openWith();
    register('notes', { get: {}, get_notes: { description: 'Get, get, get the notes.' } });
    for (const query of ['get', 'mcp__notes__get'])
      expect((await tools.search({ query }, { caller: 'model' })).tools[0].name).toBe('get');
  });

  it('selects by full and short names, and explains a name that it does not have', async () => {
    const { tools, register } = await openWith();
    register('notes', ['add', 'remove', 'list']);
    const { result, tools: found } = await tools.search(
      {
        query: 'select:add, mcp__notes__list,mcp__notes__remov,',
      },
      { caller: 'model' },
    );
    expect(found.map(({ name }) => name)).toEqual(['add', 'list']);
    expect(textOf(result)).toContain(
      'No tool "mcp__notes__remov" is on offer. Did you mean mcp__notes__remove',
    );
  });

  it('lists servers and tools for an empty query, and says which servers need the user', async () => {
    const host = permissiveHost({ servers: { broken: { command: process.execPath, args: ['-e', ''] } } });
    host.approveAll = false;
    const { tools, register, set } = await openWith({ pending: { tools: [{ name: 'unseen' }] } }, host);
    register('notes', ['add', 'remove']);
    await set({ disallowedTools: ['mcp__notes__remove'] });
    const text = textOf((await tools.search({ query: ' ' }, { caller: 'model' })).result);
    expect(text).toMatch(/^notes: add$/m);
    expect(text).toContain("pending: waiting for the user's approval.");
    expect(text).toMatch(/^broken: failed\. \S/m);
    expect(host.project.starts('pending')).toEqual([]);
  });

  it.each([{ query: 7 }, { query: 'a', limit: 0 }, { query: 'a', limit: 'all' }])(
    'refuses %j',
    async (input) => {
      const { tools } = await openWith();
      const { result } = await tools.search(input, { caller: 'model' });
      expect(result.isError).toBe(true);
      expect(textOf(result)).toMatch(/^"(query|limit)" must be/);
    },
  );
});

describe('call', () => {
  it('hands on a small result as it is, an error of the tool included', async () => {
    const { tools, register } = await openWith();
    const reply = { isError: true, content: [{ type: 'text', text: '  No such note.\n' }] };
    register('notes', { read: { handler: () => reply } });
    expect(await tools.call('mcp__notes__read', {}, model)).toBe(reply);
  });

  it.each([
    ['no name', undefined, {}, '"name" must be'],
    ['a wrong name', 'mcp__notes__ad', {}, 'Did you mean mcp__notes__add'],
    ['wrong arguments', 'add', { title: 1 }, `arguments that fit: ${JSON.stringify(titled)}`],
    ['arguments that are no object', 'mcp__notes__add', [], 'must be a JSON object'],
    ['a denied tool', 'mcp__notes__wipe', {}, 'The deny rule "mcp__notes__wipe" in user settings'],
    ['a refusal by the user', 'mcp__notes__add', { title: 'a' }, 'The user refused mcp__notes__add'],
  ])('answers %s with an error that says what to do', async (_name, name, args, text) => {
    const host = permissiveHost({ permissionMode: 'default', disallowedTools: ['mcp__notes__wipe'] });
    const { tools, register } = await openWith({}, host);
    register('notes', { add: { parameters: titled }, wipe: {} });
    const result = await tools.call(name, args, model);
    expect(result.isError).toBe(true);
    expect(textOf(result)).toContain(text);
  });

  it('answers a broken connection with an error', async () => {
    const { tools } = await openWith({ frail: { tools: [{ name: 'crash', does: 'crash' }] } });
    const result = await tools.call('mcp__frail__crash', {}, model);
    expect(result.isError).toBe(true);
    expect(textOf(result)).toMatch(/^frail: .*\b3\b/);
  });
});

describe('readResource', () => {
  it('lists resources and templates, and reads one', async () => {
    const host = permissiveHost();
    host.project.servers({ everything });
    const { tools } = await openWith({}, host);
    const listed = textOf(await tools.readResource({ server: 'everything' }, model));
    expect(listed).toContain('"uriTemplate"');
    const { uri } = JSON.parse(listed.split('\n')[0]);
    const read = await tools.readResource({ server: 'everything', uri }, model);
    expect(textOf(read)).toContain(`Resource ${uri}:\n#`);
    const missing = await tools.readResource({ server: 'everything', uri: 'demo://none' }, model);
    expect(textOf(missing)).toContain('Leave out "uri"');
  });

  it.each([
    [{}, '"server" must be a name. The servers are: notes.'],
    [{ server: 'nope' }, 'There is no server "nope". The servers are: notes.'],
    [{ server: 'notes', uri: 1 }, '"uri" must be a string.'],
    [{ server: 'closed', uri: 'a://b' }, 'The deny rule "mcp__closed"'],
  ])('answers %j with an error', async (input, text) => {
    const host = permissiveHost({ disallowedTools: ['mcp__closed'] });
    const { tools } = await openWith({ notes: {}, closed: {} }, host);
    const result = await tools.readResource(input, model);
    expect(result.isError).toBe(true);
    expect(textOf(result)).toContain(text);
  });
});

it('rejects only when cancelled', async () => {
  const { tools } = await openWith({ slow: { tools: [{ name: 'wait', does: 'wait' }] } });
  const cancel = new AbortController();
  const options = { ...model, signal: cancel.signal, onProgress: () => cancel.abort() };
  const cancelled = { kind: 'cancelled' };
  await expect(tools.call('mcp__slow__wait', {}, options)).rejects.toMatchObject(cancelled);
  await expect(
    tools.search({ query: 'wait' }, { caller: 'model', signal: cancel.signal }),
  ).rejects.toMatchObject(cancelled);
  await expect(tools.readResource({ server: 'slow' }, options)).rejects.toMatchObject(cancelled);
});
