import { ChatTools } from '../../../src/core/chat/chat-tools';
import { runTurn } from '../../../src/core/chat/loop';
import { said, type Message, type Piece, type ToolDefinition } from '../../../src/core/chat/messages';
import { partsOf } from '../../../src/core/llm/result-parts';
import { openGateway } from '../gateway/setting';

type Setting = Awaited<ReturnType<typeof openGateway>>;

/** One turn of `@mcp` with a model that plays `replies`. */
export async function chat({ bay, tools }: Setting, replies: object[][], found: string[] = []) {
  await bay.toolbox.complete();
  const requests: { messages: Message[]; tools: ToolDefinition[] }[] = [];
  const current = [said('user', 'Go')];
  await runTurn({
    model: {
      name: 'Scripted',
      maxInputTokens: 1_000_000,
      countTokens: async (text) => text.length / 4,
      async *send(messages, offered) {
        yield* replies[requests.push({ messages, tools: offered }) - 1] ?? [];
      },
    },
    tools: new ChatTools(bay.service, tools, [], found),
    ...{ briefing: '', earlier: [], current, signal: new AbortController().signal },
    showText: () => undefined,
    showCall: () => ({ progress: () => undefined, end: () => undefined }),
  });
  return { requests, current };
}

const asBlocks = (parts: ReturnType<typeof partsOf>) =>
  parts.map((part) =>
    part.type === 'text' ? part : { ...part, type: 'image', data: Buffer.from(part.data).toString('base64') },
  );

/** Each calls a tool of the server `srv`, and gives what reaches the model. */
const callers = {
  patchbay_callTool: async ({ tools }: Setting, tool: string, args: object) =>
    asBlocks(partsOf(await tools.call(`mcp__srv__${tool}`, args, { caller: 'model' }))),
  async '@mcp'(setting: Setting, tool: string, input: object) {
    const { requests } = await chat(setting, [[{ type: 'call', id: '1', name: `mcp__srv__${tool}`, input }]]);
    return asBlocks((requests[1].messages.at(-1)!.pieces[0] as Extract<Piece, { type: 'result' }>).parts);
  },
  async 'the gateway'({ connect }: Setting, tool: string, args: object) {
    const { content, structuredContent } = await (await connect()).call(`srv_${tool}`, args);
    // An agent hands structured content to its model as JSON.
    return [
      ...content,
      ...(structuredContent ? [{ type: 'text', text: JSON.stringify(structuredContent) }] : []),
    ];
  },
};

export const routes = Object.keys(callers) as (keyof typeof callers)[];

export async function openRoute(route: keyof typeof callers, tools: object[], host?: Setting['host']) {
  const setting = await openGateway({ srv: { tools } }, host);
  async function call(tool: string, args: object = {}) {
    const blocks = await callers[route](setting, tool, args);
    return {
      images: blocks.filter(({ type }) => type === 'image'),
      text: blocks.flatMap((block) => block.text ?? []).join('\n'),
    };
  }
  return { ...setting, call };
}
