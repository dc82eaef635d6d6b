import { expect, it } from 'vitest';
import { parseConfig } from '../../../src/core/config/entries/parse';
import { literalSecrets, maskEntry } from '../../../src/core/secrets/mask';
import { check, fileOf, source } from '../lint-setting';

const secret = 'Zx81kLmQ9a';
const running = (...args: string[]) => ({ command: 'node', args });
const withEnv = (env: object) => ({ command: 'node', env });

/** What the linter, the question before a shared write, and the mask each make of an entry. */
function findings(written: object) {
  const text = fileOf(written);
  const entry = parseConfig(text, source).entries[0].entry!;
  return {
    isMarked: check(text).some(({ code }) => code === 'secret.literal'),
    isAskedAbout: literalSecrets(entry).length > 0,
    shown: JSON.stringify(maskEntry(entry)),
    whole: JSON.stringify(entry),
  };
}

it.each([
  running('--config', `{"apiKey":"${secret}"}`),
  running(`--config={ "auth" : { "token" : [ "${secret}" ] } }`),
  running('--config', JSON.stringify({ inner: JSON.stringify({ apiKey: secret }) })),
  running('--config', `{'password': '${secret}'}`),
  running('a.mjs', `postgresql://admin:${secret}@localhost/db`),
  running(`Server=db;User Id=sa;Password=${secret};`),
  running('-c', `exec server --api-key ${secret} --port 1`),
  running('-c', `API_KEY="${secret}" exec server`),
  running('-e', `PGPASSWORD=${secret}`),
  withEnv({ DATABASE_URL: `mysql://me:${secret}@db/app` }),
  withEnv({ DB_PASS: secret }),
  withEnv({ AUTH_HEADER: `Bearer ${secret}` }),
  withEnv({ A: `\${API_KEY:-${secret}}` }),
  withEnv({ HEADERS: `{"Authorization": "Bearer ${secret}"}` }),
  { type: 'http', url: `https://a.test/mcp?api_key=${secret}` },
  { type: 'http', url: 'https://a.test/mcp', headersHelper: `echo '{"X-Api-Key": "${secret}"}'` },
])('marks, asks about and masks the secret in %j', (entry) => {
  const { isMarked, isAskedAbout, shown, whole } = findings(entry);
  expect({ isMarked, isAskedAbout, shown }).toEqual({
    isMarked: true,
    isAskedAbout: true,
    shown: whole.replace(secret, '••••'),
  });
});

it.each([
  withEnv({ JIRA_PROJECT_KEY: 'PLATFORM', AUTH_MODE: 'device-flow', TOKEN_FILE: 'secrets/token1' }),
  withEnv({ API_TOKEN: '${API_TOKEN}', DB: 'postgres://me:${PASSWORD}@db/app', SSH_KEY: '~/.ssh/id' }),
  running('--issue-key', 'PROJ-1234', '--config', '{"apiKey":"${KEY}"}'),
])('sees no secret in %j', (entry) => {
  const { whole, ...found } = findings(entry);
  expect(found).toEqual({ isMarked: false, isAskedAbout: false, shown: whole });
});

it('masks an entry that is made of nothing but secrets', () => {
  const args = ['a://b:Zx81@ '.repeat(150_000), 'token='.repeat(100_000)];
  expect(JSON.stringify(maskEntry({ type: 'stdio', command: 'x', args, env: {} }))).not.toContain('Zx81');
});

it('masks a stock password only where it is the password, and leaves no warning on it', () => {
  const { isMarked, shown } = findings(running('server-postgres', 'postgres://postgres:postgres@db/app'));
  expect([isMarked, JSON.parse(shown).args]).toEqual([
    false,
    ['server-postgres', 'postgres://postgres:••••@db/app'],
  ]);
});
