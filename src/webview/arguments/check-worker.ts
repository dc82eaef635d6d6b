// Runs in a worker, which the page can end when a check takes too long.

import { problemsOf } from './problems';

addEventListener('message', ({ data }: MessageEvent<{ schema: object; value: unknown }>) => {
  postMessage('started');
  postMessage(problemsOf(data.schema, data.value));
});
