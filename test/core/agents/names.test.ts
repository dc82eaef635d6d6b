import fc from 'fast-check';
import punycode from 'punycode/punycode.js';
import { describe, expect, it } from 'vitest';
import { TestHost } from '../../support/host';
import { Project } from '../../support/project';
import { answer, listServers, serving, setRules, verdict } from './setting';

/** Each server is given as its tools, or as its title and its tools. */
function hostWith(servers: Record<string, string[] | [string, string[]]>, deny: string[] = []) {
  const host = new TestHost();
  const entries = Object.entries(servers).map(([name, given], index) => {
    const [title, tools] = Array.isArray(given[1])
      ? (given as [string, string[]])
      : [name, given as string[]];
    const entry = serving(host, `s${index}`, tools, title);
    // Each is a program of its own.
    return [
      name,
      {
        ...entry,
        args: [
          host.project.write(`s${index}.mjs`, `import ${JSON.stringify(entry.args[0])};`),
          ...entry.args.slice(1),
        ],
      },
    ];
  });
  host.project.servers(Object.fromEntries(entries));
  setRules(host, { deny });
  return host;
}

describe.each(['listed', 'never listed'])('on servers that were %s', (state) => {
  async function prepared(...given: Parameters<typeof hostWith>) {
    const host = hostWith(...given);
    if (state === 'listed') await listServers(host);
    return host;
  }

  it('sees through the spelling of odd characters', async () => {
    const host = await prepared({ 'My_shop.db': ['Do.it-now', 'other'] }, ['mcp__My_shop_db__Do.it-now']);
    expect(await verdict(host, 'copilot', 'My_shop-db-Do-it-now')).toBe('deny');
    expect(await verdict(host, 'claude', 'mcp__My_shop_db__Do_it-now')).toBe('deny');
    expect(await verdict(host, 'copilot', 'My_shop-db-other')).toBe('nothing');
  });

  it('applies a wildcard that ends at such a character', async () => {
    const host = await prepared({ db: ['admin.drop', 'adminer'] }, ['mcp__db__admin.*']);
    expect(await verdict(host, 'copilot', 'db-admin-drop')).toBe('deny');
    expect(await verdict(host, 'copilot', 'db-adminer')).toBe('nothing');
  });

  it("reads Copilot's Punycode", async () => {
    const host = await prepared({ bücher: ['löschen', 'lesen'] }, ['mcp__b_cher__löschen']);
    expect(await verdict(host, 'copilot', 'xn--bcher-kva-xn--lschen-wxa')).toBe('deny');
    expect(await verdict(host, 'copilot', 'xn--bcher-kva-lesen')).toBe('nothing');
  });

  it('takes the strictest verdict where a name can be split in two ways', async () => {
    const host = await prepared({ git: ['hub-push'], 'git-hub': ['push'] });
    for (const [deny, ask] of [
      ['mcp__git__hub-push', 'mcp__git-hub'],
      ['mcp__git-hub', 'mcp__git'],
    ]) {
      setRules(host, { deny: [deny], ask: [ask] });
      expect(await answer(host, 'copilot', 'git-hub-push')).toEqual({
        verdict: 'deny',
        reason: expect.stringContaining('git-hub-push could be'),
      });
    }
  });

  it('denies a name that was cut and numbered', async () => {
    const start = 'x'.repeat(70);
    const host = await prepared({ db: [`${start}_read`, `${start}_drop`] }, [`mcp__db__${start}_drop`]);
    expect(await verdict(host, 'copilot', `db-${start}`.slice(0, 64))).toBe('deny');
    expect(await verdict(host, 'copilot', `${`db-${start}`.slice(0, 63)}2`)).toBe('deny');
  });

  it('does not take a rule on one server for another whose name starts alike', async () => {
    const host = await prepared({ 'github-enterprise': ['push'] }, ['mcp__github']);
    expect(await verdict(host, 'copilot', 'github-enterprise-push')).toBe('nothing');
    expect(await verdict(host, 'copilot', 'github-push')).toBe('deny');
  });
});

it('tells the splits apart once the servers are listed', async () => {
  const host = hostWith({ git: ['status'], 'git-hub': ['push'] }, ['mcp__git']);
  expect(await verdict(host, 'copilot', 'git-hub-push')).toBe('deny');
  await listServers(host);
  expect(await verdict(host, 'copilot', 'git-hub-push')).toBe('nothing');
});

it('holds a rule for a tool that came after the listing', async () => {
  const host = hostWith({ db: ['Acme', ['list']] }, ['mcp__db__drop']);
  await listServers(host);
  expect(await verdict(host, 'copilot', 'db-drop')).toBe('deny');
  expect(await verdict(host, 'local', 'mcp_acme_drop')).toBe('deny');
});

it("holds rules for servers in the agents' own files, and for those in none", async () => {
  const host = hostWith({}, ['mcp__*__drop', 'mcp__plugin_acme_db', 'mcp__github-mcp-server__create_*']);
  host.project.write('.github/mcp.json', { mcpServers: { team: { command: 'x' } } });
  new Project(host.home).write('.copilot/mcp-config.json', { mcpServers: { mine: { command: 'x' } } });
  for (const name of ['team-drop', 'mine-drop', 'github-mcp-server-create_issue'])
    expect(await verdict(host, 'copilot', name), name).toBe('deny');
  for (const name of ['mcp__claude_ai_Gmail__drop', 'mcp__plugin_acme_db__list'])
    expect(await verdict(host, 'claude', name), name).toBe('deny');
  expect(await verdict(host, 'local', 'mcp_gallery_drop')).toBe('deny');
  expect(await verdict(host, 'copilot', 'mine-list')).toBe('nothing');
});

describe('in the Local harness', () => {
  const shop: [string, string[]] = ['Shop Title Server', ['Do.it-now', 'list']];

  it('goes by the title of the server', async () => {
    const host = hostWith({ 'My_shop.db': shop }, ['mcp__My_shop_db__Do.it-now']);
    await listServers(host);
    expect(await verdict(host, 'local', 'mcp_shop_title_se_Do_it-now')).toBe('deny');
    expect(await verdict(host, 'local', 'mcp_shop_title_se_list')).toBe('nothing');
  });

  it('cannot know which of two servers with one title got the number', async () => {
    const host = hostWith({ staging: shop, production: shop }, ['mcp__production__list']);
    await listServers(host);
    for (const name of ['mcp_shop_title_se_list', 'mcp_shop_title_s2_list', 'mcp_shop_title_se2_list'])
      expect(await verdict(host, 'local', name), name).toBe('deny');
  });

  it('asks, and says why, when a rule could apply to a server that was never listed', async () => {
    const host = hostWith({ db: shop }, ['mcp__db__Do.it-now']);
    expect(await answer(host, 'local', 'mcp_shop_title_se_Do_it-now')).toEqual({
      verdict: 'ask',
      reason: expect.stringMatching(/never listed the server "db".*"mcp__db__Do\.it-now".*Start "db" once/),
    });
    expect(await verdict(host, 'local', 'mcp_shop_title_se_list')).toBe('nothing');
  });

  it('does not ask where a listed server accounts for the name', async () => {
    const host = hostWith({ docs: ['Docs', ['list']], db: shop }, ['mcp__db']);
    await listServers(host, 'docs');
    expect(await verdict(host, 'local', 'mcp_docs_list')).toBe('nothing');
    expect(await verdict(host, 'local', 'mcp_docs2_list')).toBe('ask');
  });

  it('asks where the server that was never listed runs the same program', async () => {
    const host = new TestHost();
    const entry = serving(host, 'db', ['list'], 'Postgres');
    host.project.servers({ staging: entry, production: { ...entry, env: { DB: 'production' } } });
    setRules(host, { deny: ['mcp__production'] });
    await listServers(host, 'staging');
    expect(await verdict(host, 'local', 'mcp_postgres_list')).toBe('ask');
  });

  it('counts an entry that was edited since as never listed', async () => {
    const host = hostWith({ db: shop }, ['mcp__db__list']);
    await listServers(host);
    host.project.servers({ db: { command: 'another' } });
    expect(await verdict(host, 'local', 'mcp_another_list')).toBe('ask');
  });
});

describe("a call to Patchbay's gateway", () => {
  const calls = [
    ['claude', 'mcp__patchbay__db_drop'],
    ['copilot', 'patchbay-db_drop'],
    ['local', 'mcp_patchbay_db_drop'],
  ] as const;

  it.each(calls)('is left to the gate, for %s', async (sender, name) => {
    const host = hostWith({ db: ['drop'] }, ['mcp__*']);
    expect(await verdict(host, sender, name)).toBe('nothing');
  });

  it.each(calls)("is decided where an entry has the gateway's name, for %s", async (sender, name) => {
    const host = hostWith({ db: ['drop'], patchbay: ['db_drop'] }, ['mcp__*']);
    expect(await verdict(host, sender, name)).toBe('deny');
  });

  it('is decided where an entry only starts like it', async () => {
    const host = hostWith({ db: ['drop'], 'patchbay.db': ['drop'] }, ['mcp__patchbay_db']);
    expect(await verdict(host, 'copilot', 'patchbay-db-drop')).toBe('deny');
  });

  it.each([
    ['Patchbay', 'db_drop'],
    ['Patchbay DB', 'drop'],
  ])('is decided where a server calls itself %s', async (title, tool) => {
    const host = hostWith({ db: ['drop'], other: [title, [tool]] }, ['mcp__other']);
    await listServers(host);
    expect(await verdict(host, 'local', 'mcp_patchbay_db_drop')).toBe('deny');
  });
});

it('denies a denied tool, whatever it and its server are called', async () => {
  const word = (characters: string, maxLength: number) =>
    fc.string({ unit: fc.constantFrom(...characters), minLength: 1, maxLength, size: 'max' });
  const forCopilot = (text: string) => punycode.toASCII(text).replace(/[^\w-]/g, '-');
  const forClaude = (text: string) => text.replace(/[^\w-]/g, '_');
  const host = new TestHost();
  await fc.assert(
    fc.asyncProperty(word('abB1_-.', 12), word('abB1_-./ü', 70), async (middle, tool) => {
      const server = `s${middle}s`;
      host.project.servers({ [server]: { command: 'x' } });
      setRules(host, { deny: [`mcp__${forClaude(server)}__${tool}`] });
      const cut = `${forCopilot(server)}-${forCopilot(tool)}`.slice(0, 64);
      expect(await verdict(host, 'copilot', cut)).toBe('deny');
      expect(await verdict(host, 'claude', `mcp__${forClaude(server)}__${forClaude(tool)}`)).toBe('deny');
      expect(await verdict(host, 'local', `mcp_some_title_${forClaude(tool)}`.slice(0, 64))).toBe('ask');
    }),
    { numRuns: 100 },
  );
});

it("judges the user's entry too where the repository has one of that name", async () => {
  const host = hostWith({ db: ['drop'] });
  new Project(host.home).write('.copilot/mcp-config.json', { mcpServers: { db: { command: 'mine' } } });
  host.claude.write('settings.json', { deniedMcpServers: [{ serverCommand: ['mine'] }] });
  expect(await verdict(host, 'copilot', 'db-drop')).toBe('deny');
});

it('asks where an entry that cannot be read may have a denied command', async () => {
  const host = new TestHost();
  host.project.servers({ db: { command: 'bad', envFile: ['a'] } });
  expect(await verdict(host, 'copilot', 'db-drop')).toBe('nothing');
  host.claude.write('settings.json', { deniedMcpServers: [{ serverCommand: ['bad'] }] });
  expect(await verdict(host, 'copilot', 'db-drop')).toBe('ask');
});

it("leaves an extension's tool alone in the Local harness, though Copilot could have named it", async () => {
  const host = hostWith({ github: ['push'] }, ['mcp__github']);
  expect(await verdict(host, 'local', 'github-pull-request_issue_fetch')).toBe('nothing');
});

it('asks in the Local harness about a denied tool of a server that is in no file that we read', async () => {
  const host = hostWith({}, ['mcp__db__drop', 'mcp__other']);
  expect(await verdict(host, 'local', 'mcp_postgres_drop')).toBe('ask');
  expect(await verdict(host, 'local', 'mcp_postgres_list')).toBe('nothing');
});

it('asks about a server without an entry while the rules cannot be read', async () => {
  const host = hostWith({});
  host.project.write('.claude/settings.json', '{ "permissions": { "deny": ["mcp__acme__dr');
  expect(await verdict(host, 'copilot', 'acme-drop')).toBe('ask');
});
