import type { CallToolResult } from '@modelcontextprotocol/client';
import {
  CallError,
  estimateTokens,
  jsonBytesOf,
  prefillOf,
  messageOf,
  type CatalogTool,
  type Prefill,
  type JsonObject,
  type RequestOptions,
} from '../../../core';
import type { LargeResult, ResultMessage, ToPanel } from '../../../webview/messages';
import type { Services } from '../../services';

type Needs = Pick<Services, 'history' | 'toolbox'>;

export type Ending = Extract<ToPanel, { type: 'failed' }> | (ResultMessage & Pick<LargeResult, 'json'>);

const sampleLength = 200_000;

/** Counting all of a huge result would hold up the extension host, so its start stands for the rest. */
function tokensIn({ content, structuredContent }: CallToolResult, json: Buffer): number {
  let sample = '';
  let length = 0;
  for (const block of content) {
    const { text = '' } =
      block.type === 'text'
        ? block
        : block.type === 'resource' && 'text' in block.resource
          ? block.resource
          : {};
    if (sample.length < sampleLength) sample += text.slice(0, sampleLength);
    length += text.length;
  }
  if (length === 0 && structuredContent !== undefined) {
    sample =
      json.length > sampleLength ? json.toString('utf8', 0, sampleLength) : JSON.stringify(structuredContent);
    length = json.length > sampleLength ? json.length : sample.length;
  }
  return Math.round(estimateTokens(sample) * (length / (sample.length || 1)));
}

/** Makes a call that the user started in our own interface, and tells how it ended. */
export async function callByHand(
  { toolbox }: Needs,
  tool: CatalogTool,
  args: JsonObject,
  options: RequestOptions,
): Promise<Ending> {
  try {
    let start = performance.now();
    const onSend = (): void => void (start = performance.now());
    // As text, since each number was checked against what the user typed.
    const request = { ...options, name: tool.fullName, arguments: JSON.stringify(args), onSend };
    const result = await toolbox.call({ ...request, caller: 'user', wasShown: true });
    const milliseconds = performance.now() - start;
    const json = await jsonBytesOf(result);
    return {
      type: 'result',
      result,
      milliseconds,
      // VS Code does not know a `Buffer` for bytes.
      json: new Uint8Array(json.buffer, json.byteOffset, json.length),
      bytes: json.length,
      tokens: tokensIn(result, json),
      sent: args,
    };
  } catch (error) {
    const kind = error instanceof CallError && error.kind !== 'unknown' ? error.kind : 'connection';
    return { type: 'failed', kind, message: messageOf(error), sent: args };
  }
}

/** The arguments of the user's last call of a tool, as far as the history has them. */
export function lastArguments({ history }: Needs, fullName: string): Required<Prefill> | undefined {
  const last = history.calls.find(({ name, caller }) => name === fullName && caller === 'user');
  const prefill = last && prefillOf(last);
  return prefill && Object.keys(prefill.arguments).length > 0 ? prefill : undefined;
}
