import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { markVariable, membersOnWindows } from '../../../src/core/connection/stdio/process-tree';
import { callText } from '../../support/core';
import { Project } from '../../support/project';
import { eventually, isAlive, openPlain, openWith, stdio, trustingHost } from './setting';

const childrenOf = (project: Project) =>
  project.events('srv').flatMap(({ child }) => child ?? []) as number[];

describe.skipIf(process.platform === 'win32')('stopping', () => {
  it('ends a server behind a shell that ignores signals, and every kind of child', async () => {
    const host = trustingHost();
    const { command, args } = stdio(host, 'plain', {
      stubborn: true,
      children: ['plain', 'detached', 'bare'],
    });
    const { bay, server, project } = await openWith(host, {
      command: 'sh',
      args: ['-c', '"$@"; true', 'sh', command, ...args],
    });
    await bay.servers.start(server);
    const tree = [...project.starts('srv'), ...childrenOf(project)];
    expect(tree.map(isAlive)).toEqual([true, true, true, true]);
    await bay.close();
    await eventually(() => tree.filter(isAlive)).toEqual([]);
    expect(readdirSync(join(bay.stateFolder()!, 'processes'))).toEqual([]);
  });

  it('ends the children of a server that crashed', async () => {
    const { bay, project } = await openPlain({ children: ['detached'] });
    await expect(callText(bay, 'mcp__srv__crash')).rejects.toThrow();
    await eventually(() => isAlive(childrenOf(project)[0])).toBe(false);
  });
});

it.skipIf(process.platform === 'win32')(
  'ends what a killed host left behind, and nothing that only has its pid',
  async () => {
    const host = trustingHost();
    const gone = spawn(process.execPath, ['-e', '']);
    await once(gone, 'exit');
    const leave = (owner: number, isMarked: boolean) => {
      const mark = randomUUID();
      const env = isMarked ? { [markVariable]: mark } : {};
      const child = spawn(process.execPath, ['-e', 'setTimeout(() => {}, 120_000)'], { env });
      onTestFinished(() => void child.kill());
      const record = { version: 1, owner, mark, pid: child.pid, startedAt: Date.now() };
      new Project(host.storage.global).write(`processes/${mark}.json`, record);
      return child.pid!;
    };
    const [orphan, stranger, ofOpenWindow] = [
      leave(gone.pid!, true),
      leave(gone.pid!, false),
      leave(process.pid, true),
    ];

    const { bay, server } = await openPlain({}, {}, host);
    await bay.servers.start(server);
    expect([orphan, stranger, ofOpenWindow].map(isAlive)).toEqual([false, true, true]);
  },
);

describe("Windows' list of processes", () => {
  const tree = { mark: '', pid: 10, startedAt: 100_000 };
  const at = (pid: number, parent: number, startedAt: number) => ({ pid, parent, startedAt });

  it('gives a server with its descendants', () => {
    const all = [
      at(10, 1, 100_010),
      at(11, 10, 100_200),
      at(12, 11, 900_000),
      at(13, 1, 100_200),
      at(14, 10, 5),
    ];
    expect(membersOnWindows(tree, all)).toEqual([10, 11, 12]);
  });

  it('gives the orphans, but not the later holder of the pid or its children', () => {
    const all = [at(10, 1, 500_000), at(11, 10, 100_200), at(12, 10, 500_100)];
    expect(membersOnWindows(tree, all)).toEqual([11]);
  });
});
