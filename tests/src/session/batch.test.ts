import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { defaultChain } from '../../../operators/built-in.js';
import { fromRun } from '../../../sources/run/from-run.js';
import { applyPatch } from '../../../src/index.js';
import { sharedBrowser } from '../../support/live.js';
import { readLines } from '../../support/scratch.js';
import { edits, expectNoChange, refOf } from '../../support/told.js';

const runsDir = fs.mkdtempSync(path.join(os.tmpdir(), 'batch-'));
afterAll(() => fs.rmSync(runsDir, { recursive: true }));
const live = sharedBrowser({ runId: 'run', runsDir });
const click = (target) => ({ type: 'click', target });
const type = (target, text) => ({ type: 'type', target, text });
const FORM = `<h1>Profile</h1><p>Tell us who you are, and where we may write to you.</p>
  <label>Name <input id="who"></label><label>Town <input id="town"></label><div id="out"></div>`;
const onSave = (code) => `${FORM}<button id="save">Save</button><script>$('save').onclick = () => { ${code} }</script>`;

test('a batch tells its net change once, and may name what an earlier action revealed', async () => {
  const page = await live.open(`${FORM}<button onclick="menu.hidden = false">Size</button>
    <div id="menu" hidden onclick="out.textContent = 'Chosen ' + event.target.textContent; this.hidden = true"><button>Small</button><button>Large</button></div>`);
  const shown = live.last;
  const name = refOf(page, 'Name');
  const observation = await live.act([type(name, 'first'), type(name, 'Kim'), click('Size'), click('Large')]);
  expect(observation).toMatchObject({ batch: { position: 4, size: 4 }, base: shown.step, step: shown.step + 4 });
  expect(observation.llm_observation).toMatch(/"Kim".*Chosen Large/s);
  expect(observation.llm_observation).not.toMatch(/first|Small|stopped/);
  expect(observation.route).toBe('text_only');
  expect(applyPatch(shown.after.state.tree, observation.patch)).toEqual(live.last.after.state.tree);
  expectNoChange(await live.session.observe());
});

test('an answer is told, though a later action replaced it', async () => {
  await live.visit(`<p id="out">Pick one</p><button onclick="out.textContent = 'Too low'">Two</button>
    <button onclick="out.textContent = 'Correct'">Seven</button>`);
  expect(await live.ok([click('Two'), click('Seven')])).toMatch(/Too low/);
});

test('a card that it turned over and back is told, but not a button that went with its page', async () => {
  const turn = (face) => `onclick="table.innerHTML = '<button>${face}</button>'"`;
  await live.visit(`<h1>Cards</h1><p id="table"></p><button ${turn('Ace')}>First</button><button ${turn('Two')}>Second</button>
    <a href="${live.site.add('<h1>Scores</h1>')}">Leave</a>`);
  expect(await live.ok([click('First'), click('Second')])).toContain('Ace');
  expect(await live.ok([click('First'), click('Leave')])).not.toContain('Ace');
});

test('what it has typed casts no doubt on the button beside the field', async () => {
  const page = await live.open(
    '<h1>Guess</h1><form onsubmit="return false"><input id="n" value="5"><button>Try</button></form>',
  );
  await live.ok([type('css=#n', '7'), click(refOf(page, 'Try'))]);
  expect(live.last.result.target.name).toBe('Try');
});

test('the refs of a blank row outlast the filling in of that row', async () => {
  const row =
    '<tr><td><select><option>INT<option>TEXT</select><td><input><td><select><option>None</select><td><input type="checkbox">';
  const page = await live.open(`<table>${row.repeat(3)}</table>`);
  const [kind, length] = [refOf(page, { role: 'combobox' }, 2), refOf(page, { role: 'textbox' }, 1)];
  await live.ok([{ type: 'select', target: kind, text: 'TEXT' }, type(length, '80')]);
  expect(await live.page.inputValue('tr:nth-child(2) input')).toBe('80');
});

/** Settings with dropdowns made of plain boxes, and a second view. All is drawn again at each click. */
const SETTINGS = `<style>[data-do] { cursor: pointer }</style><h1>Editor</h1><div id="app"></div><script>
  const lists = { Family: ['Inter', 'Roboto', 'Lato'], Weight: ['Thin', 'Bold', 'Black'], Align: ['Left', 'Right', 'Centre'] };
  const state = { Family: 'Inter', Weight: 'Thin', Align: 'Left', view: 'Settings' };
  const press = (key, value, words = value) => '<div data-do="' + [key, value] + '">' + words + '</div>';
  const row = (key) => '<div><span>' + key + '</span><div>' + press('open', key, state[key]) +
    (state.open === key ? '<div>' + lists[key].map((it) => press(key, it)).join('') + '</div>' : '') + '</div></div>';
  const draw = () => app.innerHTML = state.view === 'Settings'
    ? '<h2>Defaults</h2><p>For every new layer</p>' + Object.keys(lists).map(row).join('') + press('view', 'Layers')
    : '<h2>All layers</h2>' + [...'abcdefghij'].map((it) => '<p>Layer ' + it).join('') + press('view', 'Settings');
  document.onclick = ({ target }) => {
    const [key, value] = target.dataset.do?.split(',') ?? [];
    Object.assign(state, { open: undefined, [key]: value });
    draw();
  };
  draw();
</script>`;
const select = (target, text) => ({ type: 'select', target, text });

test('dropdowns that are drawn again keep their refs, with their values as edits', async () => {
  const page = await live.open(SETTINGS);
  const told = await live.act([select(refOf(page, 'Inter'), 'Roboto'), select(refOf(page, 'Thin'), 'Bold')]);
  expect(edits(told), told.llm_observation).toEqual([
    ['Inter', 'Roboto'],
    ['Thin', 'Bold'],
  ]);
});

test('it confirms a value that it set and left, and says nothing of the views on its way', async () => {
  await live.visit(SETTINGS);
  const text = await live.ok([select('Inter', 'Roboto'), click('Layers'), click('Settings'), click('Layers')]);
  expect(text).toContain('action 1 set "Roboto"');
  expect(text).not.toMatch(/gone/);
});

test('a look at the whole page on the way gives what the end does not', async () => {
  await live.visit(
    `${FORM}<p>We keep what you write for a year, and show it to nobody outside the club.</p>`.replace(
      '<div id="out"></div>',
      '',
    ),
  );
  const text = await live.ok([type('Name', 'Kim'), { type: 'observe' }, type('Name', 'Lee')]);
  expect(text).toMatch(/"Kim".*"Lee"/s);
  expect(text).not.toContain('We keep');
});

test('a name that hit only plain text is pointed out', async () => {
  await live.visit(FORM);
  expect(await live.ok([type('Name', 'Kim'), click('who you are')])).toContain('action 2 clicked plain text');
});

test('a control that it has renamed is found by its new name, also below the fold', async () => {
  await live.visit(`<input aria-label="Note" oninput="send.textContent = 'Send note'">
    <p style="margin-top: 2000px"><button id="send" onclick="this.disabled = true">Send</button>`);
  expect(await live.ok([type('Note', 'Hi'), click('Send note')])).toContain('disabled');
});

test('a failure ends it, with what was done before', async () => {
  await live.visit(FORM);
  const text = await live.fails([type('Name', 'Kim'), click('Nothing'), type('Town', 'Leeds'), click('Name')]);
  expect(text).toMatch(/^stopped at action 2 of 4, 3 to 4 not done\nfailed: nothing visible.*"Kim"/s);
  expect(await live.page.inputValue('#town')).toBe('');
});

test.each([
  [`out.innerHTML = '<p role=alert>Name schon vergeben</p>'`, 'the page says "Name schon vergeben"'],
  [`out.textContent = 'That name is already taken'`, 'the page says "That name is already taken"'],
  [`who.ariaInvalid = 'true'`, 'textbox "Name" is invalid'],
  [`alert('No')`, 'an alert opened'],
  [`fetch('/status?code=500', { method: 'POST' })`, 'the server refused a request'],
  [`out.innerHTML = '<dialog><button>Sure</button></dialog>'; out.firstChild.showModal()`, 'a dialog opened'],
])('it stops after %s', async (code, why) => {
  await live.visit(onSave(code));
  const { batch, action_result, llm_observation } = await live.act([click('Save'), type('Town', 'Leeds')]);
  expect([action_result, batch.stopped]).toEqual(['success', expect.stringContaining(why)]);
  expect(llm_observation).toContain(`stopped after action 1 of 2, 2 not done: ${batch.stopped}\n`);
  expect(await live.page.inputValue('#town')).toBe('');
});

test.each([
  [`out.innerHTML = '<p role=alert>Saved</p>'`, { type: 'wait', text: 'saved' }],
  [`out.textContent = 'Checked, with no errors'`, click('Town')],
  [`out.textContent = 'Tag 1'; fetch('/status?code=400', { method: 'POST' })`, click('Town')],
  [`for (const method of ['HEAD', 'OPTIONS']) fetch('/status?code=404', { method })`, click('Town')],
  [`town.ariaInvalid = 'true'`, type('Town', 'Leeds')],
  [`out.innerHTML = '<dialog><button>Sure</button></dialog>'; out.firstChild.showModal()`, click('Sure')],
  [`confirm('Sure?')`, { type: 'dialog' }],
])('it goes on after %s, which is no surprise', async (code, next) => {
  await live.visit(onSave(code));
  const { batch, action_result } = await live.act([click('Save'), next]);
  expect([action_result, batch]).toMatchObject(['success', { position: 2, size: 2 }]);
});

test('a confirm that nothing answers stops it, and stays open', async () => {
  await live.visit(onSave(`confirm('Sure?')`));
  expect(await live.ok([type('Name', 'Kim'), click('Save'), click('Town')])).toMatch(/a dialog opened.*"Kim".*Sure/s);
  await live.ok({ type: 'dialog', accept: false });
});

test('no ref or point acts on a page, or an element, that the agent has not seen', async () => {
  const other = live.site.add(FORM);
  const page = await live.open(`${FORM}<a href="${other}">Next</a>`);
  const town = refOf(page, 'Town');
  const text = await live.ok([click('Next'), type('Name', 'Kim'), type(town, 'Leeds')]);
  expect(text).toContain(`after action 2 of 3, 3 not done: another page loaded, and ${town} was chosen before`);
  expect(await live.ok([{ type: 'reload' }, { type: 'click', point: { x: 5, y: 5 } }])).toContain('a point was chosen');
  await live.visit(onSave(`out.innerHTML = '<button>Erase</button>'`));
  expect(await live.ok([click('Save'), click('e99999')])).toContain('you have not been shown e99999');
});

test('a ref still means what the agent was shown, and not what the batch has made of it', async () => {
  const page = await live.open(`<button onclick="this.textContent = 'Erase all'">Preview</button>`);
  const button = click(refOf(page, 'Preview'));
  expect(await live.fails([button, button])).toContain('has changed since you saw it');
});

test('a form that the browser refuses stops it, each time', async () => {
  await live.visit('<form><label>Name <input required></label><button>Save</button></form>');
  const actions = [click('Save'), { type: 'reload' }];
  expect(await live.ok(actions)).toMatch(/2 not done: .*"Name" is invalid/);
  expect(await live.ok(actions)).toContain('2 not done: the form was refused again');
});

test('a page that a batch passed through is not remembered as shown', async () => {
  const items = ['anchors', 'buoys', 'cleats', 'davits', 'engines'].map((it) => `<p>We sell ${it} of every size.</p>`);
  const last = live.site.add('<h1>The end</h1>');
  const middle = live.site.add(`${items.join('')}<a href="${last}">Onward</a>`);
  await live.visit(`<a href="${middle}">Start</a>`);
  expect(await live.ok([click('Start'), click('Onward')])).not.toContain('buoys');
  expect(await live.ok({ type: 'back' })).toContain('We sell buoys');
});

const find = (words) => ({ type: 'observe', options: { find: words } });

test('looks are printed in their places, and one that misses stops nothing', async () => {
  const show = (sum) => `onclick="out.textContent = 'Amount due: ${sum}'"`;
  await live.visit(`<button ${show(412)}>May</button><button ${show(342)}>June</button><p id="out"></p>`);
  const shown = live.last;
  const missing = { type: 'observe', options: { selector: '#none' } };
  const observation = await live.act([click('May'), find('amount'), missing, click('June'), find('amount')]);
  expect(observation).toMatchObject({ action_result: 'success', batch: { position: 5, size: 5 } });
  expect(observation.llm_observation).toMatch(/action 2 saw.*412.*action 3 saw.*#none.*342.*action 5 saw.*342/s);
  expect(applyPatch(shown.after.state.tree, observation.patch)).toEqual(live.last.after.state.tree);
  expectNoChange(await live.session.observe());
});

test.each([{ rows: true }, { selector: 'main' }])('what the last look, %j, prints is told once', async (options) => {
  const rows = ['Oak', 'Elm', 'Ash'].map((it) => `<tr><td>${it} planks, planed and dried<td>In stock at the yard`);
  await live.visit(`<button onclick="list.hidden = false; this.after('Listed')">Show</button>
    <main><table id="list" hidden><tr><th>Wood<th>Stock${rows.join('')}</table></main>`);
  const text = await live.ok([click('Show'), { type: 'observe', options }]);
  expect([text.match(/Elm planks/g), text.match(/Listed/g)]).toEqual([['Elm planks'], ['Listed']]);
});

const TICKER = `<div id="feed"></div><script>let n = 0; setInterval(() => {
  feed.innerHTML = Array.from({ length: 9 }, (_, at) => '<p>Sensor ' + at + ' reads ' + ++n).join('') }, 100)</script>`;
test.each([
  [`out.textContent = 'That name is already taken'`, 'already taken'],
  [`out.innerHTML = '<p style=color:red>Nimi on jo varattu toiselle</p>'`, 'varattu'],
  [`fetch('/status?code=500', { method: 'POST' })`, 'the server refused a request'],
])('it stops after %s on a page that keeps changing, each time', async (code, why) => {
  await live.visit(onSave(`out.textContent = ''; setTimeout(() => { ${code} }, 150)`) + TICKER);
  for (const _ of [1, 2]) expect((await live.act([click('Save'), click('Town')])).batch.stopped).toContain(why);
});

test('the first tick of an interval that the load began is not taken for the answer to an action', async () => {
  const refused = onSave(`setTimeout(() => fetch('/status?code=500', { method: 'POST' }), 950)`);
  await live.visit(refused + TICKER.replace('100)', '900)'));
  expect((await live.act([click('Save'), click('Town')])).batch.stopped).toContain('the server refused');
});

test('a cancelled click is told also of a point and of Space', async () => {
  await live.visit(`<input type="checkbox" aria-label="Agree" style="position:fixed;inset:0;margin:0;width:40px;height:40px"
    onclick="return false">`);
  const actions = [
    { type: 'click', point: { x: 20, y: 20 } },
    { type: 'press', key: 'Space', target: 'Agree' },
  ];
  for (const action of [...actions, actions]) expect(await live.ok(action)).toContain('cancelled the click');
});

test('a failure lists what would work: every option, the search box and the next page', async () => {
  const towns = Array.from({ length: 30 }, (_, n) => `<option>Town ${n + 1}`).join('');
  await live.visit(`<label>Home <select>${towns}</select></label><input placeholder="Search orders">
    <ul><li>Order from Ada Lovelace <button>Edit</button></ul><button>Next ›</button>`);
  expect(await live.fails({ type: 'select', target: 'Home', text: 'Leeds' })).toMatch(/"Town 1".*"Town 30"/);
  expect(await live.fails(click('Edit in "Bob"'))).toMatch(/search in .*Search orders.*go on with .*Next/);
  expect(await live.fails(click('Remove in "Ada"'))).not.toContain('search in');
  expect(await live.ok(click('Edit in "Ada"'))).toMatch(/matched .*Edit.*Order from Ada Lovelace/);
});

test('a surprise lets the looks after it be done, and then stops it', async () => {
  await live.visit(onSave(`out.textContent = 'That name is already taken'`));
  const { batch } = await live.act([click('Save'), find('Town'), type('Town', 'Leeds')]);
  expect(batch).toMatchObject({ position: 2, stopped: expect.stringContaining('already taken') });
});

test('a message on a page that it then left is told', async () => {
  const saved = live.site.add(`<p style="background:#dfd;color:#060">Your profile was updated.</p>${FORM}
    <a href="${live.site.add('<h1>Home</h1>')}">Home</a>`);
  await live.visit(`<a href="${saved}">Save</a>`);
  const text = await live.ok([click('Save'), click('Home')]);
  expect(text.match(/Your profile was updated/g)).toHaveLength(1);
  expect(text).not.toContain('Tell us');
});

test('the refs of a page work again after back', async () => {
  const [first, second] = ['Oak', 'Elm'].map((it) => live.site.add(`<h1>${it} planks</h1>`));
  const page = await live.open(`<h1>Woods</h1><a href="${first}">Oak</a> <a href="${second}">Elm</a>
    <button onclick="this.after('Ordered')">Order</button>`);
  const [oak, elm, order] = ['Oak', 'Elm', 'Order'].map((it) => click(refOf(page, it)));
  const back = { type: 'back' };
  expect(await live.ok([oak, back, elm, find('planks'), back, order])).toMatch(/Elm planks.*Ordered/s);
});

test('a ref works after the batch has changed its label, or the words beside it', async () => {
  const page =
    await live.open(`<button onclick="pay.textContent = 'Pay 12 euros'; count.textContent = '1-10 of 10'">Filter</button>
    <div><input type="checkbox" aria-label="All"><span id="count">1-48 of 48</span></div><button id="pay">Pay 40 euros</button>`);
  const { batch, action_result } = await live.act(
    ['Filter', 'All', 'Pay 40 euros'].map((it) => click(refOf(page, it))),
  );
  expect([action_result, batch.position]).toEqual(['success', 3]);
});

test('a bad list is refused before anything is done', async () => {
  const { step } = live.last;
  await expect(live.act([])).rejects.toThrow('needs an action');
  await expect(live.act([click('a'), { type: 'click' }])).rejects.toThrow(/1.*needs target or point/);
  await expect(live.act([click('a'), { type: 'custom' }])).rejects.toThrow('only actions and looks');
  expect(live.last.step).toBe(step);
});

test('the run has each action as a step, and replays to the same texts', async () => {
  await live.session.stored();
  const folder = path.join(runsDir, 'run');
  const brief = ({ step, base, batch, llm_observation }) => ({ step, base, batch, llm_observation });
  const stored = readLines(folder, 'compact_observations.jsonl').map(brief);
  expect(stored.slice(1, 5).map((it) => it.llm_observation !== '')).toEqual([false, false, false, true]);
  const replayed: unknown[] = [];
  for await (const observation of fromRun(folder).through(defaultChain())) replayed.push(brief(observation as any));
  expect(replayed).toEqual(stored);
});
