import { type ReactNode, useState } from 'react';

const shortLength = 500;
const shortLines = 6;

/** A server's description as plain text. A long one is cut, so that it does not push the form away. */
export function Description({ text, id }: { text: string | undefined; id?: string }): ReactNode {
  const [whole, setWhole] = useState(false);
  if (!text?.trim()) return null;
  const full = withoutIndent(text);
  const short = full.slice(0, shortLength).split('\n', shortLines).join('\n').trimEnd();
  return (
    <p className="description">
      <span id={id}>{whole || short === full ? full : `${short}…`}</span>{' '}
      {short !== full && (
        <button type="button" className="link" aria-expanded={whole} onClick={() => setWhole(!whole)}>
          {whole ? 'Less' : 'More'}
        </button>
      )}
    </p>
  );
}

/** Python servers send docstrings with the indentation of their source. */
function withoutIndent(text: string): string {
  const [first, ...rest] = text.split('\n');
  const indent = rest
    .map((line) => line.search(/\S/))
    .reduce((least, width) => (width < 0 ? least : Math.min(least, width)), Infinity);
  return [first, ...rest.map((line) => line.slice(indent))].join('\n').trim();
}
