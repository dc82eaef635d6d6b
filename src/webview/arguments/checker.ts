import { isQuickToCheck, log } from '../../core/for-webview';
import type { FromWorker } from './check-worker';
import { type Problem, problemsOf } from './problems';

/** The code of check-worker.ts. A webview can start a worker only from a blob. */
declare const CHECK_WORKER: string;

const limitMilliseconds = 250;

let address: string | undefined;
let idle: Worker | undefined;
let latest: { schema: object; value: unknown } | undefined;
let next: Promise<Problem[]> | undefined;
let current: Promise<unknown> = Promise.resolve();

function checkInWorker(schema: object, value: unknown): Promise<Problem[]> {
  address ??= URL.createObjectURL(new Blob([CHECK_WORKER], { type: 'text/javascript' }));
  const worker = idle ?? new Worker(address);
  idle = undefined;
  return new Promise((resolve) => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const giveUp = (cause: string): void => {
      log.debug(`The form leaves checking the arguments to the server, since ${cause}`);
      worker.terminate();
      resolve([]);
    };
    worker.onerror = ({ message }) => giveUp(`its worker failed: ${message}`);
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      if (data.type === 'started') timer = setTimeout(giveUp, limitMilliseconds, 'that takes too long');
      else if (data.type === 'log') log.debug(data.text);
      else {
        clearTimeout(timer);
        idle = worker;
        resolve(data.problems);
      }
    };
    worker.postMessage({ schema, value });
  });
}

/** One check runs at a time. Of those that are asked for meanwhile, as keys are typed, the latest answers for all. */
function checkInTurn(schema: object, value: unknown): Promise<Problem[]> {
  latest = { schema, value };
  return (current = next ??=
    current.then(() => {
      next = undefined;
      return latest ? checkInWorker(latest.schema, latest.value) : [];
    }));
}

/** A check that could take long is done off the page's thread, and finds no problems when its time runs out. */
export function check(schema: object, value: unknown): Problem[] | Promise<Problem[]> {
  return isQuickToCheck(schema, value) ? problemsOf(schema, value) : checkInTurn(schema, value);
}
