import * as vscode from 'vscode';
import {
  serves,
  collectExposures,
  compileExposure,
  exposureAppliesTo,
  setValue,
  type Exposure,
  type ServerSnapshot,
} from '../../../core';
import type { Services } from '../../services';
import { answered } from '../../ui/cancellation';
import { showPick } from '../../ui/pickers/show-pick';
import { plain } from '../../ui/plain-text';

type Needs = Pick<Services, 'config' | 'files'>;

interface Place extends vscode.QuickPickItem {
  path: string;
  pointer: string[];
  written: Exposure | undefined;
}

/** The one level of settings that has a list for the server, or else the user's choice. */
async function pickPlace(server: ServerSnapshot, title: string, services: Needs): Promise<Place> {
  const config = services.config.current;
  const lists = collectExposures(config).filter((exposure) => exposureAppliesTo(exposure, server));
  const places = config.workspace.settings
    .filter((level) => serves(server.definition?.source, level.folder))
    .map((level): Place => {
      const written = lists.find(({ origin }) => origin.path === level.path);
      const key = written?.server ?? (level.folder === undefined ? server.id : server.name);
      return {
        label: plain(`In ${level.label}`),
        description: written && 'Has a list. A tool must be in every list.',
        path: level.path,
        pointer: [...level.pointer, 'patchbay.exposedTools', key],
        written,
      };
    });
  const only = lists.length === 1 ? places.find(({ written }) => written) : undefined;
  return only ?? answered(showPick(places.toReversed(), { title, placeHolder: 'Where to keep the list' }));
}

export async function exposeTools(server: ServerSnapshot, services: Needs): Promise<void> {
  const title = plain(`Expose Only These Tools of ${server.id}`);
  const { path, pointer, written } = await pickPlace(server, title, services);
  const exposes = written && compileExposure(written);
  const items = server.tools.map((tool) => ({
    label: plain(tool.name),
    description: plain(tool.description ?? '', 120),
    picked: exposes?.(tool) ?? true,
    name: tool.name,
  }));
  const placeHolder = 'All others, and any new ones, count as denied';
  const picked = await answered(showPick(items, { title, placeHolder, canPickMany: true }));

  const these = {
    label: 'Only These',
    description: 'New tools count as denied',
    names: picked.map(({ name }) => name),
  };
  const all = { label: 'All Tools, New Ones Too', description: 'Keeps no list', names: undefined };
  const { names } = picked.length < items.length ? these : await answered(showPick([these, all], { title }));
  await services.files.change(path, (text) => setValue(text, pointer, names));
}
