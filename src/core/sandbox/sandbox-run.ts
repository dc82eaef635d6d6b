// One start of a server in its sandbox, as Patchbay's side of the wrapper.
import type { ChildProcess } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import which from 'which';
import type { StdioEntry } from '../config/entries/entry';
import type { Environment } from '../config/entries/variables';
import { isInside } from '../config/sources/file-paths';
import type { Sandbox } from '../confinement/sandbox';
import { Failure } from '../connection/failure';
import type { SessionEvents } from '../connection/session';
import type { Command } from '../connection/stdio/child';
import { diagnoseSpawn } from '../connection/stdio/diagnose';
import type { Enclosure } from '../connection/stdio/enclosure';
import { messageOf } from '../errors';
import { logged } from '../log';
import { followLinks } from '../storage/location';
import { databaseIn } from './claims';
import { credentialPaths } from './closed-paths';
import { proxyVariable, sandboxEnvironment } from './environment';
import { linkedDotfilesOf } from './home-links';
import { hostRefusal } from './judge';
import { sandboxObstacleOf, withoutSandbox } from './obstacle';
import { coverOf, planOf, type Plan } from './plan';
import { pathForPrograms } from './programs';
import { wrapperCommand, type SandboxOrder, type WrapperReport } from './protocol';
import { RefusalLog } from './refusal-log';
import { createRun, removeRun, sandboxRootOf } from './run-folders';
import type { Surroundings } from './surroundings';

export interface SandboxContext {
  sandbox: Sandbox;
  around: Surroundings;
  serverKey: string;
  /** The folder of `cli.cjs`, which is also the wrapper. */
  programFolder: string;
  events: Pick<SessionEvents, 'onNotice' | 'onRefusal'>;
}

const field = ['sandboxEnabled'];

function setUpFailure(reason: string): Failure {
  const step = /namespace|uid.map|RTM_NEWADDR|mount proc|unshare|setgroups|not permitted/i.test(reason)
    ? ' This system forbids the user namespaces that it needs. On Ubuntu 24.04 and later, "sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0" allows them. A container must be started with them allowed.'
    : '';
  const message = `The sandbox could not be set up, so the server was not started: ${reason.replace(/\.$/, '')}.${step} ${withoutSandbox}`;
  return new Failure(message, { field });
}

/** Inside the sandbox a shell would report this, in its own words. */
function requireCommand(started: Command): void {
  const { command, cwd, env } = started;
  const isThere = command.includes('/')
    ? existsSync(resolve(cwd, command))
    : which.sync(command, { path: env.PATH, nothrow: true });
  if (!isThere || !existsSync(cwd))
    throw diagnoseSpawn(Object.assign(new Error(), { code: 'ENOENT' }), started);
}

/** The server would start in another folder, without a word. */
function requireVisible(cwd: string, plan: Plan): void {
  const cover = coverOf(plan, cwd);
  if (cover === undefined) return;
  throw new Failure(
    `It starts in ${cwd}, and the sandbox hides ${cover}. Add its folder to "allowRead" in your patchbay.sandbox setting. ${withoutSandbox}`,
    { field },
  );
}

class SandboxRun implements Enclosure {
  private hasStarted = false;
  private verdict: Failure | undefined;

  constructor(
    readonly command: Command,
    private readonly order: SandboxOrder,
    readonly refusals: RefusalLog,
  ) {}

  attach(wrapper: ChildProcess): void {
    wrapper.on('message', (report: WrapperReport) => this.take(report));
    wrapper.send(this.order, (error) => error && logged('The sandbox got no order', 'debug')(error));
  }

  explainExit(failure: Failure, lastError: string | undefined): Failure {
    if (this.verdict) return this.verdict;
    return this.hasStarted ? this.explain(failure) : setUpFailure(lastError ?? failure.message);
  }

  explain(failure: Failure): Failure {
    const refused = this.refusals.since(0).map(({ message }) => message);
    return refused.length > 0 ? new Failure([...refused, failure.message].join(' '), failure) : failure;
  }

  end(): Promise<void> {
    return removeRun(this.order.folders.run).catch(logged("A sandbox's folders were not removed"));
  }

  private take(report: WrapperReport): void {
    if (report.kind === 'started') this.hasStarted = true;
    else if (report.kind === 'refused')
      this.refusals.add(hostRefusal(report.host, report.port, report.isListed));
    else if (report.kind === 'failed') this.verdict = setUpFailure(report.reason);
    else {
      const message = `${report.path} was created, replaced or removed, so the server starts again in a sandbox that covers it.`;
      this.verdict = new Failure(message, { isRoutine: true });
    }
  }
}

/** Rejects with a `Failure` where the sandbox cannot hold the server. `own` is the part of its environment that its entry gives. */
export async function prepareSandbox(
  entry: StdioEntry,
  started: Command,
  own: Environment,
  context: SandboxContext,
): Promise<Enclosure> {
  const { sandbox, programFolder, events } = context;
  const obstacle = sandboxObstacleOf(entry);
  if (obstacle !== undefined) throw new Failure(`${obstacle} ${withoutSandbox}`, { field });
  if (sandbox.fault !== undefined) throw new Failure(sandbox.fault, { field: ['sandbox'] });
  requireCommand(started);

  const root = sandboxRootOf(context.around);
  const programs = ['cli.cjs', 'cli'].map((name) => join(programFolder, name));
  const around = {
    ...context.around,
    closed: [...context.around.closed, root],
    guarded: [...context.around.guarded, ...programs, process.execPath],
  };
  const plan = await planOf(sandbox, around, started.cwd, (notice) => events.onNotice(notice));
  requireVisible(followLinks(started.cwd), plan);
  const PATH = pathForPrograms(around.env.PATH, [...plan.projects, ...plan.writable]);
  const folders = await createRun(root, context.serverKey, plan).catch((error: unknown) => {
    throw setUpFailure(messageOf(error));
  });

  const { command, args, cwd } = started;
  const { allowedDomains, deniedDomains } = sandbox;
  const proxy = Object.keys(own).find((name) => proxyVariable.test(name) && own[name] !== around.env[name]);
  if (proxy !== undefined)
    events.onNotice(`The sandbox ignores ${proxy} in the entry, and uses the proxy of your own environment.`);
  const env = sandboxEnvironment(started.env, own, folders);
  const paths = {
    plan,
    cwd,
    databases: [...args, ...Object.values(own)].flatMap((text) => databaseIn(text ?? '') ?? []),
    dotfiles: await linkedDotfilesOf(plan.home),
    ownFolders: [folders.cache, folders.run],
    programFolders: (around.env.PATH ?? '').split(delimiter).map((folder) => followLinks(resolve(folder))),
    guarded: [...credentialPaths(around), ...around.guarded, ...sandbox.denyWrite]
      .map((path) => followLinks(path))
      .filter((path) => !isInside(path, plan.home)),
  };
  return new SandboxRun(
    {
      command: process.execPath,
      args: [join(programFolder, 'cli.cjs'), wrapperCommand],
      // The runtime protects some names in its own working folder, by leaving empty files there.
      cwd: folders.scratch,
      env: {
        ...around.env,
        PATH,
        TMPDIR: folders.scratch,
        NODE_OPTIONS: undefined,
        ELECTRON_RUN_AS_NODE: '1',
      },
      hasChannel: true,
    },
    { command, args, cwd, env, plan, folders, allowedDomains, deniedDomains },
    new RefusalLog(paths, (refusal) => events.onRefusal(refusal)),
  );
}
