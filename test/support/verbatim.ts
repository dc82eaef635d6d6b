import { join } from 'node:path';
import { root, type Project } from './project';

const log = 'verbatim.log';

/** An entry for test/servers/verbatim.mjs. */
export const verbatim = (project: Project) => ({
  command: process.execPath,
  args: [join(root, 'test/servers/verbatim.mjs'), project.file(log)],
});

/** The calls that it received, as their text on the wire. */
export const linesReceived = (project: Project) => (project.has(log) ? project.read(log) : '');
