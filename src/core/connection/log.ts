import { Emitter } from '../events';
import type { Mask } from '../secrets/mask';
import { shorten } from '../text';

const maxLineLength = 4000;
const maxCharacters = 500_000;

/** The newest lines of what one server said and what happened to it, with secrets masked. */
export class ServerLog {
  private readonly appended = new Emitter();
  readonly onDidAppend = this.appended.event;
  private lines: string[] = [];
  private characters = 0;

  constructor(private readonly mask: Mask) {}

  get text(): string {
    return this.lines.join('');
  }

  append(origin: 'patchbay' | 'stderr' | 'stdout' | 'server' | 'sent' | 'received', text: string): void {
    const masked = shorten(this.mask.apply(text.slice(0, maxLineLength * 2)), maxLineLength);
    const line = `${new Date().toTimeString().slice(0, 8)} [${origin}] ${masked}\n`;
    this.lines.push(line);
    this.characters += line.length;
    if (this.characters > maxCharacters) {
      this.lines = this.lines.slice(Math.ceil(this.lines.length / 4));
      this.characters = this.lines.reduce((sum, kept) => sum + kept.length, 0);
    }
    this.appended.fire();
  }

  trace(direction: 'sent' | 'received', message: unknown): void {
    this.append(direction, this.mask.stringify(message, maxLineLength / 2));
  }
}
