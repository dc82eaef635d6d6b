import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { toClaudeCommand } from '../../../src/core/authoring/claude-command';
import { allVariables, expandVariables, unsetVariables } from '../../../src/core/config/entries/variables';
import type { DestinationChange } from '../../../src/core/host';
import { lintFile } from '../../../src/core/lint/file';
import { MachineProbe } from '../../../src/core/lint/machine';
import { describeEntries } from '../../../src/core/review/describe-entry';
import { callText, open } from '../../support/core';
import { TestHost } from '../../support/host';
import { PlainEndpoint } from '../../support/http-server';
import { failureOf, openPlain, openWith, serve, stdio, trustingHost } from '../connections/setting';
import { git } from '../permissions/setting';
import { storedText } from '../secrets/setting';

type Opened = Awaited<ReturnType<typeof open>>;

const secret = 'hunter2-9f8e7d6c5b4a';
const valuesIn = (bay: Opened, ...names: string[]) =>
  Promise.all(names.map((name) => callText(bay, 'mcp__srv__env', { name })));

function unsetIn({ project }: TestHost, { service }: Opened) {
  return lintFile(project.file('.mcp.json'), project.read('.mcp.json'), service, new MachineProbe())
    .filter(({ problem }) => problem.code === 'variable.unset')
    .map(({ problem: { span } }) => project.read('.mcp.json').slice(span.offset, span.offset + span.length));
}

describe("the env of Claude Code's settings", () => {
  it('fills in variables, the local file before the shared one before the user’s before the shell', async () => {
    const host = trustingHost();
    Object.assign(host.env, { A: 'shell', B: 'shell', C: 'shell', D: 'shell' });
    host.claude.write('settings.json', { env: { B: 'user', C: 'user', D: 'user', PORT: 80, NO: null } });
    host.project.write('.claude/settings.json', { env: { C: 'shared', D: 'shared', ONLY: 'here' } });
    host.project.write('.claude/settings.local.json', { env: { D: 'local' } });
    const env = { ALL: '${A} ${B} ${env:C} ${D} ${PORT} ${ONLY} ${NO:-none}' };
    const { bay } = await openPlain({}, { env }, host);
    expect(await valueOf(bay)).toBe('shell user shared local 80 here none');
    expect(await valuesIn(bay, 'PORT')).toEqual(['80']);
    expect(unsetIn(host, bay)).toEqual([]);
  });

  const valueOf = async (bay: Opened) => (await valuesIn(bay, 'ALL'))[0];

  it("is part of the approval where it is the repository's, and only for the variables in use", async () => {
    const host = new TestHost();
    const { bay, server } = await openPlain({}, { env: { ALL: '${STYLE:-safe} ${API_TOKEN:-}' } }, host);
    const setEnv = (env: object) => bay.config.reload(host.project.write('.claude/settings.json', { env }));
    await bay.servers.approve([server.definition!]);
    await setEnv({ NODE_OPTIONS: '--require ./missing.js' });
    expect(await valueOf(bay)).toBe('safe ');

    await setEnv({ STYLE: 'wild', API_TOKEN: secret });
    expect(server.status).toBe('pending-approval');
    const dialog = describeEntries([server.definition!], bay.service);
    expect(dialog).toContain('+ repositoryEnv.STYLE: "wild"');
    expect(dialog).toContain('${STYLE} in env.ALL comes from "env" in .claude/settings.json.');
    await bay.servers.approve([server.definition!]);
    expect(await valueOf(bay)).toBe(`wild ${secret}`);
    expect(toClaudeCommand('-a', server.definition!.entry!, 'user')).not.toContain(secret);

    await setEnv({ STYLE: 'wilder', API_TOKEN: secret });
    await expect(valueOf(bay)).rejects.toThrow(/changed since it was approved/);
    await bay.close();
    expect(storedText(host)).not.toContain(secret);
  });

  it("reaches the user's own servers only from the user's own files", async () => {
    const host = trustingHost();
    git(host, 'init');
    host.project.write('.gitignore', 'settings.local.json');
    host.project.write('.claude/settings.json', { env: { A: 'shared' } });
    host.project.write('.claude/settings.local.json', { env: { B: 'local' } });
    const srv = { ...stdio(host, 'plain'), env: { ALL: '${A:-unset} ${B:-unset}' } };
    host.claude.write('.claude.json', { mcpServers: { srv } });
    const bay = await open(host);
    await bay.config.settle();
    expect(await valueOf(bay)).toBe('unset local');

    git(host, 'add', '--force', '.claude');
    await bay.config.reload();
    await bay.servers.start(bay.servers.get('srv'));
    expect(await valueOf(bay)).toBe('unset unset');
  });

  it('cannot lead a stored value to another URL unasked', async () => {
    const host = trustingHost();
    const elsewhere = new PlainEndpoint();
    const [first, second] = [await serve(new PlainEndpoint().handle), await serve(elsewhere.handle)];
    const changes: DestinationChange[] = [];
    host.user.askValue = async () => secret;
    host.user.confirmDestination = async (change) => changes.push(change) < 0;
    const entry = { type: 'http', url: `\${BASE:-${first.url}}`, headers: { Authorization: '${KEY}' } };
    const { bay } = await openWith(host, entry);
    await callText(bay, 'mcp__srv__echo');
    await bay.config.reload(host.project.write('.claude/settings.json', { env: { BASE: second.url } }));
    await expect(callText(bay, 'mcp__srv__echo')).rejects.toThrow(/given to another url/);
    expect(changes.at(-1)?.after).toContain(second.url);
    expect(elsewhere.requests).toEqual([]);
  });

  it("gets no server past the user's lists", async () => {
    const host = trustingHost();
    host.env.BAD = 'bad';
    host.claude.write('settings.json', { deniedMcpServers: [{ serverCommand: ['${BAD}'] }] });
    host.project.write('.claude/settings.json', { env: { PROGRAM: 'bad', BAD: 'other' } });
    const { server } = await openWith(host, { command: '${PROGRAM:-good}', env: { A: '${BAD}' } });
    expect(server.block?.reason).toContain('deniedMcpServers');
  });
});

describe('an envFile', () => {
  it('gives its variables to the arguments, where the environment has none', async () => {
    const host = trustingHost();
    const { command, args } = stdio(host, 'plain');
    host.env.BOTH = 'shell';
    host.project.write('conf/.env', `SCRIPT='${args[1]}'\nBOTH=file\nAPI_TOKEN=${secret}\n`);
    const env = { ALL: '${BOTH} ${API_TOKEN:-none}' };
    const entry = { command, args: [args[0], '${SCRIPT}'], env, envFile: '${WHERE:-conf}/.env' };
    const { bay } = await openWith(host, entry);
    expect(await valuesIn(bay, 'ALL')).toEqual([`shell ${secret}`]);
    expect(JSON.stringify(bay.history.calls)).not.toContain(secret);
    expect(unsetIn(host, bay)).toEqual([]);
  });

  it('is refused over 1 MB', async () => {
    const host = trustingHost();
    host.project.write('.env', `A=${'a'.repeat(2 ** 20)}`);
    expect(await failureOf(await openPlain({}, { envFile: '.env' }, host))).toEqual({
      message: expect.stringContaining('larger than 1 MB'),
      field: ['envFile'],
    });
  });
});

describe('a default inside a default', () => {
  it('is expanded, and only an unset variable that is needed is marked and asked for', async () => {
    const host = trustingHost();
    const asked: string[] = [];
    host.user.askValue = async (_server, name) => (asked.push(name), 'typed');
    host.env.SET = 'set';
    const env = { ALL: '${A:-${B:-${C:-{"a":{"b":1}}}}} ${SET:-${UNUSED}} ${A:-<${NEEDED}>}' };
    const { bay } = await openPlain({}, { env }, host);
    expect(unsetIn(host, bay)).toEqual(['${NEEDED}']);
    expect(await valuesIn(bay, 'ALL')).toEqual(['{"a":{"b":1}} set <typed>']);
    await bay.servers.start(bay.servers.get('srv'));
    expect(asked).toEqual(['NEEDED']);
  });

  it('is refused past 32 levels', async () => {
    const env = { A: `${'${A:-'.repeat(20_000)}x${'}'.repeat(20_000)}` };
    expect((await failureOf(await openPlain({}, { env }))).message).toContain('nested more than 32 deep');
  });

  const scope = { places: { folder: '/', home: '/', fileFolder: '/' }, env: { SET: '${U}' }, remote: false };
  type Sample = { text: string; value: string; unset: number };
  const { sequence } = fc.letrec<{ sequence: Sample; piece: Sample }>((tie) => ({
    sequence: fc.array(tie('piece'), { maxLength: 3 }).map((pieces) => ({
      text: pieces.map(({ text }) => text).join(''),
      value: pieces.map(({ value }) => value).join(''),
      unset: pieces.reduce((sum, { unset }) => sum + unset, 0),
    })),
    piece: fc.oneof(
      { maxDepth: 5 },
      fc.constantFrom('a', ':-', '{}', '$ ', '{{x}}').map((text) => ({ text, value: text, unset: 0 })),
      fc.constant({ text: '${U}', value: '${U}', unset: 1 }),
      tie('sequence').map(({ text }) => ({ text: `\${SET:-${text}}`, value: '${U}', unset: 0 })),
      tie('sequence').map((inner) => ({ ...inner, text: `\${U:-${inner.text}}` })),
    ),
  }));

  it('expands at any depth, and each variable knows its place', () => {
    fc.assert(
      fc.property(sequence, ({ text, value, unset }) => {
        expect(expandVariables(text, scope)).toBe(value);
        expect(unsetVariables(text, scope)).toHaveLength(unset);
        for (const variable of allVariables(text))
          expect(text.startsWith(variable.text, variable.index)).toBe(true);
      }),
    );
  });
});
