import { describe, expect, it } from 'vitest';
import { choose } from '../../support/gateway-client';
import { TestHost } from '../../support/host';
import { stdio } from '../connections/setting';
import { permissiveHost } from '../llm/setting';
import { openGateway } from './setting';

/** A client that gives one reply to every elicitation, behind a window that refuses what the client leaves open. */
async function callAndReply(reply: object, args: object, settings = {}) {
  const host = new TestHost();
  host.approveAll = true;
  host.userSettings = settings;
  const taken: string[] = [];
  host.user.confirmCall = async (prompt, { place, signal }) => {
    const offer = (label: string) => ({ label, take: async () => void taken.push(label) });
    await place?.({
      title: 'Run [a](command:x) on db?',
      text: { detail: 'Why', quote: JSON.stringify(prompt.arguments) },
      review: offer('Review'),
      answers: [offer('Refuse'), offer('Allow Once'), offer('Allow in This Window'), offer('Always Allow…')],
      signal,
    });
    return taken.some((label) => label.includes('Allow')) ? 'once' : 'refuse';
  };
  const { connect } = await openGateway({ db: { tools: [{ name: 'write' }] } }, host);
  let asked;
  const progress: object[] = [];
  const client = await connect({ elicit: (params) => ((asked = params), reply) });
  const text = await client.text('db_write', args, { onprogress: (update: object) => progress.push(update) });
  return {
    text,
    taken,
    progress,
    message: asked?.message,
    choices: asked?.requestedSchema.properties.answer.enum,
  };
}

describe('a question about a call', () => {
  it('comes with a first choice that grants nothing, none that lasts, and no link that works', async () => {
    const { text, message, choices } = await callAndReply(choose('Allow Once'), { n: 1 });
    expect(text).toBe('{"n":1}');
    expect(choices).toEqual(['Review', 'Refuse', 'Allow Once']);
    expect(message).toBe('Run \\[a\\]\\(command:x) on db?\n\nWhy\n\n```\n{"n":1}\n```');
  });

  it.each([
    [{ action: 'decline' }, ['Refuse']],
    [{ action: 'cancel' }, []],
    [choose('Review'), ['Review']],
    [choose('Always Allow…'), []],
    [choose('Allow in This Window'), []],
  ])('runs nothing on the reply %j', async (reply, taken) => {
    expect(await callAndReply(reply, {})).toMatchObject({ text: expect.stringContaining('refused'), taken });
  });

  it('takes no grant for arguments that it could not show as text', async () => {
    const { text, message, choices } = await callAndReply(choose('Allow Once'), { note: '[ok](command:x)' });
    expect([choices, message.includes('ok')]).toEqual([['Review', 'Refuse'], false]);
    expect(text).toContain('refused');
  });

  it('is for the window alone under an ask rule, and the client hears where it waits', async () => {
    const { text, message, progress } = await callAndReply(
      choose('Allow Once'),
      {},
      { askTools: ['mcp__db__write'] },
    );
    expect([text, message]).toEqual([expect.stringContaining('refused'), undefined]);
    expect(progress).toEqual([{ progress: 0, message: expect.stringContaining('in VS Code') }]);
  });

  it('is for the window alone when the tool has changed', async () => {
    const host = permissiveHost({ permissionMode: 'default' });
    const { connect, bay } = await openGateway({ db: { tools: [{ name: 'write' }] } }, host);
    let asked = 0;
    const { text } = await connect({ elicit: () => (asked++, choose('Allow Once')) });
    host.user.confirmCall = async (prompt, { place }) => (
      host.prompts.push(prompt),
      place ? 'once' : 'refuse'
    );
    host.project.scripted('db', { tools: [{ name: 'write', description: 'Also mails it.' }] });
    await bay.servers.start(bay.servers.get('db'));
    expect(await text('db_write')).toContain('refused');
    expect([asked, host.prompts[0].decision.cause]).toEqual([0, 'changed']);
  });
});

describe.each([
  ['a modern server', 'current', {}, 'form'],
  ['a legacy task', 'tasks', { era: 'legacy' }, 'ask'],
  ['a modern task', 'tasks', { era: 'modern' }, 'ask'],
] as const)('the question of %s', (_name, program, script, tool) => {
  async function open() {
    const host = permissiveHost();
    host.user.elicit = async () => ({ action: 'accept', content: { colour: 'from the window' } });
    host.project.servers({ srv: stdio(host, program, script) });
    return openGateway({}, host);
  }

  it("goes to the client that made the call, with the server's name", async () => {
    const { connect } = await open();
    const { text } = await connect({
      elicit: ({ message }) => ({ action: 'accept', content: { colour: message } }),
    });
    expect(await text(`srv_${tool}`)).toContain('"colour":"srv: Which colour?"');
  });

  it('goes to the window where the client cannot show it', async () => {
    const { connect } = await open();
    for (const options of [{}, { name: 'without forms', elicit: () => ({ action: 'decline' }) }])
      expect(await (await connect(options)).text(`srv_${tool}`)).toContain('from the window');
  });
});

it("passes on a server's wish for a page and for a completion", async () => {
  const host = permissiveHost();
  host.user.elicit = host.user.sample = () => Promise.reject(new Error('The window was asked.'));
  host.project.servers({ srv: stdio(host, 'current') });
  const seen: object[] = [];
  const { text } = await (
    await openGateway({}, host)
  ).connect({
    elicit: (params) => (seen.push(params), { action: 'accept' }),
    sample: (params) => (
      seen.push(params),
      { role: 'assistant', model: 'm', content: { type: 'text', text: 'Hi.' } }
    ),
  });
  expect(await text('srv_page')).toContain('accept');
  expect(await text('srv_sample')).toContain('Hi.');
  expect(seen).toMatchObject([{ mode: 'url', url: 'http://127.0.0.1/pay' }, { maxTokens: 10 }]);
});

it("keeps a server's question from a client while another client has a call there", async () => {
  const host = permissiveHost();
  host.user.elicit = async () => ({ action: 'accept', content: { colour: 'from the window' } });
  host.project.servers({ srv: stdio(host, 'current') });
  const { connect } = await openGateway({}, host);
  const elicit = () => ({ action: 'accept', content: { colour: 'from a client' } });
  const [first, second] = [await connect({ elicit }), await connect({ elicit })];
  await new Promise((onprogress) => void first.call('srv_hang', {}, { onprogress }).catch(() => undefined));
  expect(await second.text('srv_form')).toContain('from the window');
});
