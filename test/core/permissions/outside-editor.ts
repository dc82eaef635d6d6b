import { utimesSync } from 'node:fs';
import type { Host } from '../../../src/core/host';
import { open } from '../../support/core';
import type { TestHost } from '../../support/host';
import type { Project } from '../../support/project';

/** The core as a host outside the editor opens it, on the same machine and folder. */
export async function openOutside(host: TestHost) {
  const workspace: Host['workspace'] = () => ({ ...host.workspace(), settings: [], readsEditorRules: true });
  const bay = await open({ ...host, workspace });
  await bay.config.settle();
  return bay;
}

/** Writes a file as if long ago, so that nothing waits for the rest of it. */
export function writeOld(folder: Project, name: string, content: unknown) {
  const path = folder.write(name, content);
  utimesSync(path, 1, 1);
  return path;
}
