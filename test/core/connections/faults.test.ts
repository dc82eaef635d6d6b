import fc from 'fast-check';
import { expect, it } from 'vitest';
import { CallError } from '../../../src/core/calls/call';
import { callText, open } from '../../support/core';
import { isAlive, stdio, trustingHost } from './setting';

const names = Array.from({ length: 50 }, (_, index) => `s${index}`);
const kinds = [
  'call',
  'call',
  'call',
  'slow call',
  'crash',
  'kill',
  'restart',
  'stop',
  'edit',
  'toggle',
] as const;
/** Each round strikes one server with several things at once. */
const round = fc.tuple(
  fc.constantFrom(...names),
  fc.array(fc.constantFrom(...kinds), { minLength: 2, maxLength: 5 }),
);

it(
  'answers every call once and leaves no process, under random kills, restarts and edits',
  { timeout: 240_000 },
  async () => {
    const host = trustingHost();
    const { project } = host;
    const entries: Record<string, object> = Object.fromEntries(
      names.map((name) => [name, stdio(host, 'plain', {}, name)]),
    );
    project.servers(entries);
    const bay = await open(host);
    for (const server of bay.servers.all) await bay.servers.start(server);

    let sent = 0;
    const answered: number[] = [];
    const failed: number[] = [];
    const told: string[] = [];
    async function call(name: string, tool: string) {
      const n = ++sent;
      try {
        expect(JSON.parse(await callText(bay, `mcp__${name}__${tool}`, { n, milliseconds: 30 })).n).toBe(n);
        answered.push(n);
        told.push(`${n} ok`);
      } catch (error) {
        if (!(error instanceof CallError)) throw error;
        failed.push(n);
        told.push(`${n} ${error.kind}`);
      }
    }
    async function strike(name: string, kind: (typeof kinds)[number]) {
      const server = bay.servers.get(name);
      if (kind === 'call') await call(name, 'echo');
      else if (kind === 'slow call') await call(name, 'slow');
      else if (kind === 'crash') await call(name, 'crash');
      else if (kind === 'kill')
        project
          .starts(name)
          .slice(-1)
          .filter(isAlive)
          .forEach((pid) => process.kill(pid, 'SIGKILL'));
      else if (kind === 'restart') await Promise.allSettled([bay.servers.start(server)]);
      else if (kind === 'stop') await server.connection.stop();
      else if (kind === 'toggle')
        await Promise.all([false, true].map((enabled) => bay.servers.setEnabled(server, enabled)));
      else {
        entries[name] = { ...entries[name], env: { EDIT: String(sent) } };
        project.servers(entries);
        await bay.config.reload();
      }
    }
    // The history keeps only the latest calls, so it is read as they go.
    const recorded = new Map<string, string>();
    for (const rounds of fc.sample(fc.array(round, { minLength: 4, maxLength: 4 }), 40)) {
      await Promise.all(rounds.flatMap(([name, strikes]) => strikes.map((kind) => strike(name, kind))));
      for (const past of bay.history.calls)
        recorded.set(past.id, `${(past.arguments as { n: number }).n} ${past.outcome}`);
    }
    await bay.close();

    const events = names.flatMap((name) => project.events(name));
    const received = events.flatMap((event) => (event.arguments as { n: number } | undefined)?.n ?? []);
    expect([...recorded.values()].sort()).toEqual(told.sort());
    expect(Math.min(answered.length, failed.length)).toBeGreaterThan(20);
    expect(received).toEqual([...new Set(received)]);
    expect(received).toEqual(expect.arrayContaining(answered));
    expect(events.filter(({ overlaps }) => overlaps)).toEqual([]);
    expect(names.flatMap((name) => project.starts(name)).filter(isAlive)).toEqual([]);
  },
);
