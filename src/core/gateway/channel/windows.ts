import { existsSync, statSync } from 'node:fs';
import { connect } from 'node:net';
import { hostname } from 'node:os';
import { parseJson, valueAt } from '../../json';
import { isRunning } from '../../processes';
import { uptime } from '../../scheduling';
import type { SessionOptions } from '../gateway';
import type { Peer, PeerEvents } from './peer';
import { peerOn } from './socket';
import { isToken, readWindowRecords, windowsFolderIn, type WindowRecord } from './window-record';

/** A window that is starting can be busy for a while. */
const greetingMilliseconds = 10_000;
/** How long a window that did not answer is passed over. */
const retryMilliseconds = 30_000;
/** A folder's time can be too coarse to show a second change. */
const freshMilliseconds = 500;

/** The windows that `serve` could attach to. */
export class Windows {
  private readonly folder: string;
  private readonly retryAt = new Map<string, number>();
  private last: { stamp: number | undefined; at: number; windows: WindowRecord[] } | undefined;

  constructor(stateFolder: string) {
    this.folder = windowsFolderIn(stateFolder);
  }

  /**
   * Of the windows that have all the folders of one choice, the one that started this process, or else the latest
   * of the first choice. It is cheap enough for every call.
   */
  best(choices: readonly string[][]): WindowRecord | undefined {
    const now = uptime();
    const stamp = existsSync(this.folder)
      ? statSync(this.folder, { throwIfNoEntry: false })?.mtimeMs
      : undefined;
    if (!this.last || this.last.stamp !== stamp || now - this.last.at > freshMilliseconds)
      this.last = { stamp, at: now, windows: stamp === undefined ? [] : this.read() };
    const distanceOf = ({ folders, pid }: WindowRecord): number => {
      const index = choices.findIndex((choice) => choice.every((folder) => folders.includes(folder)));
      return index === -1 ? Infinity : pid === process.ppid ? -1 : index;
    };
    return this.last.windows
      .filter((window) => distanceOf(window) < Infinity && (this.retryAt.get(window.address) ?? 0) <= now)
      .sort((a, b) => distanceOf(a) - distanceOf(b) || b.time - a.time)[0];
  }

  /** Rejects unless the other end is the window of the record. */
  attach(window: WindowRecord, options: SessionOptions, events: PeerEvents): Promise<Peer> {
    return new Promise((resolve, reject) => {
      const socket = connect(window.address);
      const timer = setTimeout(() => socket.destroy(), greetingMilliseconds);
      let isGreeted = false;
      const peer = peerOn(socket, {
        onLine(line) {
          if (isGreeted) events.onLine(line);
          else if (!isToken(valueAt(parseJson(line), ['token']), window.windowToken)) socket.destroy();
          else {
            isGreeted = true;
            clearTimeout(timer);
            resolve(peer);
          }
        },
        onClose: () => {
          clearTimeout(timer);
          if (isGreeted) events.onClose();
          else {
            this.retryAt.set(window.address, uptime() + retryMilliseconds);
            reject(new Error('The window does not answer.'));
          }
        },
      });
      socket.write(`${JSON.stringify({ token: window.clientToken, ...options })}\n`);
    });
  }

  private read(): WindowRecord[] {
    return [...readWindowRecords(this.folder).values()].filter(
      ({ host, pid }) => host === hostname() && isRunning(pid),
    );
  }
}
