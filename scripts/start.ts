// Opens examples/ with the extension loaded, in a profile of its own under .cache/.
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { downloadAndUnzipVSCode } from '@vscode/test-electron';
import spawn from 'cross-spawn';
import which from 'which';
import { installExtensions, serveEditor, vsix } from './code-server';
import { root } from './programs';

const examples = join(root, 'examples');
const profile = {
  userData: join(root, '.cache/profile/user'),
  extensions: join(root, '.cache/profile/extensions'),
};

async function findDesktop() {
  const hasScreen = process.platform !== 'linux' || process.env.DISPLAY || process.env.WAYLAND_DISPLAY;
  if (!hasScreen || process.env.PATCHBAY_CODE_SERVER || process.env.PATCHBAY_OLDEST_EDITOR) return undefined;
  return (
    which.sync('code', { nothrow: true }) ?? downloadAndUnzipVSCode({ timeout: 5000 }).catch(() => undefined)
  );
}

const desktop = await findDesktop();
if (desktop) {
  const flags = [
    `--user-data-dir=${profile.userData}`,
    `--extensions-dir=${profile.extensions}`,
    `--extensionDevelopmentPath=${root}`,
  ];
  spawn(desktop, [...flags, examples, join(examples, '.mcp.json')], { stdio: 'inherit' });
} else {
  const PASSWORD = randomBytes(12).toString('base64url');
  await installExtensions(profile, [vsix]);
  const editor = await serveEditor({ ...profile, env: { ...process.env, PASSWORD } }, ['--auth', 'password']);
  console.log(`\nOpen ${editor.urlOf(examples)}\nThe password is ${PASSWORD}\nCtrl+C stops the editor.`);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => editor.stop());
}
