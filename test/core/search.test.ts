import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { SearchIndex } from '../../src/core/search/search-index';
import { type Searchable } from '../../src/core/search/profile';

function tool(id: string, description?: string, inputSchema: object = {}): Searchable {
  const [server = '', name = ''] = id.split('/');
  return { server, name, fullName: `mcp__${server}__${name}`, description, inputSchema };
}

const catalogue = [
  tool('demo/echo', 'Repeats a message.'),
  tool('demo/echo_twice', 'Echo, echo: an echo of the echo.'),
  tool('demo/about', 'Tells the version.'),
  tool('demo/getHTTPHeaders'),
  tool('demo/timezone', 'Tells the offset from UTC.'),
  tool('disk/read_media_file', 'Reads a file.'),
  tool('disk/read_file', 'Reads a file.'),
  tool('disk/delete_directory', 'Deletes a directory.'),
  tool('disk/create_directory', 'Creates a directory.'),
  tool('billing/invoice_get', 'Returns invoice data.'),
  tool('billing/invoice_list', 'Returns invoice data.'),
  tool('billing/setup', 'Holds the configuration. Do not use this for refunds.'),
  tool('so-tay/tim_trong_ghi_chu'),
  tool('so-tay/nav', 'Chỉ đường đến quán cà phê'),
  tool('tianqi/now', '获取城市天气'),
  tool('zoo/look', '观察熊猫'),
  tool('post/send', 'Sends a parcel.', {
    properties: { to: { properties: { zipCode: {} } }, speed: { anyOf: [{ enum: ['overnight'] }] } },
  }),
  { ...tool('post/t1'), title: 'Print a Stamp' },
];

async function find(query: string, tools = catalogue, limit = 5): Promise<string[]> {
  const index = await SearchIndex.build(tools);
  return index.search(query, limit).map(({ server, name }) => `${server}/${name}`);
}

describe('exact names', () => {
  it.each(['echo', ' ECHO ', 'demo/echo', 'demo_echo', 'mcp__demo__echo'])(
    'puts "%s" first',
    async (query) => {
      expect((await find(query))[0]).toBe('demo/echo');
    },
  );

  it('lists every tool of a shared name first, led by the one in the same letter case', async () => {
    const tools = [tool('a/run_it', 'Run, run, run.'), tool('b/run'), tool('c/Run')];
    expect(await find('Run', tools)).toEqual(['c/Run', 'b/run', 'a/run_it']);
  });

  it("prefers a tool's own name to another's server and name", async () => {
    expect(await find('git_log', [tool('git/log'), tool('vcs/git_log')])).toEqual(['vcs/git_log', 'git/log']);
  });
});

describe('keywords', () => {
  it.each([
    ['another form of a word', 'repeating messages', 'demo/echo'],
    ['camel case', 'http headers', 'demo/getHTTPHeaders'],
    ['synonyms', 'remove a folder', 'disk/delete_directory'],
    ['synonyms', 'make a folder', 'disk/create_directory'],
    ['words written apart', 'time zone', 'demo/timezone'],
    ['words written together', 'deletedirectory', 'disk/delete_directory'],
    ['the name with nothing left over', 'read a file', 'disk/read_file'],
    ['a plural', 'show my invoices', 'billing/invoice_list'],
    ['a singular', 'show the invoice for March', 'billing/invoice_get'],
    ['a nested parameter', 'zip code', 'post/send'],
    ['an enum value', 'overnight', 'post/send'],
    ['a title', 'stamp', 'post/t1'],
    ['a server', 'zoo', 'zoo/look'],
    ['stop words alone', 'about you', 'demo/about'],
    ['accents in the query', 'ghi chú', 'so-tay/tim_trong_ghi_chu'],
    ['accents in the description', 'duong', 'so-tay/nav'],
    ['Chinese', '天气', 'tianqi/now'],
    ['a Chinese sentence', '北京今天的天气怎么样', 'tianqi/now'],
    ['one Chinese character', '猫', 'zoo/look'],
    ['English for Chinese', 'weather', 'tianqi/now'],
    ['Chinese for English', '删除目录', 'disk/delete_directory'],
    ['an unfinished word', 'timez', 'demo/timezone'],
    ['an unfinished word that is longer than its stem', 'configura', 'billing/setup'],
    ['an unfinished last word', 'directory cre', 'disk/create_directory'],
  ])('finds by %s: "%s"', async (_how, query, expected) => {
    expect((await find(query))[0]).toBe(expected);
  });

  it('keeps finding a tool while its name is typed', async () => {
    for (const query of ['e', 'ec', 'ech', 'echo']) expect(await find(query)).toContain('demo/echo');
  });

  it('splits a name as its description does', async () => {
    const tools = [tool('a/other', 'Opens a pull request.'), tool('a/pullrequest', 'Opens a pull request.')];
    expect((await find('request', tools))[0]).toBe('a/pullrequest');
  });

  it('answers both halves of a query for two things', async () => {
    const tools = [
      tool('a/one', 'Apples.'),
      tool('a/two', 'Apples.'),
      tool('a/six', 'Pears.'),
      tool('a/ten', 'Pears.'),
    ];
    expect(await find('apples, pears', tools, 2)).toEqual(['a/one', 'a/six']);
  });

  it('ignores what a tool says it is not for', async () => {
    expect(await find('refunds')).toEqual([]);
  });

  it.each(['', '  ', '?!', 'xylophone', 'constructor', '__proto__'])(
    'finds nothing for "%s"',
    async (query) => {
      expect(await find(query)).toEqual([]);
    },
  );

  it.each([
    [0, 0],
    [-1, 0],
    [NaN, 0],
    [1.5, 1],
    [50, 50],
    [Infinity, 100],
  ])('takes a limit of %d as %d', async (limit, count) => {
    const tools = Array.from({ length: 100 }, (_, index) => tool(`a/t${index}`, 'A widget.'));
    expect(await find('widget', tools, limit)).toHaveLength(count);
  });
});

describe('indexing', () => {
  it('lets other work run while it builds', async () => {
    let now = 0;
    const clock = vi.spyOn(performance, 'now').mockImplementation(() => (now += 10));
    const other = vi.fn();
    setImmediate(other);
    await SearchIndex.build(catalogue).finally(() => clock.mockRestore());
    expect(other).toHaveBeenCalled();
  });

  it('does not analyse a tool again for a later index', async () => {
    const properties = vi.fn(() => ({ colour: {} }));
    const tools = [tool('a/paint', '', Object.defineProperty({}, 'properties', { get: properties }))];
    await SearchIndex.build(tools);
    properties.mockClear();
    expect(await find('colour', tools)).toEqual(['a/paint']);
    expect(properties).not.toHaveBeenCalled();
  });

  it('reads only the start of a huge description or query', async () => {
    const filler = 'filler '.repeat(100_000);
    const tools = [tool('a/big', `Opening. ${filler} ending`)];
    expect(await find('opening', tools)).toEqual(['a/big']);
    expect(await find('ending', tools)).toEqual([]);
    expect(await find(`${'zzz '.repeat(100_000)} opening`, tools)).toEqual([]);
  });

  it('survives a schema that contains itself', async () => {
    const properties: Record<string, object> = {};
    properties.child = { properties };
    expect(await find('child', [tool('a/tree', '', { properties })])).toEqual(['a/tree']);
  });
});

describe('for any tools', () => {
  const word = fc.oneof(
    fc.constantFrom('get', 'list', 'file', 'files', 'the', '天气'),
    fc.string({ unit: 'binary' }),
  );
  const text = fc.array(word, { maxLength: 5 }).map((words) => words.join(' '));
  const tools = fc
    .array(
      fc.record({
        server: word,
        name: text,
        description: text,
        inputSchema: fc.dictionary(
          fc.constantFrom('properties', 'items', 'anyOf', 'enum', 'description'),
          fc.jsonValue({ maxDepth: 2 }),
        ),
      }),
      { minLength: 1, maxLength: 40, size: 'max' },
    )
    .map((list) => list.map((item, index) => ({ ...item, fullName: `mcp__s${index}__${item.name}` })));

  it('puts the owner of a full name first', async () => {
    await fc.assert(
      fc.asyncProperty(tools, async (list) => {
        const index = await SearchIndex.build(list);
        for (const item of list) expect(index.search(item.fullName, 1)[0]).toBe(item);
      }),
      { numRuns: 40 },
    );
  });

  it('returns no tool twice, and a longer list begins with the shorter', async () => {
    await fc.assert(
      fc.asyncProperty(tools, text, fc.nat(50), async (list, query, limit) => {
        const index = await SearchIndex.build(list);
        const all = index.search(query, Infinity);
        expect(new Set(all).size).toBe(all.length);
        expect(index.search(query, limit)).toEqual(all.slice(0, limit));
      }),
    );
  });
});
