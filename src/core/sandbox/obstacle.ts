import { programOf } from '../config/entries/command-line';
import type { StdioEntry } from '../config/entries/entry';
import { containerRunOf } from '../lint/container-run';

export const withoutSandbox =
  'To run it without, choose Run Without Sandbox in its menu in the editor, or remove "sandboxEnabled" from its entry or from patchbay.sandbox.';

/** Why no sandbox can hold this entry here, whatever is installed. */
export function sandboxObstacleOf(
  entry: StdioEntry,
  { platform, arch }: Pick<NodeJS.Process, 'platform' | 'arch'> = process,
): string | undefined {
  if (platform !== 'linux' && platform !== 'darwin')
    return `The sandbox runs only on Linux and macOS.${platform === 'win32' ? ' Open the folder in WSL 2 to use it.' : ''}`;
  if (platform === 'linux' && arch !== 'x64' && arch !== 'arm64')
    return 'On Linux the sandbox runs only on x64 and arm64.';
  if (containerRunOf(entry) || /^(?:docker|podman)$/.test(programOf(entry.command)))
    return "The sandbox cannot hold a container, which its engine runs outside. Limit the container's mounts and network instead.";
  return undefined;
}
