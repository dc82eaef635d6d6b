import { existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));

const packaged = (name: string, ...args: string[]) => ({
  command: process.execPath,
  args: [join(root, 'node_modules/@modelcontextprotocol', name, 'dist/index.js'), ...args],
});

/** Entries for the reference servers. */
export const budgetAllocator = packaged('server-budget-allocator', '--stdio');
export const everything = packaged('server-everything');
export const filesystem = (folder: string) => packaged('server-filesystem', folder);

/** A scratch folder inside the scratch home, with the files that a test writes into it. */
export class Project {
  readonly path: string;

  constructor(path = mkdtempSync(join(process.env.HOME!, 'project-'))) {
    this.path = path;
    mkdirSync(path, { recursive: true });
  }

  file(name: string) {
    return resolve(this.path, name);
  }

  /** Anything but a string is written as JSON. */
  write(name: string, content: unknown) {
    const path = this.file(name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === 'string' ? content : `${JSON.stringify(content, null, 2)}\n`);
    return path;
  }

  read(name: string) {
    return readFileSync(this.file(name), 'utf8');
  }

  has(name: string) {
    return existsSync(this.file(name));
  }

  servers(mcpServers: object) {
    return this.write('.mcp.json', { mcpServers });
  }

  /** An entry for test/servers/scripted.mjs. Calling it again with the same name changes the script only. */
  scripted(name: string, script: object) {
    const args = [join(root, 'test/servers/scripted.mjs'), this.write(`.scripts/${name}.json`, script)];
    return { command: process.execPath, args };
  }

  /** What a scripted server has noted so far. */
  events(name: string): Record<string, unknown>[] {
    const log = `.scripts/${name}.json.log`;
    const lines = this.has(log) ? this.read(log).trim().split('\n') : [];
    return lines.map((line) => JSON.parse(line));
  }

  /** The names of the tools that were called on a scripted server. */
  calls(name: string) {
    return this.events(name).flatMap(({ call }) => call ?? []);
  }

  /** The process ids of each start of a scripted server. */
  starts(name: string) {
    return this.events(name).flatMap(({ started }) => started ?? []) as number[];
  }
}

export function isRunning(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
