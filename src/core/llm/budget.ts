import { randomBytes } from 'node:crypto';
import type { CallToolResult } from '@modelcontextprotocol/client';
import { CallError } from '../calls/call';
import { estimateTokens } from '../catalog/tokens';
import { gatewayName } from '../config/entries/names';
import { longNumbersKey } from '../numbers/results';
import type { Patchbay } from '../service/patchbay';
import { count } from '../text';
import { plainBlocksOf, textBlock } from './result-parts';

type Needs = Pick<Patchbay, 'config' | 'host'>;

/** Throws if the rules no longer allow access to the tool or server that a result came from. */
export type Guard = () => void;

interface KeptResult {
  text: string;
  /** More than the length of `text` where the result was too long to keep whole. */
  length: number;
  guard: Guard;
}

export const restScheme = `${gatewayName}:`;

const defaultTokens = 25_000;
const noticeTokens = 100;
const minPageTokens = 50;
const maxKeptResults = 20;
const maxKeptLength = 16_000_000;
/** Bounds the search for a page's end. Only a run of one repeated character has more characters per token. */
const maxCharactersPerToken = 8;

/** Cuts results to the token budget, and keeps the latest cut results so that the model can read the rest. */
export class ResultBudget {
  private readonly kept = new Map<string, KeptResult>();

  constructor(private readonly patchbay: Needs) {}

  private get tokens(): number {
    const { maxResultTokens } = this.patchbay.config.current.settings;
    if (maxResultTokens !== undefined) return maxResultTokens;
    const variable = Number(this.patchbay.host.env.MAX_MCP_OUTPUT_TOKENS);
    return variable > 0 ? variable : defaultTokens;
  }

  /** A result within budget comes back as the same object. Images do not count, and are never cut. */
  fit(result: CallToolResult, guard: Guard, readName: string): CallToolResult {
    const { tokens } = this;
    if (plainLength(result) <= tokens) return result;
    const blocks = plainBlocksOf(result);
    const text = blocks.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n');
    if (fits(text, tokens)) return result;

    const id = randomBytes(6).toString('hex');
    // Copy through a Buffer, since a plain slice would keep the whole string in memory.
    const start = text.length > maxKeptLength ? Buffer.from(text.slice(0, maxKeptLength)).toString() : text;
    const kept = { text: start, length: text.length, guard };
    this.keep(id, kept);
    const images = blocks.filter((block) => block.type === 'image');
    const content = [...images, ...this.page(id, kept, 0, readName)];
    // The long numbers' places are in the content that is gone.
    const meta = Object.entries(result._meta ?? {}).filter(([key]) => key !== longNumbersKey);
    return {
      ...(result.isError && { isError: true }),
      ...(meta.length > 0 && { _meta: Object.fromEntries(meta) }),
      content,
    };
  }

  /** The next page of a cut result, by the URI in its "Cut here" notice. Throws a `CallError`. */
  readOn(uri: string, readName: string): CallToolResult {
    const [, id = '', offset] = /^rest\/(\w+)\/(\d+)$/.exec(uri.slice(restScheme.length)) ?? [];
    const kept = this.kept.get(id);
    if (!kept || Number(offset) >= kept.text.length) {
      throw new CallError(
        'unknown',
        'Nothing is kept under that URI. Copy it exactly from the notice, or repeat the request with narrower arguments.',
      );
    }
    kept.guard();
    this.keep(id, kept);
    return { content: this.page(id, kept, Number(offset), readName) };
  }

  private keep(id: string, kept: KeptResult): void {
    this.kept.delete(id);
    this.kept.set(id, kept);
    let total = [...this.kept.values()].reduce((sum, { text }) => sum + text.length, 0);
    for (const [oldest, { text }] of this.kept) {
      if (this.kept.size <= maxKeptResults && total <= maxKeptLength) return;
      this.kept.delete(oldest);
      total -= text.length;
    }
  }

  private page(
    id: string,
    { text, length }: KeptResult,
    start: number,
    readName: string,
  ): CallToolResult['content'] {
    const end = pageEnd(text, start, Math.max(this.tokens - noticeTokens, minPageTokens));
    const page = textBlock(text.slice(start, end));
    if (end === length) return [page];
    const input = JSON.stringify({ server: gatewayName, uri: `${restScheme}rest/${id}/${end}` });
    const step =
      end < text.length
        ? `To read on, call ${readName} with ${input}.`
        : 'They were too many to keep. Repeat the request with narrower arguments.';
    return [page, textBlock(`[Cut here, with ${count(length - end, 'character')} left. ${step}]`)];
  }
}

/** The length of a result that is text and nothing else. No character costs more than about a token. */
function plainLength({ content, structuredContent }: CallToolResult): number {
  if (structuredContent !== undefined) return Infinity;
  let length = 0;
  for (const block of content) length += block.type === 'text' ? block.text.length : Infinity;
  return length;
}

function fits(text: string, tokens: number): boolean {
  return text.length <= tokens * maxCharactersPerToken && estimateTokens(text) <= tokens;
}

function pageEnd(text: string, start: number, tokens: number): number {
  let end = Math.min(text.length, start + Math.floor(tokens * maxCharactersPerToken));
  for (let cost; (cost = estimateTokens(text.slice(start, end))) > tokens;) {
    end = start + Math.floor(((end - start) * tokens * 0.99) / cost);
  }
  if (end === text.length) return end;
  const lineEnd = start + text.slice(start, end).lastIndexOf('\n') + 1;
  if (lineEnd - start > (end - start) * 0.9) return lineEnd;
  // Half a surrogate pair is not valid in a request.
  return /[\ud800-\udbff]/.test(text.charAt(end - 1)) ? end - 1 : end;
}
