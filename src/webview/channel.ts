import type { FromPanel, LargeResult, ResultMessage, ToPanel } from './messages';

declare function acquireVsCodeApi(): { postMessage(message: FromPanel): void };

const api = acquireVsCodeApi();

export function send(message: FromPanel): void {
  api.postMessage(message);
}

function decoded({ json, ...rest }: LargeResult): ResultMessage {
  return {
    ...rest,
    type: 'result',
    result: JSON.parse(new TextDecoder().decode(json)) as ResultMessage['result'],
  };
}

/** Returns the function that stops listening. */
export function listen(receive: (message: ToPanel) => void): () => void {
  const listener = ({ data }: MessageEvent<ToPanel | LargeResult>): void =>
    receive(data.type === 'large-result' ? decoded(data) : data);
  window.addEventListener('message', listener);
  return () => window.removeEventListener('message', listener);
}
