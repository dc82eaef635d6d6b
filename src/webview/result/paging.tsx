import { type ReactNode, useState } from 'react';
import { count } from '../quantities';

/** How many of `total` things to draw, and the button that draws more. Drawing all of a large result would freeze the page. */
export function usePaging(total: number, step: number, noun: string): [shown: number, more: ReactNode] {
  const [shown, setShown] = useState(step);
  const more = total > shown && (
    <div className="more">
      <button type="button" className="link" onClick={() => setShown(shown + step)}>
        Show more
      </button>{' '}
      <span className="muted">{count(total - shown, noun)} not shown</span>
    </div>
  );
  return [shown, more];
}

/** Truncates a name or a message from a server, which has no good reason to be long. */
export function clipped(text: string, length = 300): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}
