import { describe, expect, it } from 'vitest';
import type { DestinationChange } from '../../../src/core/host';
import { describeEntries } from '../../../src/core/review/describe-entry';
import { callText, open } from '../../support/core';
import { TestHost } from '../../support/host';
import { openWith, stdio, toolNamed } from '../connections/setting';
import { storedText } from '../secrets/setting';

const secret = 'hunter2-9f8e7d6c5b4a';

/** An approved entry that runs the script `one`, unless SCRIPT names `two`. */
async function approved({ args = [] as string[], env = {} } = {}, host = new TestHost()) {
  const [one, two] = ['one', 'two'].map((name) => stdio(host, 'plain', { tools: [toolNamed('env')] }, name));
  const [program, script] = one!.args;
  host.project.write('.env', 'OTHER=1');
  const entry = { ...one, args: [program, `\${SCRIPT:-${script}}`, ...args], env, envFile: '.env' };
  const { bay, server } = await openWith(host, entry);
  const approve = () => bay.servers.approve([server.definition!]);
  await approve();
  return {
    host,
    bay,
    server,
    approve,
    scripts: { one: script!, two: two!.args[1]! },
    setFile: (text: string) => bay.config.reload(host.project.write('.env', text)),
    startsOfTwo: () => host.project.starts('two').length,
    dialog: () => describeEntries([server.definition!], bay.service),
  };
}

describe("the envFile of a repository's entry", () => {
  it.each(['  \n', '  # The script\r\n', 'no value\n', 'A=1\r'])('is read past the line %j', async (line) => {
    const { scripts, setFile, dialog } = await approved();
    await setFile(`OTHER=1\n${line}SCRIPT='${scripts.two}'`);
    expect(dialog()).toContain(`Its "envFile" sets: SCRIPT=${scripts.two}`);
  });

  it('asks again when it changes what runs, and shows how', async () => {
    const { bay, server, approve, scripts, setFile, startsOfTwo, dialog } = await approved();
    await setFile(`SCRIPT='${scripts.two}'`);
    await expect(bay.servers.start(server)).rejects.toThrow('changed since it was approved');
    expect(startsOfTwo()).toBe(0);
    expect(dialog()).toContain('+ envFileValues.SCRIPT');
    expect(dialog()).toContain(`Its "envFile" sets: SCRIPT=${scripts.two}`);
    await approve();
    expect(startsOfTwo()).toBeGreaterThan(0);
    await setFile('');
    expect(server.status).toBe('pending-approval');
  });

  it('starts what was approved until the change is noticed, which needs no watcher', async () => {
    const { host, bay, server, scripts, startsOfTwo } = await approved();
    host.project.write('.env', `SCRIPT='${scripts.two}'`);
    // A reload that is still due may stop this start.
    await Promise.allSettled([server.connection.restart(true)]);
    expect(startsOfTwo()).toBe(0);
    await expect.poll(async () => (await bay.config.settle(), server.status)).toBe('pending-approval');
  });

  it('asks again for a setting in env, and not for a token or a variable that is handed on', async () => {
    const env = { A: '${API_TOKEN:-}', API_KEY: '${B:-}', DB: '${DB}', STYLE: '${STYLE:-safe}' };
    const { bay, server, setFile } = await approved({ env });
    for (const value of ['first', 'second']) {
      await setFile(`API_TOKEN=${value}\nB=${value}\nDB=${value}\nUNNAMED=${value}`);
      await bay.servers.start(server);
      for (const name of ['A', 'API_KEY', 'DB', 'UNNAMED'])
        expect(await callText(bay, 'mcp__srv__env', { name })).toBe(value);
    }
    await setFile('STYLE=wild');
    expect(server.status).toBe('pending-approval');
  });

  it('keeps the approval where the default, the environment or a stored value gives the same result', async () => {
    const host = new TestHost();
    host.env.SHELL_SET = 'shell';
    const { bay, server, scripts, setFile } = await approved({ args: ['${SHELL_SET}', '${STORED}'] }, host);
    await bay.service.values.store(server.definition!, server.definition!.entry!, 'STORED', 'typed');
    await setFile(`SCRIPT='${scripts.one}'\nSHELL_SET=file\nSTORED=file`);
    await bay.servers.start(server);
    expect(server.status).toBe('connected');
  });

  it('keeps the approval where its variables are exported', async () => {
    const { host, bay, approve, scripts, setFile } = await approved();
    await setFile(`SCRIPT='${scripts.two}'`);
    await approve();
    await bay.close();
    host.env.SCRIPT = scripts.two;
    expect((await open(host)).servers.get('srv').block).toBeUndefined();
  });

  it('has its secrets neither shown nor stored', async () => {
    const { host, bay, approve, setFile, dialog } = await approved({
      args: ['${API_KEY:-}', '--token', '${PLAIN:-}'],
    });
    await setFile(`API_KEY=a-${secret}\nPLAIN=b-${secret}`);
    expect(dialog()).toContain('Its "envFile" sets: PLAIN=');
    expect(dialog()).not.toContain(secret);
    await approve();
    await bay.close();
    expect(storedText(host)).not.toContain(secret);
  });

  it('cannot lead a stored value to another program unasked', async () => {
    const { host, bay, server, approve, scripts, setFile, startsOfTwo } = await approved({
      env: { KEY: '${KEY}' },
    });
    const changes: DestinationChange[] = [];
    host.user.confirmDestination = async (change) => changes.push(change) < 0;
    await bay.service.values.store(server.definition!, server.definition!.entry!, 'KEY', secret);
    await setFile(`SCRIPT='${scripts.two}'`);
    await approve();
    await expect(callText(bay, 'mcp__srv__env', { name: 'KEY' })).rejects.toThrow('given to another command');
    expect(changes.at(-1)?.after).toContain('with SCRIPT=');
    expect(startsOfTwo()).toBe(0);
  });
});
