import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseSettingsFile } from '../../config/sources/claude-files';
import type { Machine } from '../../config/workspace';
import { stringsOf } from '../../json';
import { log } from '../../log';
import { copilotHome } from '../locations';
import { copilotSwitchListIn } from './agent-files';
import { connectionsIn, isSamePlace } from './records';

/** The servers that the user, or the repository, has switched off in Copilot. The gateway must not bring them back. */
export function switchedOffInCopilot(folder: string, machine: Machine, stateFolder: string): string[] {
  const { path: local, pointer } = copilotSwitchListIn(folder, machine);
  const ours = connectionsIn(stateFolder).flatMap(({ switches }) => switches);
  const files = [
    local,
    ...[dirname(local), copilotHome(machine)].map((owner) => join(owner, 'settings.json')),
  ];
  return files
    .filter((path) => existsSync(path))
    .flatMap((path) => {
      try {
        return stringsOf(parseSettingsFile(readFileSync(path))?.disabledMcpServers).filter(
          (name) => !ours.some((each) => each.name === name && isSamePlace(each, { path, pointer })),
        );
      } catch (error) {
        log.debug(`${path} cannot be read`, error);
        return [];
      }
    });
}
