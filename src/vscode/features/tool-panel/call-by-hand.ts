import type { CallToolResult } from '@modelcontextprotocol/client';
import {
  CallError,
  estimateTokens,
  prefillOf,
  messageOf,
  type CatalogTool,
  type Prefill,
  type JsonObject,
  type RequestOptions,
} from '../../../core';
import type { ToPanel } from '../../../webview/messages';
import type { Services } from '../../services';

type Needs = Pick<Services, 'history' | 'toolbox'>;

export type Ending = Extract<ToPanel, { type: 'result' | 'failed' }>;

const sampleLength = 200_000;

/** Counting all of a huge result would hold up the extension host, so its start stands for the rest. */
function tokensIn({ content, structuredContent }: CallToolResult): number {
  const texts = content.map((block) =>
    block.type === 'text'
      ? block.text
      : block.type === 'resource' && 'text' in block.resource
        ? block.resource.text
        : '',
  );
  const text = texts.join('') || JSON.stringify(structuredContent ?? '');
  return Math.round(estimateTokens(text.slice(0, sampleLength)) * Math.max(1, text.length / sampleLength));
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
    return {
      type: 'result',
      result,
      milliseconds,
      bytes: Buffer.byteLength(JSON.stringify(result)),
      tokens: tokensIn(result),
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
