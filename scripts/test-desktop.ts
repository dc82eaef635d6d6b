// Runs the in-host suite in a desktop VS Code, which it downloads.
import './scratch-home';
import { join } from 'node:path';
import { runTests } from '@vscode/test-electron';
import { writeWorkspace } from '../test/editor/in-host/workspace';
import { Project, root } from '../test/support/project';

const { path, settings } = writeWorkspace();
const profile = new Project();
profile.write('User/settings.json', settings);
await runTests({
  extensionDevelopmentPath: root,
  extensionTestsPath: join(root, 'test/editor/in-host/suite.cjs'),
  launchArgs: [path, `--user-data-dir=${profile.path}`, '--disable-workspace-trust'],
});
