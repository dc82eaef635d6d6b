import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { onTestFinished } from 'vitest';

/** Rewrites each file with its own text, in turn in one go, in two halves, and after deleting it. */
const program = `
const fs = require('node:fs');
const [pause, ...paths] = process.argv.slice(1);
const files = paths.map((path) => [path, fs.readFileSync(path)]);
const rest = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Number(pause));
let isStopped = false;
process.on('message', () => (isStopped = true)).on('disconnect', () => (isStopped = true));
(function rewrite(round) {
  for (const [path, text] of files) {
    if (round % 3 === 2) fs.unlinkSync(path), rest();
    const file = fs.openSync(path, 'w');
    rest();
    const cut = round % 3 === 1 ? (round * 7) % text.length : 0;
    fs.writeSync(file, text.subarray(0, cut));
    if (cut > 0) rest();
    fs.writeSync(file, text.subarray(cut));
    fs.closeSync(file);
  }
  if (isStopped) process.exit();
  process.send(round);
  setTimeout(rewrite, Number(pause), round + 1);
})(0);
`;

/** Has another process rewrite the files until `stop`, resting `pause` milliseconds in each half-written state. */
export async function keepRewriting(paths: string[], pause = 1) {
  const child = spawn(process.execPath, ['-e', program, String(pause), ...paths], {
    stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
  });
  const exited = once(child, 'exit');
  onTestFinished(() => void child.kill());
  const rewriter = {
    rounds: 0,
    nextRound: () => once(child, 'message'),
    async stop() {
      child.send('stop');
      await exited;
    },
  };
  child.on('message', () => rewriter.rounds++);
  await rewriter.nextRound();
  return rewriter;
}
