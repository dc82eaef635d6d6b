import { basename } from 'node:path';
import { tokensOf } from '../catalog/tool';
import type { Source } from '../config/sources/source';
import type { BlockReason, ServerSnapshot, Status } from '../servers/snapshot';
import type { Patchbay } from '../service/patchbay';
import { count } from '../text';

const blockLabels: Record<BlockReason['kind'], string> = {
  invalid: 'invalid entry',
  disabled: 'disabled',
  'disabled-elsewhere': 'disabled in Claude Code',
  'not-configured': 'not configured',
  unsupported: 'WebSocket, not connected',
  untrusted: 'needs workspace trust',
  unapproved: 'needs approval',
};

const statusLabels: Partial<Record<Status, string>> = {
  disconnected: 'idle',
  connecting: 'starting',
  connected: 'running',
  'needs-auth': 'needs sign-in',
};

/** A server's state in a word or two. */
export function stateOf({ block, status, isReconnecting }: ServerSnapshot): string {
  if (block) return blockLabels[block.kind];
  return isReconnecting ? 'reconnecting' : (statusLabels[status] ?? 'failed');
}

/** Why it cannot be used just now, if that is so. */
export function troubleOf({ block, failure }: ServerSnapshot): string | undefined {
  return block?.reason ?? failure?.message;
}

/** The tilde marks it as an estimate. */
export function tokensLabel(tokens: number): string {
  return `~${tokens < 1000 ? tokens : `${(tokens / 1000).toFixed(tokens < 10_000 ? 1 : 0)}k`} tokens`;
}

/** State, tools and cost, such as "idle · sandboxed · 12 of 13 tools · ~1.4k tokens". Denied tools cost nothing. */
export function summaryOf(server: ServerSnapshot, { permissions }: Pick<Patchbay, 'permissions'>): string {
  if (server.block) return stateOf(server);
  const state = server.confinement?.sandbox ? `${stateOf(server)} · sandboxed` : stateOf(server);
  if (!server.catalog) return state;
  const offered = server.tools.filter((tool) => !permissions.isHidden(server, tool));
  const tools = `${offered.length < server.tools.length ? `${offered.length} of ` : ''}${count(server.tools.length, 'tool')}`;
  return [state, tools, ...(offered.length > 0 ? [tokensLabel(tokensOf(offered))] : [])].join(' · ');
}

/** An in-process server has no source. */
export function scopeOf(source: Source | undefined, folders: readonly string[]): string {
  if (!source) return 'extension';
  const scope = source.scope === 'explicit' ? 'settings' : source.scope;
  return source.folder !== undefined && (folders.length > 1 || source.below)
    ? `${scope}, ${basename(source.folder)}`
    : scope;
}
