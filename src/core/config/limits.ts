import { isTooDeep } from '../nesting';
import { atOnce } from '../steps';
import type { Source } from './sources/source';

/** How deep the values of any configuration file may nest. */
export const maxNesting = 500;
export const tooDeep = `Values are nested more than ${maxNesting} deep. Flatten them.`;

/** `.claude.json` holds Claude Code's history too, and reaches some tens of megabytes. */
export const maxStateBytes = 256 * 2 ** 20;
export const maxFileBytes = 16 * 2 ** 20;

export function maxBytesOf(format: Source['format']): number {
  return format === 'claude-state' ? maxStateBytes : maxFileBytes;
}

export function tooLarge(maxBytes: number): string {
  return `It is larger than ${maxBytes / 2 ** 20} MB. Make it smaller.`;
}

export function exceedsNesting(value: unknown): boolean {
  return atOnce(isTooDeep(value, maxNesting));
}
