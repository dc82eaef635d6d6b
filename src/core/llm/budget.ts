import { randomBytes } from 'node:crypto';
import type { CallToolResult } from '@modelcontextprotocol/client';
import { CallError } from '../calls/call';
import { estimateTokens } from '../catalog/tokens';
import { gatewayName } from '../config/entries/names';
import { longNumbersKey } from '../numbers/results';
import type { Patchbay } from '../service/patchbay';
import { count } from '../text';
import { LongText } from './long-text';
import { withImagesOnce } from './result-images';
import { flatten, textBlock, type PlainBlock } from './result-parts';
import type { Steps } from '../steps';
import { runSteps } from '../turns';

type Needs = Pick<Patchbay, 'config' | 'host'>;

/** Throws if the rules no longer allow access to the tool or server that a result came from. */
export type Guard = () => void;

interface KeptResult {
  text: LongText;
  guard: Guard;
}

export interface Fitted {
  /** What a model may be sent. */
  result: CallToolResult;
  isCut: boolean;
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

  /** Images do not count, and are never cut. */
  fit(result: CallToolResult, guard: Guard, readName: string): Fitted | Promise<Fitted> {
    if (plainLength(result) <= this.tokens) return { result, isCut: false };
    return runSteps(this.fitInSteps(result, guard, readName));
  }

  private *fitInSteps(given: CallToolResult, guard: Guard, readName: string): Steps<Fitted> {
    const result = yield* withImagesOnce(given);
    const { blocks, json } = yield* flatten(result);
    const text = new LongText(maxKeptLength);
    yield* text.add(textsOf(blocks, json));
    if (fits(text, this.tokens)) return { result, isCut: false };

    const id = randomBytes(6).toString('hex');
    const kept = { text, guard };
    this.keep(id, kept);
    yield;
    const images = blocks.filter((block) => block.type === 'image');
    const content = [...images, ...this.page(id, kept, 0, readName)];
    // The long numbers' places are in the content that is gone.
    const meta = Object.entries(result._meta ?? {}).filter(([key]) => key !== longNumbersKey);
    const cut = {
      ...(result.isError && { isError: true }),
      ...(meta.length > 0 && { _meta: Object.fromEntries(meta) }),
      content,
    };
    return { result: cut, isCut: true };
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

  private page(id: string, { text }: KeptResult, start: number, readName: string): CallToolResult['content'] {
    const page = textBlock(pageOf(text, start, Math.max(this.tokens - noticeTokens, minPageTokens)));
    const end = start + page.text.length;
    if (end === text.wholeLength) return [page];
    const input = JSON.stringify({ server: gatewayName, uri: `${restScheme}rest/${id}/${end}` });
    const step =
      end < text.length
        ? `To read on, call ${readName} with ${input}.`
        : 'They were too many to keep. Repeat the request with narrower arguments.';
    return [page, textBlock(`[Cut here, with ${count(text.wholeLength - end, 'character')} left. ${step}]`)];
  }
}

/** The length of a result that is text and nothing else. No character costs more than about a token. */
function plainLength({ content, structuredContent }: CallToolResult): number {
  if (structuredContent !== undefined) return Infinity;
  let length = 0;
  for (const block of content)
    length += block.type === 'text' && !block.text.startsWith('data:') ? block.text.length : Infinity;
  return length;
}

function* textsOf(blocks: PlainBlock[], json: string[]): Generator<string> {
  let separator = '';
  for (const block of blocks) {
    if (block.type !== 'text') continue;
    yield* [separator, block.text];
    separator = '\n';
  }
  if (json.length > 0) yield* [separator, ...json];
}

function fits(text: LongText, tokens: number): boolean {
  const { wholeLength } = text;
  return (
    wholeLength <= tokens * maxCharactersPerToken && estimateTokens(text.slice(0, wholeLength)) <= tokens
  );
}

function pageOf(text: LongText, start: number, tokens: number): string {
  let page = text.slice(start, start + Math.floor(tokens * maxCharactersPerToken));
  for (let cost; (cost = estimateTokens(page)) > tokens;)
    page = page.slice(0, Math.floor((page.length * tokens * 0.99) / cost));
  if (start + page.length === text.length) return page;
  const lineEnd = page.lastIndexOf('\n') + 1;
  if (lineEnd > page.length * 0.9) return page.slice(0, lineEnd);
  // Half a surrogate pair is not valid in a request.
  return /[\ud800-\udbff]/.test(page.slice(-1)) ? page.slice(0, -1) : page;
}
