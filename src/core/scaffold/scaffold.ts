import { posix } from 'node:path';
import { fullName } from '../catalog/names';
import { normaliseName } from '../config/entries/names';
import type { JsonObject } from '../json';
import { pythonStarter } from './python';
import { jsonFile, type SetupStep } from './starter';
import { typescriptStarter } from './typescript';

/** A new server. Paths are relative to the workspace folder, with forward slashes. */
export interface Scaffold {
  files: Record<string, string>;
  entry: JsonObject;
  /** The file to open first. */
  main: string;
  watchGlob: string;
  /** To be run in order in the server's folder, to install its dependencies. */
  setup: SetupStep[];
}

const starters = { typescript: typescriptStarter, python: pythonStarter };

export function scaffoldServer(
  language: 'typescript' | 'python',
  name: string,
  folder: string,
  platform: string,
  hasUv = false,
): Scaffold {
  const inFolder = (path: string): string => posix.join(folder, path);
  const starter = starters[language]({ name, platform, hasUv, locate: (path) => `./${inFolder(path)}` });
  const files = { ...starter.files, [`${normaliseName(name)}.mcp-calls.json`]: savedCalls(name) };
  return {
    files: Object.fromEntries(Object.entries(files).map(([path, text]) => [inFolder(path), text])),
    entry: starter.entry,
    main: inFolder(starter.main),
    watchGlob: posix.join(folder.replace(/[*?[{}]/g, '[$&]'), starter.watchGlob),
    setup: starter.setup,
  };
}

function savedCalls(server: string): string {
  const call = (name: string, tool: string, args: object, outcome: string, contains: string): object => ({
    name,
    tool: fullName(normaliseName(server), tool),
    arguments: args,
    expect: { outcome, contains },
  });
  return jsonFile({
    version: 1,
    calls: [
      call('Lists the notes', 'list_notes', {}, 'success', 'welcome'),
      call('Reads a note', 'read_note', { title: 'welcome' }, 'success', 'Your server works'),
      call(
        'Says what to do about a wrong title',
        'read_note',
        { title: 'nope' },
        'failure',
        'Call list_notes',
      ),
    ],
  });
}
