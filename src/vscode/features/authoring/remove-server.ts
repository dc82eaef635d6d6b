import { labelOf, type ServerSnapshot } from '../../../core';
import type { Services } from '../../services';
import { answered } from '../../ui/cancellation';
import { tell } from '../../ui/notifications';
import { definitionOf } from '../../ui/pickers/pick-server';
import { signOut } from '../../ui/sign-out';
import { writeServers } from './write-servers';

type Needs = Pick<Services, 'config' | 'dialogs' | 'files' | 'servers'>;

const withSignOut = 'Remove and Sign Out';

export async function confirmAndRemove(server: ServerSnapshot, services: Needs): Promise<void> {
  const { name, source, hides } = definitionOf(server);
  const file = labelOf(source, services.config.current.workspace.folders);
  const signIn = await services.servers.findSignIn(server.key);
  const successor = hides[0] ? ` The ${hides[0].source.scope} entry of that name takes its place.` : '';
  const answer = await answered(
    services.dialogs.ask({
      title: `Remove ${name}?`,
      detail: `Its entry is deleted from ${file}.${successor}`,
      choices: signIn ? [withSignOut, 'Remove'] : ['Remove'],
      isDangerous: true,
    }),
  );
  const undo = await writeServers(new Map([[name, undefined]]), source, services);
  tell(`Removed ${name} from ${file}.`, { Undo: undo });
  if (answer === withSignOut) await signOut(server, signIn);
}
