import { describe, expect, it } from 'vitest';
import { png } from '../../support/images';
import { openGateway } from '../gateway/setting';
import { chat, openRoute, routes } from './routes';
import { permissiveHost } from './setting';

const shot = png(200, 150);
const uri = `data:image/png;base64,${shot}`;
const text = (value: string) => ({ type: 'text', text: value });
const image = (data: string, mimeType = 'image/png') => ({ type: 'image', mimeType, data });
const replying = (replies: Record<string, object>) =>
  Object.entries(replies).map(([name, reply]) => ({ name, reply }));

describe.each(routes)('through %s', (route) => {
  it('an image has the type of its bytes', async () => {
    const gif = 'R0lGODlhAQABAAAAACwAAAAAAQABAAACAkQBADs=';
    const content = [image(shot, 'image/jpeg'), image(gif, 'png'), image(png(8000, 1), 'image/PNG; x=1')];
    const { call } = await openRoute(route, replying({ draw: { content } }));
    expect((await call('draw')).images).toEqual([image(shot), image(gif, 'image/gif'), image(png(8000, 1))]);
  });

  it('an image that an API would refuse is left out with the reason', async () => {
    const content = [
      image(png(2, 9000)),
      { type: 'resource', resource: { uri: 'a://1', mimeType: 'image/png', blob: png(9000, 2) } },
      image(png(2000, 2000)),
      image(shot.slice(0, 16)),
      image(btoa('<html>Not found')),
      image(btoa('BM'), 'image/bmp'),
      image(btoa('<svg/>'), 'image/svg+xml'),
    ];
    const many = { content: Array.from({ length: 21 }, (_, index) => image(png(index + 1))) };
    const { call } = await openRoute(route, replying({ draw: { content }, many }));
    expect(await call('draw')).toEqual({
      images: [],
      text: expect.stringMatching(
        /2 by 9000 pixels.*9000 by 2 pixels.*too large.*damaged.*not such an image.*cannot read it.*<svg\/>/s,
      ),
    });
    expect(await call('many')).toEqual({
      images: many.content.slice(0, 20),
      text: expect.stringContaining('too many images'),
    });
  });

  it('an image comes once, and never as text', async () => {
    const page = { title: 'Home', shots: [{ data: shot }] };
    const replies = {
      repeated: { content: [image(shot)], structuredContent: page },
      prefixed: { content: [image(shot)], structuredContent: { title: 'Home', uri } },
      serialised: { content: [text(JSON.stringify(page)), image(shot)], structuredContent: page },
      markdown: { content: [image(shot), text(`![Home](${uri})`)] },
      structuredOnly: { content: [], structuredContent: { title: 'Home', uri, again: shot } },
      textOnly: { content: [text('Home'), text(uri)] },
    };
    const { call } = await openRoute(route, replying(replies));
    for (const name of Object.keys(replies)) {
      const sent = await call(name);
      expect(sent.images, name).toEqual([image(shot)]);
      expect(sent.text, name).toContain('Home');
      expect(sent.text, name).not.toMatch(/iVBOR|base64/);
    }
  });

  it('base64 within a text is kept where no image repeats it', async () => {
    const html = `<img src="${png(40, 40)}">`;
    const { call } = await openRoute(route, replying({ read: { content: [text(html)] } }));
    expect(await call('read')).toEqual({ images: [], text: html });
  });

  it('half a surrogate pair is replaced, and a text that spells one out is not', async () => {
    const replies = { say: { content: [text('😀 \\ud83d \ude00 \ud83d')] } };
    const { call } = await openRoute(route, replying(replies));
    expect((await call('say')).text).toBe('😀 \\ud83d \ufffd \ufffd');
  });
});

it("the gateway's descriptions, schemas and instructions are well-formed", async () => {
  const inputSchema = { type: 'object', properties: { a: { enum: ['\ud83d'] } } };
  const tools = [{ name: 'say', description: 'Says \ud83d', inputSchema }];
  const { client } = await (
    await openGateway({ srv: { tools, instructions: '😀'.repeat(2000) + '\ud83d' } })
  ).connect();
  expect(JSON.stringify([await client.listTools(), client.getInstructions()])).not.toContain('\\ud');
});

it("the gateway corrects a resource's type, and leaves no resource out", async () => {
  const blobs = [shot, png(1, 9000)];
  const resources = blobs.map((blob) => ({ uri: 'a://1', name: 'a', mimeType: 'image/jpeg', blob }));
  const { client } = await (await openGateway({ srv: { resources } })).connect();
  expect((await client.readResource({ uri: 'a://1' })).contents).toMatchObject([
    { mimeType: 'image/png', blob: shot },
    { blob: blobs[1] },
  ]);
});

it('the gateway repairs what a server asks a model', async () => {
  const host = permissiveHost();
  host.user.sample = () => Promise.reject(new Error('The window was asked.'));
  const { connect } = await openGateway({ srv: { tools: [{ name: 'ask', does: 'sample' }] } }, host);
  const seen: object[] = [];
  const { call } = await connect({
    sample: (params) => (seen.push(params), { role: 'assistant', model: 'm', content: text('Hi.') }),
  });
  const asked = (...contents: object[]) => contents.map((content) => ({ role: 'user', content }));
  const messages = asked(image(shot, 'image/jpeg'), image(png(1, 9000)), text('\ud83d'));
  await call('srv_ask', { maxTokens: 9, messages });
  expect(seen).toMatchObject([
    { messages: asked(image(shot), text(expect.stringContaining('pixels')), text('\ufffd')) },
  ]);
});

it('@mcp sends the latest 20 images of a turn', async () => {
  const setting = await openGateway({ srv: { tools: replying({ draw: { content: [image(png())] } }) } });
  const calls = Array.from({ length: 22 }, (_, id) => ({
    type: 'call',
    id: `${id}`,
    name: 'draw',
    input: {},
  }));
  const { requests } = await chat(setting, [calls]);
  const types = requests[1].messages.at(-1)!.pieces.map((piece) => piece.parts[0].type);
  expect(types).toEqual(['text', 'text', ...Array(20).fill('data')]);
});
