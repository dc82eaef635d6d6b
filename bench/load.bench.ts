// The longest block of the event loop and the peak memory under each load, at its size and at a tenth of it.
// Each run has a process of its own. `LOADS=rows,tools` picks some.
import { execFileSync } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { loads, type Prepared } from './loads';
import { median, report } from './measure';

interface Figures {
  block: number;
  /** Of the one large message, where there is one. */
  parse: number;
  total: number;
  megabytes: number;
}

const cpuTime = () => Object.values(process.cpuUsage()).reduce((a, b) => a + b) / 1000;

/** Time that the process spent waiting, for a server or for the machine, is no block. Nor is that of other threads. */
function stopwatch() {
  const [wall, cpu] = [performance.now(), cpuTime()];
  return () => Math.min(performance.now() - wall, cpuTime() - cpu);
}

async function watch({ bay, work, message }: Prepared): Promise<Figures> {
  gc!();
  await delay(300);
  const before = process.memoryUsage.rss();
  let [block, peak, lap] = [0, before, stopwatch()];
  const timer = setInterval(() => {
    block = Math.max(block, lap());
    peak = Math.max(peak, process.memoryUsage.rss());
    lap = stopwatch();
  }, 1);
  const elapsed = stopwatch();
  await work();
  const total = elapsed();
  // Saving waits for a pause.
  await delay(1500);
  clearInterval(timer);
  const text = Buffer.from(message?.() ?? '{}').toString();
  const parsing = stopwatch();
  JSON.parse(text);
  const parse = parsing();
  await bay.close();
  return { block, parse, total, megabytes: (peak - before) / 2 ** 20 };
}

function measure(name: string, size: number): Figures {
  const runs: Figures[] = Array.from({ length: Number(process.env.RUNS ?? 3) }, () =>
    JSON.parse(
      execFileSync(process.execPath, [...process.execArgv, import.meta.filename, name, `${size}`], {
        encoding: 'utf8',
        stdio: ['ignore', 'pipe', 'inherit'],
      }),
    ),
  );
  const middle = (key: keyof Figures) => median(runs.map((run) => run[key]));
  return {
    block: middle('block'),
    parse: middle('parse'),
    total: middle('total'),
    megabytes: middle('megabytes'),
  };
}

const [only, size] = process.argv.slice(2);
if (only) {
  console.log(JSON.stringify(await watch(await loads[only].prepare(Number(size)))));
  process.exit();
}
for (const name of process.env.LOADS?.split(',') ?? Object.keys(loads)) {
  const { label, size: full, tenth = full / 10 } = loads[name];
  const [large, small] = [measure(name, full), measure(name, tenth)];
  const detailOf = ({ block, parse, megabytes }: Figures) =>
    `block ${block.toFixed(0)} ms, parse ${parse.toFixed(0)} ms, ${megabytes.toFixed(0)} MB more`;
  report(`${label}: longest block beyond one parse, in ms`, Math.max(large.block - large.parse, 0), {
    atMost: 50,
    detail: `${detailOf(large)}; at a tenth, ${detailOf(small)}`,
  });
  report(`${label}: time, times a tenth`, large.total / small.total, {
    atMost: 12,
    detail: `${large.total.toFixed(0)} ms`,
  });
}
