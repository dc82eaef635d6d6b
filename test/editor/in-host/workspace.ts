import { Project } from '../../support/project';

/** Writes the folder that suite.cjs runs in, and gives the user settings that it needs. */
export function writeWorkspace() {
  const project = new Project();
  const script = { tools: [{ name: 'echo' }, { name: 'erase' }, { name: 'wait', does: 'wait' }] };
  project.servers({ shared: project.scripted('shared', script) });
  const settings = {
    'patchbay.servers': { own: project.scripted('own', script) },
    'patchbay.allowedTools': ['mcp__own', 'mcp__inner', 'mcp__editor'],
    'patchbay.disallowedTools': ['mcp__*__erase'],
  };
  return { path: project.path, settings };
}
