type Kind = 'lower' | 'upper' | 'digit' | 'space' | 'newline' | 'symbol' | 'other';

/** Tokens per character outside ASCII, by the first code unit past each range. */
const SCRIPT_COSTS: readonly (readonly [end: number, cost: number])[] = [
  [0x0370, 0.8], // accented Latin
  [0x0400, 0.4], // Greek
  [0x0530, 0.28], // Cyrillic
  [0x1000, 0.4], // Hebrew, Arabic, the scripts of India, Thai
  [0x1e00, 1],
  [0x2000, 0.3], // Vietnamese
  [0x3040, 1], // punctuation, arrows, box drawing
  [0x3100, 0.65], // kana
  [0xa000, 0.72], // Chinese
  [0xd800, 0.7], // Korean
];

const SAMPLES = 250;
const SAMPLE_LENGTH = 2000;

/**
 * Estimates a text's tokens in the o200k encoding. A huge text is sampled at even intervals, so as not to block
 * the event loop.
 */
export function estimateTokens(text: string): number {
  if (text === '') return 0;
  if (text.length <= SAMPLES * SAMPLE_LENGTH) return Math.max(1, Math.round(textCost(text)));
  const stride = text.length / SAMPLES;
  let sampled = 0;
  for (let sample = 0; sample < SAMPLES; sample++) {
    const start = Math.floor(sample * stride);
    sampled += textCost(text.slice(start, start + SAMPLE_LENGTH));
  }
  return Math.round((sampled * stride) / SAMPLE_LENGTH);
}

/** What it costs to offer a tool to a model. */
export function definitionTokens(tool: { name: string; description?: string; inputSchema: object }): number {
  const { name, description, inputSchema } = tool;
  return estimateTokens(JSON.stringify({ name, description, inputSchema }));
}

/**
 * Splits the text where the tokenizer does, and estimates each piece from its length and kind, with no vocabulary.
 */
function textCost(text: string): number {
  let tokens = 0;
  let previous: Kind = 'newline';
  for (let start = 0; start < text.length;) {
    const kind = kindAt(text, start);
    let end = runEnd(text, start, kind);
    switch (kind) {
      case 'upper':
      case 'lower': {
        const capitals = kind === 'upper' ? end - start : 0;
        end = runEnd(text, end, 'lower');
        tokens += wordCost(text, start, end, capitals, previous);
        break;
      }
      case 'digit':
        tokens += Math.ceil((end - start) / 3);
        break;
      case 'symbol':
        tokens += symbolCost(text, start, end, previous);
        break;
      case 'space':
        // The last space joins the next piece, unless that is a number.
        if (end - start > 1) tokens += Math.ceil((end - start) / 64);
        if (kindAt(text, end) === 'digit') tokens += 1;
        break;
      case 'newline':
        tokens += Math.ceil((end - start) / 16) - (previous === 'symbol' ? 1 : 0);
        break;
      case 'other':
        for (let at = start; at < end; at++) tokens += scriptCost(text.charCodeAt(at));
    }
    previous = kind;
    start = end;
  }
  return tokens;
}

function kindAt(text: string, at: number): Kind {
  const code = at < text.length ? text.charCodeAt(at) : 0x0a;
  if (code >= 0x61 && code <= 0x7a) return 'lower';
  if (code === 0x20 || code === 0x09) return 'space';
  if (code >= 0x41 && code <= 0x5a) return 'upper';
  if (code >= 0x30 && code <= 0x39) return 'digit';
  if (code === 0x0a || code === 0x0d) return 'newline';
  return code < 0x80 ? 'symbol' : 'other';
}

function runEnd(text: string, start: number, kind: Kind): number {
  let end = start;
  while (end < text.length && kindAt(text, end) === kind) end++;
  return end;
}

function wordCost(text: string, start: number, end: number, capitals: number, previous: Kind): number {
  const length = end - start;
  // Letters after a digit, or in mixed case, are mostly hashes and base64, which split into many tokens.
  if (previous === 'digit' || (capitals > 1 && capitals < length)) return Math.max(1, 0.3 + 0.5 * length);
  if (capitals > 1) return 1 + 0.3 * (length - 2);
  const overlong = 0.5 * Math.max(0, length - 20);
  // The vocabulary is richest in words that follow a space, and poorest in capitalised ones that do not.
  const perLetter = previous === 'space' ? 0.03 : capitals === 1 ? 0.2 : 0.05;
  return 1 + perLetter * Math.max(0, length - 6) + overlong;
}

function symbolCost(text: string, start: number, end: number, previous: Kind): number {
  const length = end - start;
  if (length === 1) {
    // A lone symbol is often one token with the word after it, as in `_name`.
    const next = kindAt(text, end);
    if (previous === 'space') return 1;
    return next === 'lower' ? 0.15 : next === 'upper' ? 0.7 : 1;
  }
  let changes = 0;
  for (let at = start + 1; at < end; at++) if (text.charCodeAt(at) !== text.charCodeAt(at - 1)) changes++;
  return 1 + 0.45 * Math.max(0, changes - 2) + length / 64;
}

function scriptCost(code: number): number {
  for (const range of SCRIPT_COSTS) if (code < range[0]) return range[1];
  return 1;
}
