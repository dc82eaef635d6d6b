// The places that a sandboxed server cannot read, and the names that it cannot write.
import { delimiter, isAbsolute, join, relative } from 'node:path';
import { isInside } from '../config/sources/file-paths';
import type { Machine } from '../config/workspace';

const words = (text: string): string[] => text.trim().split(/\s+/);

const inHome = words(`
  .ssh .gnupg .netrc .git-credentials .password-store .vault-token .pgpass .my.cnf
  .aws .azure .boto .s3cfg .oci .kube .docker .databrickscfg .terraformrc .terraform.d/credentials.tfrc.json
  .pulumi/credentials.json
  .npmrc .npm/_logs .yarnrc .yarnrc.yml .bunfig.toml .pypirc .cargo/credentials .cargo/credentials.toml
  .gem/credentials .m2/settings.xml .gradle/gradle.properties .nuget/NuGet .composer/auth.json
  .cache/huggingface/token .cache/huggingface/stored_tokens
  .claude .claude.json .copilot .codex .gemini .cursor .codeium .continue .mcp-auth
  .vscode-server/data .vscode-server-insiders/data .mozilla Library/Keychains Library/Cookies
  .bashrc .bash_profile .profile .zshrc .zshenv .zprofile .bash_history .zsh_history
`);

const applications = ['Code', 'Code - Insiders', 'VSCodium', 'Cursor', 'Claude', 'BraveSoftware'];
const inConfig = [
  ...applications,
  ...words(`gcloud gh glab-cli hub git/credentials op doctl rclone sops configstore pip pypoetry/auth.toml
    github-copilot opencode code-server fish google-chrome chromium microsoft-edge`),
];
const inData = words('keyrings kwalletd uv/credentials opencode fish code-server/User code-server/Machine');
const inApplicationSupport = [...applications, 'Google/Chrome', 'Firefox', 'Microsoft Edge'];

/** Each moves one of the places above. */
const variables = words(`
  CLAUDE_CONFIG_DIR COPILOT_HOME CODEX_HOME GNUPGHOME AWS_SHARED_CREDENTIALS_FILE AWS_CONFIG_FILE AZURE_CONFIG_DIR
  CLOUDSDK_CONFIG GOOGLE_APPLICATION_CREDENTIALS KUBECONFIG DOCKER_CONFIG GH_CONFIG_DIR NPM_CONFIG_USERCONFIG
`);

/** The usual homes of credentials, whether or not they exist. Shells' files are among them, since tokens are exported there. */
export function credentialPaths({ home, env }: Machine): string[] {
  const within = (folders: (string | undefined)[], names: string[]): string[] =>
    folders.flatMap((folder) => (folder ? names.map((name) => join(folder, name)) : []));
  const paths = [
    ...within([home], inHome),
    ...within([join(home, '.config'), env.XDG_CONFIG_HOME], inConfig),
    ...within([join(home, '.local/share'), env.XDG_DATA_HOME], inData),
    ...within([join(home, 'Library/Application Support')], inApplicationSupport),
    ...variables.flatMap((name) => env[name]?.split(delimiter) ?? []),
  ];
  return [...new Set(paths.filter((path) => isAbsolute(path)))];
}

/** An example holds no secret, and a server may well be asked to read one. */
export function isEnvFile(name: string): boolean {
  return /^\.env(?:rc|\..+)?$|\.env$/.test(name) && !/\b(?:example|sample|template|dist)\b/.test(name);
}

/** They hold entries, rules or hooks. A whole folder stays protected while its files are replaced. */
export const guardedFolders = ['.claude', '.vscode', '.github'];
export const managedSettings = [
  '/etc/claude-code',
  '/private/etc/claude-code',
  '/Library/Application Support/ClaudeCode',
];
export const guardedInGit = ['hooks', 'config'];

export function isGuardedName(name: string): boolean {
  return (
    [...guardedFolders, '.mcp.json', '.cursor', '.codex', '.gemini', '.husky'].includes(name) ||
    name.endsWith('.code-workspace')
  );
}

/**
 * Whether the path is, or lies in, something with a guarded name. The way to a project does not count, since Claude
 * Code keeps its worktrees in `.claude`.
 */
export function hasGuardedName(path: string, projects: readonly string[]): boolean {
  const [start = '/'] = projects
    .filter((project) => isInside(project, path))
    .sort((a, b) => b.length - a.length);
  const names = relative(start, path).split('/');
  return names.some(
    (name, at) => isGuardedName(name) || (names[at - 1] === '.git' && guardedInGit.includes(name)),
  );
}
