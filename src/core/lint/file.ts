import { placesOf } from '../config/entries/definition';
import { configPartsOf } from '../config/file-parts';
import { isSamePath } from '../config/sources/file-paths';
import { ownEnvironment, withRepositoryEnv } from '../config/sources/settings-env';
import type { Source } from '../config/sources/source';
import { publicScopeOf } from '../confinement/place';
import { serverSettings } from '../confinement/settings';
import { distinct } from '../json';
import type { Patchbay } from '../service/patchbay';
import { lint } from './lint';
import type { MachineProbe } from './machine';
import { ruleProblems } from './permissions';
import type { Problem } from './problem';
import { runTimeProblems } from './run-time';
import { sandboxSettingProblems } from './sandbox-settings';

type Needs = Pick<Patchbay, 'config' | 'host' | 'servers' | 'values'>;

/** Every problem of a file in the order of its text: those of its entries, its running servers and its rules. */
export function lintFile(
  path: string,
  text: string,
  patchbay: Needs,
  machine: MachineProbe,
): { problem: Problem; source: Source }[] {
  const config = patchbay.config.current;
  const { home, env } = patchbay.host;
  const disabledCodes = config.settings.disabledDiagnostics;
  const found = configPartsOf(path, text, config).flatMap((part) => {
    const { source, loaded, document } = part;
    const places = placesOf(source, config.workspace.folders, home);
    const written = lint(document, {
      source,
      places,
      env: ownEnvironment(source, config, env),
      withRepositoryEnv: (entry) => withRepositoryEnv(entry, source, config),
      sandboxContextOf: (name, entry) => ({
        settings: serverSettings('sandbox', { name, source }, config, home),
        scope: publicScopeOf(
          { source, entry: withRepositoryEnv(entry, source, config) },
          config,
          patchbay.host,
          places,
        ),
      }),
      machine,
      isStored: (name, variable) => patchbay.values.find({ source, name }, variable) !== undefined,
      loaded,
      disabledCodes,
    });
    return [...written, ...runTimeProblems(source, document, written, patchbay.servers.all)].map(
      (problem) => ({
        problem,
        source,
      }),
    );
  });
  const source = config.sources.find((each) => isSamePath(each.path, path));
  if (source)
    for (const problem of [
      ...ruleProblems(path, text, config, patchbay.servers.all),
      ...sandboxSettingProblems(source, text, config, patchbay.host),
    ])
      found.push({ problem, source });
  return distinct(found, ({ problem }) => [problem.code, problem.span, problem.message])
    .filter(({ problem }) => !disabledCodes.includes(problem.code))
    .sort((a, b) => a.problem.span.offset - b.problem.span.offset);
}
