// responder.mjs on stdio, with the faults of a process. It follows a JSON file, and notes events in `<file>.log`.
import { spawn } from 'node:child_process';
import { appendFileSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as delay } from 'node:timers/promises';
import { createResponder } from './responder.mjs';

const file = process.argv[2];
const script = JSON.parse(readFileSync(file, 'utf8'));
const note = (event) => appendFileSync(`${file}.log`, `${JSON.stringify(event)}\n`);
const stayAlive = "process.on('SIGTERM', () => {}); setTimeout(() => {}, 120_000);";

/** A process that has ended, but that nobody has reaped yet, still takes signals. */
function isAlive(pid) {
  try {
    return process.platform === 'linux'
      ? readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(file)
      : process.kill(pid, 0);
  } catch {
    return false;
  }
}

note({ started: process.pid });
const earlier = readFileSync(`${file}.log`, 'utf8').match(/(?<="started":)\d+/g);
for (const pid of earlier.map(Number)) if (pid !== process.pid && isAlive(pid)) note({ overlaps: pid });

for (const kind of script.children ?? []) {
  const options = { stdio: 'ignore', detached: kind === 'detached', env: kind === 'bare' ? {} : process.env };
  const child = spawn(process.execPath, ['-e', stayAlive], options);
  child.unref();
  note({ child: child.pid });
}
if (script.stubborn) {
  process.on('SIGTERM', () => {});
  setTimeout(() => {}, 120_000);
}
if (script.stdout) process.stdout.write(script.stdout);
if (script.stderr) process.stderr.write(script.stderr);
if (script.exitCode !== undefined) process.exit(script.exitCode);
if (script.startDelay) await delay(script.startDelay);

const respond = createResponder(script, note);
const jsonOf = ({ id, ...rest }) => JSON.stringify(script.idLast ? { ...rest, id } : { id, ...rest });
const framings = {
  line: (json) => `${json}\n`,
  header: (json) => `Content-Length: ${json.length}\r\n\r\n${json}`,
  none: (json) => json,
  indented: (json) => `${JSON.stringify(JSON.parse(json), null, 2)}\n`,
};
const send = (message) =>
  process.stdout.write(
    framings[script.framing ?? 'line'](typeof message === 'string' ? message : jsonOf(message)),
  );
createInterface({ input: process.stdin }).on('line', (line) => respond(JSON.parse(line), send));
