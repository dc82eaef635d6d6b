// The core and its channel in a process of their own, as in a window. It lists every server first.
import { homedir } from 'node:os';
import { WindowChannel } from '../src/core/gateway/channel/window-channel';
import { Gateway } from '../src/core/gateway/gateway';
import { ModelTools } from '../src/core/llm/tools';
import { openPatchbay } from '../src/core/service/patchbay';
import { TestHost } from '../test/support/host';

const host = Object.assign(new TestHost(), { home: homedir(), env: process.env, folders: [process.cwd()] });
const patchbay = await openPatchbay(host);
await patchbay.toolbox.listAll({ caller: 'user' });
const gateway = new Gateway(patchbay, new ModelTools(patchbay));
const channel = new WindowChannel(patchbay.stateFolder()!, async () => gateway);
await channel.publish(host.folders, host.home);
process.once('disconnect', () => void channel.close().then(() => patchbay.close()));
process.send!('ready');
