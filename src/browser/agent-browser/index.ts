import type { TabConnection } from '../../../sources/browser/tab-connection.js';
import { PERFORMERS, type Performer } from '../../actions/perform.js';
import type { BrowserRuntime } from '../runtime.js';
import { AgentBrowserCli, type Command, findAgentBrowser } from './cli.js';
import { TRANSLATIONS } from './commands.js';

/** A browser whose actions the agent-browser CLI carries out. `acquire` must give one with a `cdpUrl`. */
export async function withAgentBrowser(acquire: () => Promise<BrowserRuntime>): Promise<BrowserRuntime> {
  const program = findAgentBrowser();
  const runtime = await acquire();
  const cli = await AgentBrowserCli.create(program, runtime.cdpUrl as string).catch(async (error: unknown) => {
    await runtime.release();
    throw error;
  });
  const release = (): Promise<void> => cli.close().finally(runtime.release);
  try {
    await cli.run(['tab', 'list']);
  } catch (error) {
    await release();
    throw error;
  }
  const performer: Performer = async (stage, action) => {
    const commands = await TRANSLATIONS[action.type]?.(stage, action);
    if (!commands) await PERFORMERS[action.type](stage, action);
    else if (commands.length > 0) await cli.run(await switchTo(stage.tab), ...commands);
  };
  return { ...runtime, performer, release };
}

/** Every time, because agent-browser moves to a new tab by itself. */
async function switchTo({ cdp }: TabConnection): Promise<Command> {
  const { targetInfo } = await cdp.session.send('Target.getTargetInfo', {});
  return ['tab', targetInfo.targetId];
}
