// Runs in a worker, which the page can end when a check takes too long.

import { onLogLine } from '../../core/for-webview';
import { type Problem, problemsOf } from './problems';

export type FromWorker =
  { type: 'started' } | { type: 'log'; text: string } | { type: 'checked'; problems: Problem[] };

const tell = (message: FromWorker): void => postMessage(message);

onLogLine(({ text }) => tell({ type: 'log', text }));
addEventListener('message', ({ data }: MessageEvent<{ schema: object; value: unknown }>) => {
  tell({ type: 'started' });
  tell({ type: 'checked', problems: problemsOf(data.schema, data.value) });
});
