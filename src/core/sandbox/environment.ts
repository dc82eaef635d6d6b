import { join } from 'node:path';
import type { Environment } from '../config/entries/variables';

/** What any program needs, where its certificates are, and where version managers keep the programs. */
const inherited = new RegExp(
  `^(?:${[
    'PATH|HOME|USER|LOGNAME|SHELL|TERM|TZ|LANG|LANGUAGE|LC_[A-Z]+',
    'SSL_CERT_FILE|SSL_CERT_DIR|NODE_EXTRA_CA_CERTS|REQUESTS_CA_BUNDLE|CURL_CA_BUNDLE',
    'JAVA_HOME|DOTNET_ROOT|VOLTA_HOME|PYENV_ROOT|ASDF_DATA_DIR|RUSTUP_HOME',
  ].join('|')})$`,
);

/** Where package managers write, by the folder that each gets in the server's own cache. */
const caches = {
  XDG_CACHE_HOME: 'other',
  npm_config_cache: 'npm',
  PNPM_HOME: 'pnpm',
  BUN_INSTALL_CACHE_DIR: 'bun',
  DENO_DIR: 'deno',
  UV_CACHE_DIR: 'uv',
  UV_TOOL_DIR: 'uv-tools',
  PIP_CACHE_DIR: 'pip',
  PIPX_HOME: 'pipx',
  GOCACHE: 'go-build',
  GOMODCACHE: 'go-modules',
};

/** The sandbox sets these to its own proxy, which is the only way out. */
export const proxyVariable = /^(?:https?|all)_proxy$/i;

/** `own` is the entry's `env`, with the variables of its `envFile`. */
export function sandboxEnvironment(
  user: Environment,
  own: Environment,
  folders: { cache: string; temporary: string },
): Record<string, string> {
  const all = {
    ...Object.fromEntries(Object.entries(user).filter(([name]) => inherited.test(name))),
    ...Object.fromEntries(
      Object.entries(caches).map(([name, folder]) => [name, join(folders.cache, folder)]),
    ),
    TMPDIR: folders.temporary,
    ...own,
  };
  return Object.fromEntries(
    Object.entries<string | undefined>(all).flatMap(([name, value]) =>
      value === undefined || proxyVariable.test(name) ? [] : [[name, value]],
    ),
  );
}
