// A long number is one that JavaScript would read and write back with other digits, such as
// 1234567890123456789. The tool panel's page uses this folder too, so it must not import from Node.

const numberSyntax = /^-?(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i;
const wholeNumber = /^-?[1-9]\d*$/;

/** A number with up to 15 digits and an exponent of up to two digits is never changed by parsing. */
const couldBeLong = /(?:^|[:,[])\s*-?(?:[\d.]{16}|[\d.]{1,15}e[+-]?\d{3})/i;

const stepLength = 100_000;

const [quote, minus, zero, nine] = [34, 45, 48, 57] as const;
const numberSigns = ['.', 'e', 'E', '+', '-'].map((sign) => sign.charCodeAt(0));

/** The same text for every way to write one value, such as `1.50` and `15e-1`. */
function normalForm(text: string): string | undefined {
  const [matched, whole = '', fraction = '', exponent = '0'] = numberSyntax.exec(text) ?? [];
  if (matched === undefined) return undefined;
  const digits = /[1-9](?:\d*[1-9])?/.exec(whole + fraction);
  return digits ? `${digits[0]}e${whole.length - digits.index + Number(exponent)}` : '0';
}

/** False for text that is no decimal number. */
export function isLongNumber(text: string): boolean {
  const written = String(Number(text));
  if (written === text) return false;
  if (wholeNumber.test(text)) return true;
  const form = normalForm(text);
  if (form === undefined) return false;
  // From 1e21 on, a whole number is written with an exponent, which a server reads as a float.
  return form !== normalForm(written) || (written.includes('e') && !/[.e]/i.test(text));
}

/** Why a typed number cannot be sent, or undefined where it can. */
export function numberFault(text: string): string | undefined {
  const number = text.trim().replace(/^\+/, '');
  if (!isLongNumber(number)) return undefined;
  const name = number.length > 100 ? `${number.slice(0, 100)}…` : number;
  return `The number ${name} cannot be sent without changing its digits. Give it as a string, if the tool takes one.`;
}

/** Why the first long number of a valid JSON text cannot be sent, or undefined where it has none. */
export function numberFaultIn(json: string): string | undefined {
  for (const [start, end] of longNumbersIn(json)) return numberFault(json.slice(start, end));
  return undefined;
}

/** Whether a number that another program has parsed may have had other digits in its text. */
export function mayBeRounded(value: number): boolean {
  const size = Math.abs(value);
  if (size <= Number.MAX_SAFE_INTEGER) return false;
  // A rounded number almost never has as few significant digits as 6.022e23.
  return size < 1e21 || Number(value.toPrecision(12)) !== value;
}

/** Whether any number in the data may have been rounded. */
export function holdsRounded(data: unknown): boolean {
  if (typeof data === 'number') return mayBeRounded(data);
  return typeof data === 'object' && data !== null && Object.values(data).some(holdsRounded);
}

/** A quick test that never misses a long number, but may also match digits inside a string. */
export function mayHoldLongNumber(json: string): boolean {
  return couldBeLong.test(json);
}

type Span = [start: number, end: number];

/** Where each long number of a valid JSON text starts and ends. */
export function* longNumbersIn(json: string): Generator<Span> {
  for (const span of searchLongNumbers(json)) if (span) yield span;
}

/** The same, but it also yields undefined now and then, where the search of a long text may be paused. */
export function* searchLongNumbers(json: string): Generator<Span | undefined> {
  if (json.length <= stepLength && !mayHoldLongNumber(json)) return;
  for (let index = 0, pause = stepLength; index < json.length; index++) {
    if (index > pause) {
      pause = index + stepLength;
      yield;
    }
    const code = json.charCodeAt(index);
    if (code === quote) index = closingQuote(json, index);
    else if (code === minus || isDigit(code)) {
      const start = index;
      let hasExponent = false;
      for (let next = code; isDigit(next) || numberSigns.includes(next); next = json.charCodeAt(++index))
        hasExponent ||= next > nine;
      if ((index - start > 15 || hasExponent) && isLongNumber(json.slice(start, index))) yield [start, index];
    }
  }
}

function isDigit(code: number): boolean {
  return code >= zero && code <= nine;
}

function closingQuote(json: string, opening: number): number {
  for (let index = json.indexOf('"', opening + 1); index !== -1; index = json.indexOf('"', index + 1)) {
    let backslashes = 0;
    while (json.charAt(index - backslashes - 1) === '\\') backslashes++;
    if (backslashes % 2 === 0) return index;
  }
  return json.length;
}
