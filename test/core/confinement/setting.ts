import { entryKey } from '../../../src/core/config/entries/definition';
import { entryFingerprint, fingerprintVersion } from '../../../src/core/config/entries/fingerprint';
import { describeEntries } from '../../../src/core/review/describe-entry';
import type { Core } from '../../../src/core/service/core';
import { openStores } from '../../../src/core/service/stores';
import { callText, open } from '../../support/core';
import { TestHost } from '../../support/host';
import { filesystem, Project } from '../../support/project';

type Opened = Awaited<ReturnType<typeof open>>;

/** A project with `docs`, `src` and a `.env`, whose server `fs` is given the folder, and `~/notes` beside it. */
export function hostGiving(folder: string) {
  const host = new TestHost();
  for (const name of ['.env', 'docs/a.md', 'docs/api/b.md', 'src/c.ts'])
    host.project.write(name, `in ${name}`);
  const notes = new Project(new Project(host.home).file('notes'));
  notes.write('n.md', 'a note');
  host.project.servers({ fs: filesystem(folder) });
  return { host, project: host.project, notes };
}

export const read = (bay: Core, path: string) => callText(bay, 'mcp__fs__read_text_file', { path });

export const dialogOf = (bay: Opened) => describeEntries(bay.config.current.definitions, bay.service);

/** Approves every entry, and starts none. */
export async function approveAhead(bay: Opened) {
  for (const definition of bay.config.current.definitions)
    await bay.service.approvals.approveAhead(definition, { caller: 'user' });
}

/** Stores approvals in the form of releases that knew neither roots nor sandboxes. */
export async function approveAsEarlierRelease(host: TestHost) {
  const bay = await open(host);
  await bay.close();
  const stores = await openStores(host);
  for (const definition of bay.config.current.definitions) {
    const entry = { ...definition.entry };
    const approval = { fingerprint: entryFingerprint(entry, fingerprintVersion), fingerprintVersion, entry };
    await stores.approvals.set(entryKey(definition), approval);
  }
  await stores.close();
}
