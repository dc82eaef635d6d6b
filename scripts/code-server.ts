import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { programPath, root } from './programs';

const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
export const vsix = join(root, `${manifest.name}-${manifest.version}.vsix`);

export interface Profile {
  userData: string;
  extensions: string;
  env?: NodeJS.ProcessEnv;
}

function invocation({ userData, extensions, env = process.env }: Profile, args: string[]) {
  const program = programPath(process.env.PATCHBAY_OLDEST_EDITOR ? 'code-server' : 'code-server-current');
  const folders = [
    '--user-data-dir',
    userData,
    '--extensions-dir',
    extensions,
    '--config',
    join(userData, 'code-server.yaml'),
  ];
  // It brings the Node that it needs in its own folder.
  const PATH = `${dirname(program)}${delimiter}${env.PATH}`;
  return { program, args: [...folders, ...args], env: { ...env, PATH, EXTENSIONS_GALLERY: '{}' } };
}

export async function installExtensions(profile: Profile, packages: string[]) {
  const { program, args, env } = invocation(profile, [
    '--force',
    ...packages.flatMap((path) => ['--install-extension', path]),
  ]);
  await promisify(execFile)(program, args, { env });
}

/** Serves the editor on a free port of loopback. */
export async function serveEditor(profile: Profile, flags: string[]) {
  const { program, args, env } = invocation(profile, [
    '--bind-addr',
    '127.0.0.1:0',
    '--disable-telemetry',
    '--disable-update-check',
    ...flags,
  ]);
  const child = spawn(program, args, { env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const exited = once(child, 'exit');
  let output = '';
  const origin = await new Promise<string>((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (chunk) => {
        const address = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec((output += chunk))?.[1];
        if (address) resolve(address);
      });
    }
    exited.then(() => reject(new Error(`code-server did not start:\n${output}`)), reject);
  });
  return {
    urlOf: (path: string) =>
      `${origin}/?${path.endsWith('.code-workspace') ? 'workspace' : 'folder'}=${encodeURIComponent(path)}`,
    /** Ends its process group, which holds the extension host too. */
    async stop() {
      process.kill(-child.pid!, 'SIGTERM');
      await exited;
    },
  };
}
