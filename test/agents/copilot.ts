import { execFile } from 'node:child_process';
import { delimiter, dirname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { programPath } from '../../scripts/programs';
import { listen } from '../support/http-server';
import { assertOffline } from './offline';

export type ToolCall = [name: string, args?: object];

export interface ModelRequest {
  messages: { role: string; content: string }[];
  tools: { function: { name: string; description: string } }[];
}

/** A model in OpenAI's streaming form, which makes one of the calls in each turn and then stops. */
async function scriptedModel(calls: ToolCall[]) {
  const requests: ModelRequest[] = [];
  const server = await listen(async (request, response) => {
    if (!request.url?.endsWith('/chat/completions')) return response.writeHead(404).end();
    const turn = requests.push((await json(request)) as ModelRequest) - 1;
    const [name, args = {}] = calls[turn] ?? [];
    const call = {
      index: 0,
      id: `call${turn}`,
      type: 'function',
      function: { name, arguments: JSON.stringify(args) },
    };
    const choices = [
      { delta: { role: 'assistant', ...(name ? { tool_calls: [call] } : { content: 'Done.' }) } },
      { delta: {}, finish_reason: name ? 'tool_calls' : 'stop' },
    ];
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const choice of choices) {
      const chunk = {
        id: `turn${turn}`,
        object: 'chat.completion.chunk',
        choices: [{ index: 0, ...choice }],
      };
      response.write(`data: ${JSON.stringify(chunk)}\n\n`);
    }
    response.end('data: [DONE]\n\n');
  });
  return { ...server, requests };
}

/** Runs the real Copilot CLI in a folder, with every tool allowed. Gives what its model was sent, and each call's result. */
export async function runCopilot({ home, folder }: { home: string; folder: string }, calls: ToolCall[]) {
  assertOffline();
  const program = programPath('copilot');
  const model = await scriptedModel(calls);
  const env = {
    PATH: [dirname(program), '/usr/bin', '/bin'].join(delimiter),
    HOME: home,
    CLAUDE_CONFIG_DIR: join(home, '.claude'),
    // It unpacks itself there at its first start.
    XDG_CACHE_HOME: join(process.env.HOME!, 'copilot-cache'),
    COPILOT_OFFLINE: 'true',
    COPILOT_AUTO_UPDATE: 'false',
    COPILOT_MODEL: 'scripted',
    COPILOT_PROVIDER_BASE_URL: `${model.origin}/v1`,
  };
  try {
    const flags = ['-p', 'go', '--allow-all-tools', '--trust-folder'];
    await promisify(execFile)(program, flags, { cwd: folder, env, timeout: 100_000 });
  } finally {
    await model.close();
  }
  const results = model.requests
    .at(-1)!
    .messages.flatMap(({ role, content }) => (role === 'tool' ? content : []));
  return { requests: model.requests, results };
}
