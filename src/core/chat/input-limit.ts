import { maxImages } from '../llm/images';
import type { Part } from '../llm/result-parts';
import type { ChatModel, Message, Piece, ToolDefinition } from './messages';

export interface Draft {
  briefing: Message;
  /** Earlier turns, oldest first. Each is kept or dropped whole, so that no call loses its result. */
  earlier: readonly Message[][];
  current: readonly Message[];
  /** In order of priority. */
  tools: readonly ToolDefinition[];
  /** How many of the first tools must stay. */
  essentialTools: number;
}

/** Some model APIs refuse a request with 128 tools or more. */
const maxTools = 127;
const imageTokens = 1500;
/** The tokens that a model API adds around each piece of a message. */
const framingTokens = 8;
/** The provider's own framing is not counted, so a share of the limit is left for it. */
const usableShare = 0.9;
const cutNotice = '\n[The rest is left out, to fit the input limit.]';
const shortestCut = 200;

/** Keeps requests inside a model's input limit, by the model's own count. */
export class Fitter {
  private readonly counts = new Map<string, Promise<number>>();

  constructor(private readonly model: ChatModel) {}

  /**
   * Tools get at most half of the limit. If the rest is too long, old turns are dropped, then the longest results
   * and attachments are cut.
   */
  async fit(draft: Draft): Promise<{ messages: Message[]; tools: ToolDefinition[] }> {
    const limit = Math.floor(this.model.maxInputTokens * usableShare);
    const tools: ToolDefinition[] = [];
    let room = limit;
    for (const tool of draft.tools) {
      if (tools.length === maxTools) break;
      const cost = await this.count(JSON.stringify(tool));
      if (tools.length >= draft.essentialTools && room - cost < limit / 2) continue;
      tools.push(tool);
      room -= cost;
    }

    const [briefing, ...current] = await this.shrink([draft.briefing, ...draft.current], room);
    room -= await this.costOf([draft.briefing, ...draft.current]);
    const earlier: Message[] = [];
    for (const turn of draft.earlier.toReversed()) {
      room -= await this.costOf(turn);
      if (room < 0) break;
      earlier.unshift(...turn);
    }
    return { messages: [briefing ?? draft.briefing, ...earlier, ...current], tools };
  }

  private async shrink(given: readonly Message[], room: number): Promise<Message[]> {
    const copy = (piece: Piece): Piece => ('parts' in piece ? { ...piece, parts: [...piece.parts] } : piece);
    const messages = given.map(({ role, pieces }) => ({ role, pieces: pieces.map(copy) }));
    const lists = messages.flatMap(({ pieces }) =>
      pieces.flatMap((piece) => ('parts' in piece ? [piece.parts] : [])),
    );
    const images = lists.flatMap((list) =>
      list.flatMap((part, index) => (part.type === 'data' ? { list, index, part } : [])),
    );
    for (const { list, index, part } of images.slice(0, -maxImages)) list[index] = cut(part, 0);
    for (let excess; (excess = (await this.costOf(messages)) - room) > 0;) {
      const places = lists.flatMap((list) =>
        list.flatMap((part, index) => (canShrink(part) ? { list, index, part } : [])),
      );
      const costs = await Promise.all(places.map(({ part }) => this.costOfPiece(part)));
      const cost = Math.max(...costs);
      const largest = places[costs.indexOf(cost)];
      if (!largest) {
        throw new Error(
          `This request is too long for ${this.model.name}, which takes ${this.model.maxInputTokens} tokens. Shorten it, or pick a model with more room.`,
        );
      }
      // Cut at most half in one step, so that several long results are shortened evenly.
      largest.list[largest.index] = cut(largest.part, Math.min(0.9, Math.max(0.5, 1 - excess / cost)));
    }
    return messages;
  }

  private async costOf(messages: readonly Message[]): Promise<number> {
    return sum(messages.flatMap(({ pieces }) => pieces.map((piece) => this.costOfPiece(piece))));
  }

  private async costOfPiece(piece: Piece | Part): Promise<number> {
    if ('parts' in piece) return sum(piece.parts.map((part) => this.costOfPiece(part)));
    if (piece.type === 'data') return imageTokens;
    return this.count(piece.type === 'call' ? piece.name + JSON.stringify(piece.input) : piece.text);
  }

  private count(text: string): Promise<number> {
    const counted =
      this.counts.get(text) ?? this.model.countTokens(text).then((tokens) => tokens + framingTokens);
    this.counts.set(text, counted);
    return counted;
  }
}

async function sum(amounts: Promise<number>[]): Promise<number> {
  return (await Promise.all(amounts)).reduce((total, amount) => total + amount, 0);
}

function canShrink(part: Part): boolean {
  return part.type === 'data' || part.text.length > shortestCut;
}

function cut(part: Part, share: number): Part {
  if (part.type === 'data') return { type: 'text', text: '[An image is left out, to fit the input limit.]' };
  const kept = part.text.slice(0, Math.floor(part.text.length * share) - cutNotice.length);
  return { type: 'text', text: kept.replace(/[\ud800-\udbff]$/, '') + cutNotice };
}
