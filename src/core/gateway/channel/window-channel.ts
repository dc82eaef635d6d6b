import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chmod, mkdtemp, rm, rmdir } from 'node:fs/promises';
import { createServer, type Socket } from 'node:net';
import { hostname, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { toolSearchModes } from '../../config/settings';
import { isObject, parseJson, stringsOf } from '../../json';
import { log, logged } from '../../log';
import { isRunning } from '../../processes';
import { Queue } from '../../scheduling';
import { workingFoldersOf } from '../../storage/layout';
import { makeFolderFor, writePrivately } from '../../storage/private-files';
import type { Gateway } from '../gateway';
import type { Peer } from './peer';
import { peerOn } from './socket';
import {
  isToken,
  readWindowRecords,
  recordVersion,
  windowsFolderIn,
  type WindowRecord,
} from './window-record';

const maxClients = 64;
/** A socket's path has 104 bytes on macOS. */
const maxAddressBytes = 100;
const greetingMilliseconds = 5000;

const randomText = (bytes: number): string => randomBytes(bytes).toString('hex');

/** A socket is in a folder that only the user can enter. */
async function addressFor(folder: string, id: string): Promise<string> {
  if (process.platform === 'win32') return String.raw`\\.\pipe\mcp-patchbay-${randomText(16)}`;
  const name = `${id}.sock`;
  const fits = Buffer.byteLength(join(folder, name)) <= maxAddressBytes;
  return join(fits ? folder : await mkdtemp(join(tmpdir(), 'patchbay-')), name);
}

async function removeRecord(path: string, address: string): Promise<void> {
  await rm(path, { force: true });
  if (!address.endsWith('.sock')) return;
  await rm(address, { force: true });
  if (dirname(address) !== dirname(path)) await rmdir(dirname(address));
}

/** The window's end of the channel, through which `serve` reaches its gateway. */
export class WindowChannel {
  private readonly sockets = new Set<Socket>();
  private readonly listener = createServer((socket) => this.greet(socket));
  private readonly work = new Queue();
  private readonly tokens = { clientToken: randomText(32), windowToken: randomText(32) };
  private published: { path: string; record: WindowRecord } | undefined;
  private isClosed = false;

  /** `gateway` is called with the first client, so that a window without one does not load the SDK. */
  constructor(
    private readonly stateFolder: string,
    private readonly gateway: () => Promise<Gateway>,
  ) {
    this.listener.maxConnections = maxClients;
  }

  /** Listens, and says for which folders. */
  publish(workspaceFolders: readonly string[], home: string): Promise<void> {
    return this.work.run(async () => {
      const folders = workingFoldersOf(workspaceFolders, home).map(({ realPath }) => realPath);
      const earlier = this.published;
      if (this.isClosed || String(earlier?.record.folders) === String(folders)) return;
      const { path, record } = earlier ?? (await this.listen());
      this.published = { path, record: { ...record, folders } };
      await writePrivately(path, JSON.stringify(this.published.record));
    });
  }

  /** Calls that its clients have running are cancelled. */
  close(): Promise<void> {
    this.isClosed = true;
    return this.work.run(async () => {
      if (!this.published) return;
      await rm(this.published.path, { force: true });
      this.listener.close();
      for (const socket of this.sockets) socket.destroySoon();
      await removeRecord(this.published.path, this.published.record.address);
    });
  }

  private async listen(): Promise<{ path: string; record: WindowRecord }> {
    const folder = windowsFolderIn(this.stateFolder);
    const [id, host] = [randomText(6), hostname()];
    const path = join(folder, `${id}.json`);
    await makeFolderFor(path);
    for (const [left, record] of readWindowRecords(folder)) {
      if (record.host === host && !isRunning(record.pid))
        await removeRecord(left, record.address).catch(logged('A killed window left files', 'debug'));
    }
    const address = await addressFor(folder, id);
    await once(this.listener.listen(address), 'listening');
    if (process.platform !== 'win32') await chmod(address, 0o600);
    const window = { host, pid: process.pid, time: Date.now(), folders: [], address };
    return { path, record: { version: recordVersion, ...window, ...this.tokens } };
  }

  /** The first line is the client's token and choices. It is answered with the window's token. */
  private greet(socket: Socket): void {
    let session: Promise<Peer | undefined> | undefined;
    let open: Peer | undefined;
    const timer = setTimeout(() => socket.destroy(), greetingMilliseconds);
    const begin = async (line: string): Promise<Peer | undefined> => {
      const greeting = parseJson(line);
      if (!isObject(greeting) || !isToken(greeting.token, this.tokens.clientToken))
        throw new Error('Wrong token.');
      clearTimeout(timer);
      client.send(JSON.stringify({ token: this.tokens.windowToken }));
      const toolSearch = toolSearchModes.find((mode) => mode === greeting.toolSearch);
      return (open = await (
        await this.gateway()
      ).open(
        { toolSearch, without: stringsOf(greeting.without), openApps: stringsOf(greeting.openApps) },
        { onLine: (reply) => client.send(reply) },
      ));
    };
    const refuse = (error: unknown): undefined => {
      socket.destroy();
      log.warn('A client of the gateway was turned away', error);
      return undefined;
    };
    this.sockets.add(socket);
    const client = peerOn(socket, {
      onLine(line) {
        if (open) open.send(line);
        else if (session) void session.then((peer) => peer?.send(line));
        else session = begin(line).catch(refuse);
      },
      onClose: () => {
        clearTimeout(timer);
        this.sockets.delete(socket);
        void session?.then((peer) => peer?.close());
      },
    });
  }
}
