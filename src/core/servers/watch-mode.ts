import { entryKey, type Definition } from '../config/definition';
import { Emitter } from '../events';
import type { StoredMap } from '../stored-map';
import type { Server } from './server';

/**
 * Which servers restart when their files change. It is the user's choice and never a file's, because a
 * watched server's tools may change without a question.
 */
export class WatchMode {
  private readonly changed = new Emitter();
  readonly onDidChange = this.changed.event;

  constructor(private readonly globs: StoredMap<string>) {}

  /** The files to watch, as a glob from the server's workspace folder. */
  globOf({ definition }: Server): string | undefined {
    return definition && this.globs.get(entryKey(definition));
  }

  async set(definition: Definition, glob: string | undefined): Promise<void> {
    const saved = this.globs.set(entryKey(definition), glob);
    this.changed.fire();
    await saved;
  }
}
