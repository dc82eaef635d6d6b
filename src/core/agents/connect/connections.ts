import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Config } from '../../config/assemble';
import type { Definition } from '../../config/entries/definition';
import { appendToList, removeFromList, setValue } from '../../config/entries/edits';
import { gatewayName } from '../../config/entries/names';
import { isInside } from '../../config/sources/file-paths';
import { keepFromGit, ownIgnoreFile } from '../../config/sources/keep-from-git';
import { gitRootOf } from '../../config/sources/project';
import type { Machine } from '../../config/workspace';
import { distinct, stringsOf, type JsonObject } from '../../json';
import { refusalByLists } from '../../permissions/server-lists';
import { withLock, writePrivately } from '../../storage/private-files';
import { agentLabels, isAgentId, type AgentId } from '../agent';
import type { Guard } from '../guard/guard';
import { hookFilesOf } from '../guard/hook-files';
import { isServeEntry, serveCommand } from '../guard/launcher';
import { entryFor, entryPlaceOf, switchListsFor, type SwitchList } from './agent-files';
import { canReplace, ownCopiesOf } from './own-copies';
import { edit, missingOnTheWay, movedTo, removeEmpty, valueIn } from './places';
import {
  isSamePlace,
  projectKeyOf,
  readRecords,
  recordsFileIn,
  recordsVersion,
  type Connection,
  type Place,
  type Records,
  type Switch,
} from './records';

async function isPresent({ name, ...list }: Switch): Promise<boolean> {
  return stringsOf(await valueIn(list)).includes(name);
}

/**
 * Connects agents in the projects of one workspace. Each change is recorded before it is made, and forgotten only
 * after it is undone, so one that is cut short can still be taken back.
 */
export class Connections {
  private records: Records = { connections: [], made: [], guarded: [] };

  constructor(
    private readonly machine: Machine,
    private readonly stateFolder: string,
    private readonly config: Config,
    private readonly guard: Guard,
  ) {}

  /** Doing it again repairs it. */
  connect(agent: AgentId): Promise<void> {
    return this.change(async () => {
      for (const folder of this.projectFolders) await this.checkRoomFor(agent, folder);
      if (!(await this.guard.isInstalled(agent))) this.records.guarded.push(agent);
      for (const folder of this.projectFolders) {
        const connection = this.ensure(agent, folder);
        const entry = entryPlaceOf(agent, folder, this.machine);
        connection.entry = entry;
        await this.prepare(entry);
        for (const path of hookFilesOf(agent, this.machine)) await this.prepare({ path, pointer: [] });
        await this.guard.install(agent, [recordsFileIn(this.stateFolder)]);
        await edit(entry.path, (text) => setValue(text, entry.pointer, entryFor(agent, this.guard.launcher)));
        // Switches that are gone are written anew, by the rules for new ones.
        const arePresent = await Promise.all(connection.switches.map(isPresent));
        connection.switches = connection.switches.filter((_each, index) => arePresent[index]);
        await this.addSwitches(agent, connection, folder);
      }
    });
  }

  /** For an agent whose files we do not know. The program stays for it until it is disconnected. */
  async entryToPaste(agent: string): Promise<JsonObject> {
    const [folder = this.machine.home] = this.projectFolders;
    await this.change(async () => {
      this.ensure(agent, folder);
      await this.guard.installProgram([recordsFileIn(this.stateFolder)]);
    });
    return { mcpServers: { [gatewayName]: serveCommand(this.guard.launcher, ['--workspace', folder]) } };
  }

  /** Says whether it was connected. */
  async disconnect(agent: string): Promise<boolean> {
    let wasConnected = false;
    await this.change(async () => {
      const { records } = this;
      for (const connection of this.projectFolders.flatMap((folder) => this.find(agent, folder) ?? [])) {
        const others = records.connections.filter((other) => other !== connection);
        await this.takeBack(
          connection,
          others.filter(({ project }) => existsSync(project)),
        );
        records.connections = others;
        wasConnected = true;
      }
      const isLast = !records.connections.some((each) => each.agent === agent && existsSync(each.project));
      if (!isLast || !records.guarded.includes(agent) || !isAgentId(agent)) return;
      await this.guard.remove(agent);
      records.guarded = records.guarded.filter((each) => each !== agent);
    });
    await this.guard.removeProgramIfUnused();
    return wasConnected;
  }

  /** Switches off the copies of servers that were added since. A switch that the user took out stays out. */
  followServers(): Promise<void> {
    return this.change(async () => {
      for (const folder of this.projectFolders) {
        for (const connection of this.records.connections) {
          const { agent } = connection;
          if (isAgentId(agent) && connection === this.find(agent, folder))
            await this.addSwitches(agent, connection, folder);
        }
      }
    });
  }

  /** The user wants the guard for its own sake, so it outlasts the last connection. */
  keepGuard(agent: AgentId): Promise<void> {
    return this.change(() => {
      this.records.guarded = this.records.guarded.filter((each) => each !== agent);
      return Promise.resolve();
    });
  }

  /** One folder for each project. */
  private get projectFolders(): string[] {
    return distinct(this.config.workspace.folders, (folder) => projectKeyOf(folder, this.machine.home));
  }

  private find(agent: string, folder: string): Connection | undefined {
    const project = projectKeyOf(folder, this.machine.home);
    return this.records.connections.find((each) => each.agent === agent && each.project === project);
  }

  private ensure(agent: string, folder: string): Connection {
    const earlier = this.find(agent, folder);
    const connection = earlier ?? { agent, project: projectKeyOf(folder, this.machine.home), switches: [] };
    if (!earlier) this.records.connections.push(connection);
    return connection;
  }

  private change(work: () => Promise<void>): Promise<void> {
    return withLock(recordsFileIn(this.stateFolder), async () => {
      this.records = readRecords(this.stateFolder);
      const before = JSON.stringify(this.records);
      for (const folder of this.projectFolders)
        await this.followMove(projectKeyOf(folder, this.machine.home));
      await work();
      if (JSON.stringify(this.records) === before) return;
      await this.save();
      this.records.made = await removeEmpty(this.records);
      await this.save();
    });
  }

  /** A project that is gone, and whose switches are all here, has been moved or renamed. */
  private async followMove(project: string): Promise<void> {
    const { records } = this;
    for (const connection of records.connections.filter((each) => !existsSync(each.project))) {
      const { agent, project: from } = connection;
      const moved = connection.switches
        .filter(({ path }) => isInside(from, path))
        .map((each) => movedTo(each, from, project));
      if (
        moved.length === 0 ||
        this.find(agent, project) ||
        (await Promise.all(moved.map(isPresent))).includes(false)
      )
        continue;
      // Claude Code's entry was for the old path. Copilot's is for all.
      const entry = agent === 'copilot' ? connection.entry : undefined;
      await this.takeBack(connection, entry ? [connection] : []);
      Object.assign(connection, { project, entry, switches: moved });
      records.made = records.made.map((each) => movedTo(each, from, project));
    }
  }

  private async save(): Promise<void> {
    const path = recordsFileIn(this.stateFolder);
    const { connections, made, guarded } = this.records;
    const data = { version: recordsVersion, connections, made, guarded: [...new Set(guarded)] };
    if (connections.length === 0) await rm(path, { force: true });
    else await writePrivately(path, `${JSON.stringify(data, null, 2)}\n`);
  }

  /** Throws what would leave the agent with neither its copies nor the gateway. */
  private async checkRoomFor(agent: AgentId, folder: string): Promise<void> {
    const { config, machine } = this;
    const place = entryPlaceOf(agent, folder, machine);
    const present = await valueIn(place);
    const taken =
      present !== undefined && !isServeEntry(present)
        ? place.path
        : config.definitions.find(({ name }) => name === gatewayName)?.source.path;
    if (taken !== undefined)
      throw new Error(`${taken} has a server named "${gatewayName}" already. Rename it first.`);

    const entry = {
      type: 'stdio' as const,
      env: {},
      ...serveCommand(this.guard.launcher, ['--agent', agent]),
    };
    const [source] = config.sources;
    const gateway = {
      name: gatewayName,
      definition: source && { name: gatewayName, source, entry, hides: [] },
    };
    const refusal = agent === 'claude' && refusalByLists(gateway, config, machine);
    if (refusal)
      throw new Error(`${agentLabels[agent]} would not start the server "${gatewayName}". ${refusal.reason}`);
    for (const copy of ownCopiesOf(agent, projectKeyOf(folder, machine.home), config, machine.home))
      for (const list of switchListsFor(agent, copy, folder, machine)) await valueIn(list);
  }

  /** Records all that writing there will make. */
  private async prepare(place: Place): Promise<void> {
    const missing = await missingOnTheWay(place);
    const { made } = this.records;
    made.push(...missing.filter((each) => !made.some((known) => isSamePlace(known, each))));
    await this.save();
  }

  private switchOff({ path, pointer, name }: Switch): Promise<void> {
    return edit(path, (text) => appendToList(text, pointer, name));
  }

  private async addSwitches(agent: AgentId, connection: Connection, folder: string): Promise<void> {
    const copies = ownCopiesOf(agent, connection.project, this.config, this.machine.home).filter(canReplace);
    const usable = new Map<string, boolean>();
    for (const copy of copies) {
      const lists = switchListsFor(agent, copy, copy.source.folder ?? folder, this.machine);
      if (await this.isOff(copy, lists, connection)) continue;
      for (const list of lists) {
        const { path, pointer } = list;
        usable.set(path, usable.get(path) ?? (await this.makePrivate(list, folder)));
        if (!usable.get(path)) continue;
        const added = { path, pointer, name: copy.name };
        connection.switches.push(added);
        await this.prepare(list);
        await this.switchOff(added);
        break;
      }
    }
  }

  private async isOff({ name }: Definition, lists: SwitchList[], { switches }: Connection): Promise<boolean> {
    if (switches.some((each) => each.name === name && lists.some((list) => isSamePlace(list, each))))
      return true;
    return (await Promise.all(lists.map(valueIn))).some((names) => stringsOf(names).includes(name));
  }

  private async makePrivate({ path, isInProject }: SwitchList, folder: string): Promise<boolean> {
    if (!isInProject) return true;
    const ignoreFile = join(dirname(path), ownIgnoreFile.name);
    const hadIgnoreFile = existsSync(ignoreFile);
    if (!hadIgnoreFile) await this.prepare({ path: ignoreFile, pointer: [] });
    if ((await keepFromGit(path, folder)) === undefined || gitRootOf(folder) === undefined) return true;
    if (!hadIgnoreFile) await rm(ignoreFile, { force: true });
    return false;
  }

  private async takeBack({ entry, switches }: Connection, others: readonly Connection[]): Promise<void> {
    for (const each of switches)
      if (await isPresent(each))
        await edit(each.path, (text) => removeFromList(text, each.pointer, each.name));
    if (!entry || others.some((other) => other.entry && isSamePlace(other.entry, entry))) return;
    if (isServeEntry(await valueIn(entry)))
      await edit(entry.path, (text) => setValue(text, entry.pointer, undefined));
  }
}
