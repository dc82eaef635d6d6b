import type { FromPanel, ToPanel } from './messages';

declare function acquireVsCodeApi(): { postMessage(message: FromPanel): void };

const api = acquireVsCodeApi();

export function send(message: FromPanel): void {
  api.postMessage(message);
}

/** Returns the function that stops listening. */
export function listen(receive: (message: ToPanel) => void): () => void {
  const listener = (event: MessageEvent<ToPanel>): void => receive(event.data);
  window.addEventListener('message', listener);
  return () => window.removeEventListener('message', listener);
}
