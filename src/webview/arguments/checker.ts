import { isQuickToCheck, log } from '../../core/for-webview';
import { type Problem, problemsOf } from './problems';

/** The code of check-worker.ts. A webview can start a worker only from a blob. */
declare const CHECK_WORKER: string;

const limitMilliseconds = 250;

let address: string | undefined;
let idle: Worker | undefined;

function checkInWorker(schema: object, value: unknown): Promise<Problem[]> {
  address ??= URL.createObjectURL(new Blob([CHECK_WORKER], { type: 'text/javascript' }));
  const worker = idle ?? new Worker(address);
  idle = undefined;
  return new Promise((resolve) => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const giveUp = (): void => {
      log.debug('The form could not check the arguments in time, and leaves that to the server');
      worker.terminate();
      resolve([]);
    };
    worker.onerror = giveUp;
    worker.onmessage = ({ data }: MessageEvent<'started' | Problem[]>) => {
      clearTimeout(timer);
      if (data === 'started') {
        timer = setTimeout(giveUp, limitMilliseconds);
        return;
      }
      idle?.terminate();
      idle = worker;
      resolve(data);
    };
    worker.postMessage({ schema, value });
  });
}

/** A check that could take long is done off the page's thread, and finds no problems when its time runs out. */
export function check(schema: object, value: unknown): Problem[] | Promise<Problem[]> {
  return isQuickToCheck(schema, value) ? problemsOf(schema, value) : checkInWorker(schema, value);
}
