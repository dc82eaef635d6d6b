import { messageOf } from './errors';
import { Emitter, type Event } from './events';

export interface LogLine {
  level: 'debug' | 'info' | 'warn' | 'error';
  /** It can hold a secret. A host shows only what the service has masked. */
  text: string;
}

const written = new Emitter<LogLine>();
export const onLogLine: Event<LogLine> = written.event;

function writer(level: LogLine['level']): (text: string, cause?: unknown) => void {
  return (text, cause) =>
    written.fire({ level, text: cause === undefined ? text : `${text}: ${messageOf(cause)}` });
}

/** Patchbay's own log, for the whole process. What a server says goes to its `ServerLog`. */
export const log = {
  /** Expected in ordinary use, such as a process that had ended already. */
  debug: writer('debug'),
  info: writer('info'),
  /** Something failed, and the work goes on without it. */
  warn: writer('warn'),
  error: writer('error'),
};

/** A handler for a rejection that is to end here: `save().catch(logged('The cache was not saved'))`. */
export function logged(text: string, level: LogLine['level'] = 'warn'): (cause: unknown) => undefined {
  return (cause) => {
    log[level](text, cause);
    return undefined;
  };
}
