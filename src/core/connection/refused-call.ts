import type { CallToolResult } from '@modelcontextprotocol/client';
import type { RefusalLog } from '../sandbox/refusal-log';
import type { Mask } from '../secrets/mask';
import { Failure } from './failure';

const step =
  'Only the user can allow that: under the server in the editor\'s MCP view, or in the entry\'s "sandbox".';
/** Many servers report a failure as a short result that is not marked as one. */
const maxPlainLength = 1000;

function textOf({ content }: CallToolResult): string {
  const texts = content
    .slice(0, 5)
    .flatMap((block) => (block.type === 'text' ? block.text.slice(0, 4000) : []));
  return texts.join('\n');
}

/** Adds to a request's failure what the sandbox refused meanwhile. */
export async function requestWithRefusals<T>(
  refusals: RefusalLog,
  mask: Mask,
  send: () => Promise<T>,
): Promise<T> {
  const { position } = refusals;
  try {
    return await send();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const refused = await refusals.explain(mask.apply(error.message), position);
    const news = refused.map(({ message }) => message).filter((message) => !error.message.includes(message));
    throw news.length > 0 ? new Failure([error.message, ...news].join(' '), error) : error;
  }
}

/** The same for a tool, whose error is a result. */
export async function callWithRefusals(
  refusals: RefusalLog,
  mask: Mask,
  send: () => Promise<CallToolResult>,
): Promise<CallToolResult> {
  const { position } = refusals;
  const result = await requestWithRefusals(refusals, mask, send);
  const text = textOf(result);
  if (!result.isError) {
    if (text.length <= maxPlainLength && /read-only file/i.test(text)) refusals.read(mask.apply(text));
    return result;
  }
  const refused = await refusals.explain(mask.apply(text), position);
  if (refused.length === 0) return result;
  const lines = [
    ...refused.map(({ message }) => message),
    ...(refused.some(({ grant }) => grant) ? [step] : []),
  ];
  return { ...result, content: [...result.content, { type: 'text', text: lines.join(' ') }] };
}
