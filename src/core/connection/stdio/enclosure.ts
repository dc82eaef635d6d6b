import type { ChildProcess } from 'node:child_process';
import type { RefusalLog } from '../../sandbox/refusal-log';
import type { Failure } from '../failure';
import type { Command } from './child';

/** The sandbox of one start of a server, as its transport sees it. */
export interface Enclosure {
  /** It is started in the server's place, and hands its stdin, stdout and stderr to the server. */
  readonly command: Command;
  readonly refusals: RefusalLog;
  attach(process: ChildProcess): void;
  /** Adds what the sandbox refused. */
  explain(failure: Failure): Failure;
  /** The same, unless the sandbox itself ended the server or never started it. */
  explainExit(failure: Failure, lastError: string | undefined): Failure;
  /** To be called once its processes have ended. */
  end(): Promise<void>;
}
