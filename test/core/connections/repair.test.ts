import { describe, expect, it } from 'vitest';
import type { Core } from '../../../src/core/service/core';
import { callText, until } from '../../support/core';
import { namesOf, openHttp, openPlain, toolNamed } from './setting';

const text = (words: string) => ({ type: 'text', text: words });
const call = (bay: Core, name: string, args: object) =>
  bay.gate.call({ name: `mcp__srv__${name}`, arguments: args, caller: 'user' });
const nested = (depth: number, open = '{"a":', close = '}') =>
  `${open.repeat(depth)}{}${close.repeat(depth)}`;
const replyWith = (result: string) => `{"jsonrpc":"2.0","id":$id,"result":${result}}`;

describe.each([
  ['stdio', openPlain],
  ['an event stream', openHttp],
  ['a JSON body', (script = {}) => openHttp({ ...script, json: true })],
])('over %s', (_way, openServer) => {
  it('a slip in the envelope still answers the call', async () => {
    const { bay } = await openServer();
    const result = '"result":{"content":[{"type":"text","text":"ok"}]}';
    for (const envelope of [
      `"jsonrpc":"2.0","id":$id,"error":null,${result}`,
      `"jsonrpc":"2.0","id":"$id",${result}`,
      `"jsonrpc":2,"id":$id,"method":null,"took":3,${result}`,
      `"id":$id,${result}`,
      `"jsonrpc":"2.0",${result}`,
      `"jsonrpc":"2.0","id":$id,"result":null,"error":{"code":"-1","message":"ok"}`,
      `"jsonrpc":"2.0","id":$id,"error":"ok"`,
      `"jsonrpc":"2.0","id":$id,"error":{"code":0,"message":""},${result}`,
      `"jsonrpc":"2.0","method":"note","result":null,"error":null}{"jsonrpc":"2.0","id":$id,${result}`,
    ])
      expect(await callText(bay, 'mcp__srv__raw', { text: `{${envelope}}` }), envelope).toBe('ok');
  });

  it('a reply that cannot be read fails its call with what was seen', async () => {
    const { bay, server } = await openServer();
    await expect(call(bay, 'raw', { text: replyWith('{"structuredContent":{"mean":NaN}}') })).rejects.toThrow(
      /^srv: Its reply is not valid JSON \(.*NaN.*\), and the request may have run\./,
    );
    await expect(call(bay, 'raw', { text: '{"jsonrpc":"2.0","id":$id}' })).rejects.toThrow(
      'srv: Its reply is malformed: its result is nothing,',
    );
    expect(server.status).toBe('connected');
  });

  it('a result that is nested 6,000 deep is cut, and says so', async () => {
    const { bay } = await openServer();
    const deep = nested(6000);
    const result = await call(bay, 'raw', {
      text: replyWith(
        `{"content":[{"type":"text","text":"ok","_meta":${deep}},${deep}],"structuredContent":${deep}}`,
      ),
    });
    expect(result.content.map((block) => block.type === 'text' && block.text.slice(0, 50))).toEqual([
      'ok',
      expect.stringContaining('Content of an unknown kind'),
      'Part of this result was nested more than 256 level',
    ]);
    expect(JSON.stringify(result.structuredContent)).toContain('{"a":"…"}');
  });
});

it("gives a tool's result as it was plainly meant", async () => {
  const { bay } = await openPlain();
  const png = { type: 'image', mimeType: 'image/png', data: '+/+/' };
  const cases: [unknown, object][] = [
    ['done', { content: [text('done')] }],
    [[], { content: [] }],
    [
      { content: [{ type: 'text', content: 'a' }], _meta: { a: null } },
      { content: [text('a')], _meta: { a: null } },
    ],
    [
      { content: [], isError: 'Denied' },
      { content: [text('Denied')], isError: true },
    ],
    [
      { content: [], is_error: true },
      { content: [], isError: true },
    ],
    [{ content: [{ type: 'image', data: 'iVBO', mimeType: null }] }, { content: [{ ...png, data: 'iVBO' }] }],
    [
      { content: [{ type: 'image', source: { type: 'base64', media_type: 'image/png', data: '+/+/' } }] },
      { content: [png] },
    ],
    [[text('done')], { content: [text('done')] }],
    [{ content: 'done', _meta: [], structuredContent: [] }, { content: [text('done')] }],
    [
      { content: text('done'), isError: 'true' },
      { content: [text('done')], isError: true },
    ],
    [{ content: { 0: text('a'), 2: { text: 'b' } } }, { content: [text('a'), text('b')] }],
    [{ content: [null, 'a', { type: 'text', text: { n: 1 } }] }, { content: [text('a'), text('{"n":1}')] }],
    [
      { content: [{ ...text('a'), annotations: { priority: '0.5', audience: 'user' } }] },
      { content: [{ ...text('a'), annotations: { priority: 0.5, audience: ['user'] } }] },
    ],
    [{ content: [{ type: 'image', data: 'data:image/png;base64,+/+/' }] }, { content: [png] }],
    [{ content: [{ ...png, data: '-_-_' }] }, { content: [png] }],
    [{ content: null, structuredContent: [1] }, { content: [text('[1]')] }],
    [{ rows: 3 }, { rows: 3, content: [text('{"rows":3}')] }],
  ];
  for (const [result, meant] of cases)
    expect(await call(bay, 'reply', { result }), JSON.stringify(result)).toEqual(meant);
});

it('gives a result of many blocks whole and in order', async () => {
  const { bay } = await openPlain();
  const content = Array.from({ length: 5000 }, (_, n) => text(`${n}`));
  expect(await call(bay, 'reply', { result: { content } })).toEqual({ content });
});

it('repairs the slips of a schema at any depth, and checks calls by the result', async () => {
  const properties = {
    options: { type: 'object', properties: [], required: null, additionalProperties: [] },
    anything: [],
    size: { type: 'Integer', description: null, default: null, required: true },
    mode: { enum: { 0: 'a', 2: 'b' } },
    count: { type: 'int', enum: [], anyOf: [] },
    free: { type: '' },
  };
  const { bay, server } = await openPlain({
    tools: [
      {
        name: 'php',
        inputSchema: { type: 'object', properties: [], required: [] },
        annotations: [],
        _meta: [],
      },
      { name: 'inner', inputSchema: { properties }, annotations: { destructiveHint: 'true', title: {} } },
      { name: 'quoted', inputSchema: '{"type":"object","required":"id"}', icons: [{}], title: 5 },
      { name: 'scalar', inputSchema: { type: 'string' } },
    ],
  });
  expect(await callText(bay, 'mcp__srv__php')).toBe('{}');
  expect(server.catalog?.tools).toEqual([
    {
      name: 'php',
      inputSchema: { type: 'object', properties: {}, required: [] },
      annotations: {},
      _meta: {},
    },
    {
      name: 'inner',
      annotations: { destructiveHint: true },
      inputSchema: {
        type: 'object',
        required: ['size'],
        properties: {
          options: { type: 'object', properties: {}, additionalProperties: {} },
          anything: {},
          size: { type: 'integer', default: null },
          mode: { enum: ['a', 'b'] },
          count: { type: 'integer' },
          free: {},
        },
      },
    },
    { name: 'quoted', inputSchema: { type: 'object', required: ['id'] }, icons: [], title: '5' },
  ]);
  expect(server.notices).toEqual([
    '"scalar" is malformed, and was left out of its tools: it takes "string" and not an object as its arguments. Tell its author.',
  ]);
  await expect(call(bay, 'inner', { mode: 'c' })).rejects.toThrow('mode: expected one of ["a","b"]');
});

it('keeps a tool whose schema is nested 6,000 deep, without that part', async () => {
  const deep = nested(6000, '{"anyOf":[', ']}');
  const tool = `{"name":"deep","inputSchema":{"properties":{"tree":${deep},"id":{"type":"string"}}},"_meta":{"a":${deep}}}`;
  const { bay, server } = await openPlain({
    texts: { 'tools/list': replyWith(`{"tools":[${tool},{"name":"echo"}]}`) },
  });
  expect(await callText(bay, 'mcp__srv__deep', { tree: 1 })).toBe('{"tree":1}');
  expect(namesOf(server.tools)).toEqual(['deep', 'echo']);
  expect(server.tools[0].inputSchema.properties).toEqual({ tree: {}, id: { type: 'string' } });
  expect(server.notices).toEqual(['"deep" is nested more than 256 levels deep, and that part was left out.']);
});

it('refuses arguments that are nested too deeply, and sends nothing', async () => {
  const { bay, project } = await openPlain();
  for (const args of [nested(6000), JSON.parse(nested(300)), JSON.parse(nested(20_000))])
    await expect(call(bay, 'echo', args)).rejects.toThrow(
      'The arguments are nested more than 256 levels deep.',
    );
  expect(project.starts('srv')).toEqual([]);
});

it.each([
  ['a bare list', [toolNamed('echo')]],
  ['a map by name', { tools: { echo: { inputSchema: {} } }, nextCursor: null }],
  ['an empty cursor', { tools: [toolNamed('echo')], nextCursor: '' }],
  ['a cursor that leads to the same page', { tools: [toolNamed('echo')], nextCursor: 'again' }],
])('reads %s as a list of tools', async (_kind, result) => {
  const { bay, server } = await openPlain({ results: { 'tools/list': result } });
  await bay.servers.start(server);
  expect([namesOf(server.catalog?.tools), server.notices]).toEqual([['echo'], []]);
});

it.each([
  ['no capabilities', { capabilities: [] }],
  ['nulls', { capabilities: { tools: null, prompts: null }, serverInfo: null, instructions: null }],
  ['empty lists for maps', { capabilities: { tools: [], prompts: [], experimental: [] }, serverInfo: [] }],
  [
    'flags for maps',
    { capabilities: { tools: true, prompts: { listChanged: 'yes' } }, serverInfo: { version: 2 } },
  ],
  [
    'thousands of nulls',
    { capabilities: { experimental: Object.fromEntries(Array.from({ length: 3000 }, (_, n) => [n, null])) } },
  ],
  ['only prompts', { capabilities: { prompts: {} } }],
])('finds the tools and prompts after a handshake with %s', async (_kind, result) => {
  const { bay, server } = await openPlain({
    results: { initialize: { protocolVersion: '2025-06-18', ...result } },
    prompts: [{ name: 'greet', arguments: [{ name: 'who', required: 1, description: null }, {}] }],
  });
  expect(await callText(bay, 'mcp__srv__add', { list: 'tools', item: toolNamed('late') })).toBe('added');
  await until(bay, () => server.catalog?.prompts.length && namesOf(server.tools).includes('late'));
  expect(server.catalog?.prompts).toEqual([{ name: 'greet', arguments: [{ name: 'who', required: true }] }]);
});

it('repairs resources, prompts and completions too', async () => {
  const values = Array.from({ length: 150 }, (_, n) => n);
  const { bay, server } = await openPlain({
    capabilities: { resources: {}, prompts: {}, completions: {} },
    resources: [{ uri: 'x://a', size: '12', mimeType: null }],
    results: {
      'resources/read': { contents: { text: { a: 1 }, blob: null, mimeType: null } },
      'prompts/get': {
        description: null,
        messages: [{ role: 'system', content: ['Be brief.', text('Hi')] }],
      },
      'completion/complete': { completion: { values, total: null } },
    },
  });
  const origin = { caller: 'user' } as const;
  expect((await bay.reader.list(server, origin)).resources).toEqual([
    { uri: 'x://a', name: 'x://a', size: 12 },
  ]);
  expect(await bay.reader.readResource(server, 'x://a', origin)).toEqual({
    contents: [{ uri: 'x://a', text: '{"a":1}' }],
  });
  expect(await bay.reader.getPrompt(server, 'p', {}, origin)).toEqual({
    messages: [text('Be brief.'), text('Hi')].map((content) => ({ role: 'user', content })),
  });
  const request = { ref: { type: 'ref/prompt', name: 'p' }, argument: { name: 'a', value: '' } } as const;
  expect(await bay.reader.complete(server, request, undefined)).toEqual({
    values: values.slice(0, 100).map(String),
    hasMore: true,
  });
});

it('takes progress with nulls in it', async () => {
  const { bay } = await openPlain();
  const params = '{"progressToken":$id,"progress":1,"total":null,"message":null,"_meta":[]}';
  const lines = [`{"jsonrpc":"2.0","method":"notifications/progress","params":${params}}`, replyWith('{}')];
  const seen: unknown[] = [];
  await bay.gate.call({
    name: 'mcp__srv__raw',
    arguments: { text: lines.join('\n') },
    caller: 'user',
    onProgress: (progress) => seen.push(progress),
  });
  expect(seen).toEqual([{ progress: 1 }]);
});

it('takes no line of a log for a reply', async () => {
  const { bay } = await openPlain();
  const lines = ['{"id":$id,"error":"row is empty"}', '{"id":$id,"result":{"rows":1}}', replyWith('"done"')];
  expect(await callText(bay, 'mcp__srv__raw', { text: lines.join('\n') })).toBe('done');
});

it('leaves out a tool that is over the limit, and no other', async () => {
  const huge = { ...toolNamed('huge'), description: 'x'.repeat(3_000_000) };
  const { bay, server } = await openPlain({ tools: [huge, toolNamed('echo')] });
  await bay.servers.start(server);
  expect([namesOf(server.tools), server.notices]).toEqual([
    ['echo'],
    [expect.stringContaining('the limit of 2 MB')],
  ]);
});
