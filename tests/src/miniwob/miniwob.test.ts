import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { roundsOf } from '../../../src/miniwob/schedule.js';
import { parseScript } from '../../../src/miniwob/script.js';
import { readEpisodes } from '../../../src/miniwob/suite.js';
import { TaskPages, taskNameOf } from '../../../src/miniwob/task-pages.js';
import { runIn } from '../../sources/import/support.js';
import { bdFlow } from '../../support/bd-flow.js';
import { choosing, modelServer } from '../../support/model-server.js';
import { parseLines, scratch, writeFile } from '../../support/scratch.js';

vi.setConfig({ testTimeout: 180_000 });

/** Follows the protocol of MiniWoB++'s core.js, with its scoreboard that ticks and its dot for each click. */
const CORE = `
var WOB_DONE_GLOBAL = false, WOB_RAW_REWARD_GLOBAL = 0, WOB_REWARD_REASON = null, WOB_TASK_READY = false, seed, ticker;
const $ = (id) => document.getElementById(id);
Math.seedrandom = (given) => { seed = given; };
var core = {
  EPISODE_MAX_TIME: 0,
  getUtterance: () => ({ utterance: $('query').textContent }),
  clearTimer: () => clearInterval(ticker),
  canvasDrawClick: () => $('click-canvas').getContext('2d').fillRect(0, 0, 50, 50),
  startEpisodeReal() {
    $('sync-task-cover').hidden = true;
    ticker = setInterval(() => $('reward-display').append('tick'), 10);
    setTimeout(() => core.endEpisode(-1, false, 'timed out'), core.EPISODE_MAX_TIME);
    setTimeout(() => { genProblem(); WOB_TASK_READY = true; });
  },
  endEpisode(reward, _scaled, reason) {
    [WOB_DONE_GLOBAL, WOB_RAW_REWARD_GLOBAL, WOB_REWARD_REASON] = [true, reward, reason];
    $('reward-display').textContent = 'Last reward';
    $('sync-task-cover').hidden = false;
  },
};
onload = () => document.body.addEventListener('click', core.canvasDrawClick);`;

const PAGE = `<!doctype html><title>Enter a number</title><script src="../core/core.js"></script>
<script>const genProblem = () => { $('query').textContent = 'Enter ' + (seed + 40); };</script>
<div id="query"></div><input id="number" aria-label="Number"><label><input type="checkbox" id="sure" checked>Sure</label>
<button onclick="number.value == seed + 40 && sure.checked ? core.endEpisode(1) : core.endEpisode(-1, false, 'wrong')">Submit</button>
<canvas id="click-canvas"></canvas><div id="reward-display"></div><div id="sync-task-cover">START</div>`;

function checkout() {
  const cwd = scratch();
  writeFile(cwd, 'pages/miniwob/html/core/core.js', CORE);
  writeFile(cwd, 'pages/miniwob/html/miniwob/enter-number.html', PAGE);
  return { cwd, env: { MINIWOB_URL: 'pages' } };
}

test('a suite plays seeded episodes, and reports their rewards and tokens', async () => {
  const place = checkout();
  const env_id = 'browsergym/miniwob.enter-number';
  const typed = ["click('Number')", "keyboard_type('42') check('Sure')", "click('Submit')", "click('never reached')"];
  const episodes = [
    { env_id, run_id: 'right', actions: typed },
    { env_id, seed: 3, goal: 'Guess', actions: ["click('nothing')", "fill('Number', '42')", "click('Submit')"] },
  ];
  writeFile(place.cwd, 'suite.json', { episodes });
  const { status, stdout } = await bdFlow(['miniwob', 'suite.json', '--seed', '2', '--json', '--no-ocr'], place);
  const rows = parseLines(stdout);
  expect(rows).toMatchObject([
    { env_id, run_id: 'right', seed: 2, player: 'script', done: true, reward: 1, success: true, actions: 3 },
    { run_id: 'miniwob-enter-number-3', reward: -1, reason: 'wrong', success: false, failed_actions: 1 },
  ]);
  expect(status).toBe(1);
  const { compact, full_state, vision_full_state } = rows[0].tokens;
  expect(Math.min(compact, full_state)).toBeGreaterThan(3 * 20);
  // Three screenshots of 332x214, at gpt-4.1-mini's price.
  expect(vision_full_state - full_state).toBe(3 * 125);

  const [right, wrong] = rows.map(({ folder }) => runIn(path.join(place.cwd, folder)));
  expect([right.manifest.metadata.goal, wrong.manifest.metadata.goal]).toEqual(['Enter 42', 'Guess']);
  expect(right.texts[0]).toContain('"Enter 42"');
  expect(right.everyText).not.toMatch(/tick|START|Last reward|canvas/);
});

test('the agent plays once in each context, until the page ends the episode', async () => {
  const moves = [
    { type: 'type', target: 'Number', text: '40' },
    { type: 'click', target: 'Submit' },
  ];
  const { requests } = await modelServer((_request, index) => choosing(moves[index % 2]));
  const args = ['miniwob', '--env', 'miniwob.enter-number', '--context', 'compact', 'vision_full_state', '--no-ocr'];
  const { status, stdout } = await bdFlow(args, checkout());
  expect(stdout.split('\n').map((line) => line.split(/ +/).slice(0, 5).join(' '))).toEqual([
    'run player solved reward actions',
    'miniwob-enter-number-0-compact compact 1/1 1.00 2',
    'miniwob-enter-number-0-vision_full_state vision_full_state 1/1 1.00 2',
    '',
  ]);
  expect(status).toBe(0);
  expect(requests.map(({ images }) => images.length)).toEqual([0, 0, 1, 1]);
  expect(requests[0].text).toContain('Enter 40');
});

test('a faulty call exits with 2 and one line', async () => {
  expect(await bdFlow(['miniwob', '--env', 'enter-number', '--action', 'click(e3)'], checkout())).toEqual({
    status: 2,
    stdout: '',
    stderr: 'bd-flow: --action number 1: expected a quoted string, a number or a list at character 7\n',
  });
});

test('the pages are found under a folder or a URL', async () => {
  const root = path.join(checkout().cwd, 'pages');
  for (const folder of [root, path.join(root, 'miniwob/html'), path.join(root, 'miniwob/html/miniwob/')])
    expect((await TaskPages.at(folder)).names).toEqual(['enter-number']);
  const pages = await TaskPages.at(root);
  expect(() => pages.urlOf('enter-numbr')).toThrow('did you mean "enter-number"?');
  expect((await TaskPages.at('http://127.0.0.1:8080/miniwob')).urlOf('a')).toBe('http://127.0.0.1:8080/miniwob/a.html');
  await expect(TaskPages.at('')).rejects.toThrow('set MINIWOB_URL');
  await expect(TaskPages.at(scratch())).rejects.toThrow('no MiniWoB++ pages');
});

test('an id names a page, and cannot lead elsewhere', () => {
  for (const id of ['browsergym/miniwob.click-tab-2', 'miniwob/click-tab-2-v1', ' Click-Tab-2 '])
    expect(taskNameOf(id)).toBe('click-tab-2');
  expect(() => taskNameOf('miniwob.../secret')).toThrow('no MiniWoB++ id');
});

test("a suite's faults name their line", async () => {
  const file = writeFile(scratch(), 'suite.json', { episodes: [{ env_id: 'a', actions: ['noop()', "clik('e1')"] }] });
  await expect(readEpisodes(file)).rejects.toThrow('suite.json:7: episodes[0].actions[1]: unknown action "clik"');
  expect(() => parseScript("focus('e1')")).toThrow('use click, or press');
});

test('every round has a run id of its own', () => {
  const ids = roundsOf([{ task: 'a', runId: 'mine' }], [1, 2], ['compact']).map(({ runId }) => runId);
  expect(ids).toEqual(['mine-1', 'mine-2']);
  expect(() => roundsOf([{ task: 'a' }, { task: 'a' }], [0], ['compact'])).toThrow('two episodes');
});
