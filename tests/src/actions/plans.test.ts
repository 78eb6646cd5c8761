// Batches that were planned without seeing the page.
import { expect, it } from 'vitest';
import { sharedBrowser } from '../../support/live.js';

const live = sharedBrowser();
const hits = () => live.page.evaluate('hits.splice(0)');
const click = (target: string) => ({ type: 'click', target });
const [accept, dismiss] = [true, false].map((it) => ({ type: 'dialog', accept: it }));
const button = (name: string, code = '') =>
  `<button type="button" onclick="hits.push(textContent); ${code}">${name}</button>`;
const visit = (body: string) => live.visit(`<script>hits = []</script>${body}`);
const asking = (name: string, question: string, ...answers: string[]) =>
  `${button(name, 'nextElementSibling.showModal()')}<dialog onclick="close()"><p>${question}</p>${answers.map((it) => button(it)).join('')}</dialog>`;

it("answers the page's own confirmation, whatever its buttons say, and only one that was just asked for", async () => {
  await visit(`${asking('Disable', 'They will lose access.', '×', 'Cancel', 'Confirm')}
    ${asking('Cancel order', 'Sure?', 'Keep it', 'Cancel order')}${asking('Vernichten', 'Wirklich?', 'Abbrechen', 'Weg damit')}
    ${asking('Delete', 'Which?', 'Delete this', 'Delete all', 'Cancel')}${asking('Archive', 'Done.', 'Undo', 'Close')}${button('Refresh')}`);
  await live.ok([
    click('Disable'),
    accept,
    click('Disable'),
    dismiss,
    click('Refresh'),
    accept,
    click('Cancel order'),
    accept,
  ]);
  expect(await hits()).toEqual(['Disable', 'Confirm', 'Disable', 'Cancel', 'Refresh', 'Cancel order', 'Cancel order']);
  expect(live.last.action).toMatchObject({ type: 'click' });
  await live.ok([click('Vernichten'), accept]);
  expect(await live.fails([click('Delete'), accept])).toContain('"Delete all"');
  await live.ok(dismiss);
  await live.fails([click('Archive'), accept]);
  await live.ok(dismiss);
  await live.fails(accept);
  expect(await hits()).toEqual(['Vernichten', 'Weg damit', 'Delete', 'Cancel', 'Archive', 'Close']);
});

it('does not take the Save of a dialog that was open already for a confirmation', async () => {
  await visit(
    `${button('Edit', 'd.showModal()')}<dialog id="d"><input aria-label="Name">${button('Remove tag')}${button('Save')}${button('Cancel')}</dialog>`,
  );
  await live.ok([click('Edit'), { type: 'type', target: 'focused', text: 'Kim' }, click('Remove tag'), accept]);
  expect(await hits()).toEqual(['Edit', 'Remove tag']);
});

it('takes the first of several names that the form at hand has, and an option in the same way', async () => {
  await visit(`<nav>${button('Create')}${button('Preferences')}${button('Mail settings')}</nav>
    <form><input aria-label="Title"><select aria-label="List"><option>Bullets<option>Off</select>${button('Add issue')}</form>`);
  await live.ok([
    click('Settings|Preferences'),
    { type: 'type', target: 'Name|Title', text: 'a|b' },
    { type: 'select', target: 'List', text: 'Plain|Off' },
    click('Save|Create|Add'),
  ]);
  expect([await hits(), await live.page.inputValue('input'), await live.page.inputValue('select')]).toEqual([
    ['Preferences', 'Add issue'],
    'a|b',
    'Off',
  ]);
  expect(await live.look({ find: 'nowhere|issue' })).toContain('Add issue');
});

it('ticks a box under the label that select names, and opens the tab that a field is on', async () => {
  await visit(`<div><b>Labels</b><div><label><input type="checkbox">bug</label><label><input id="high" type="checkbox">priority high</label></div></div>
    <div><a href="#one">General</a> <a href="#two" onclick="two.hidden = false">Limits</a></div>
    <div><div id="one">Nothing here.</div><div id="two" hidden><label>Rate <input id="rate"></label></div></div>`);
  await live.ok([
    { type: 'select', target: 'Labels', text: 'priority::high' },
    { type: 'type', target: 'Rate', text: '5' },
  ]);
  expect([await live.page.isChecked('#high'), await live.page.inputValue('#rate')]).toEqual([true, '5']);
});

it("prefers a dialog's field of a near name to the words behind the dialog", async () => {
  await visit(`<table><tr><th>POS Code<th>Name<tr><td>11<td>Main</table>${button('Add', 'd.showModal()')}
    <dialog id="d"><input aria-label="Town"><input id="code" aria-label="Place of Service (POS) Code"></dialog>`);
  await live.ok([click('Add'), { type: 'type', target: 'POS Code', text: '12' }]);
  expect(await live.page.inputValue('#code')).toBe('12');
});

it('gives ticked rows to the toolbar, and not to the row under the pointer', async () => {
  const row = (name: string) =>
    `<div class="row"><input type="checkbox" onclick="bulk.hidden = false"> ${name} ${button('Archive')}</div>`;
  await visit(`<style>.row:not(:hover) button { display: none }</style>
    <p><button id="bulk" hidden onclick="hits.push('all')">Archive</button> Mail</p><div>${row('Ada')}${row('Bo')}${row('Cy')}</div>`);
  await live.ok([
    { type: 'check', target: 'checkbox in Ada' },
    { type: 'check', target: 'checkbox in Bo' },
    click('Archive'),
  ]);
  expect(await hits()).toEqual(['all']);
});

it('lets a ref outlast a redraw in stages, but not a change of record', async () => {
  await visit(`<div id="app"></div><script>
    const draw = (name) => { app.innerHTML = \`<h2>\${name}</h2>${button('Delete')}<p>An admin.</p>\` }; draw('Ada');
    const redraw = (name) => { app.innerHTML = '<p>Nothing is chosen.</p>'; next = name };
    </script>${button('Again', "redraw('Ada')")}${button('Other', "redraw('Bo')")}${button('Show', 'draw(next)')}`);
  const ref = async () =>
    (await live.session.observe({ delta: false })).interactive.find(({ name }) => name === 'Delete').ref;
  await live.ok([click('Again'), click('Show'), click(await ref())]);
  await live.fails([click('Other'), click('Show'), click(await ref())]);
  expect(await hits()).toEqual(['Again', 'Show', 'Delete', 'Other', 'Show']);
});

it('takes either Save of one form, and answers a search after it without the page', async () => {
  const list = live.site.add(
    `<h1>People</h1>${Array.from({ length: 30 }, (_, at) => `<p>Person number ${at} of the club</p>`).join('')}<p>Kim Lee</p>`,
  );
  const form = (second: string) =>
    visit(
      `<form action="${list}"><input type="submit" value="Save"><p><input aria-label="Name"></p><input type="submit" value="Save" ${second}></form>`,
    );
  await form('name="draft"');
  await live.fails(click('Save'));
  await form('');
  const find = { type: 'observe', options: { find: 'Kim' } };
  const told = await live.ok([{ type: 'type', target: 'Name', text: 'Kim Lee' }, click('Save'), find]);
  expect([told.includes('"Kim Lee"'), told.includes('Person number')]).toEqual([true, false]);
  expect(await live.look()).toContain('Person number 3');
  await form('');
  await live.ok(click('Save'));
});

it('chooses among the boxes of a dialog that is titled for them', async () => {
  await visit(`<p>Epic</p>${button('Edit', 'd.showModal()')}<dialog id="d"><h2>Set epic</h2>
    <label><input type="radio" name="e">Caching</label><label><input id="db" type="radio" name="e">Database</label></dialog>`);
  await live.ok([click('Edit'), { type: 'select', target: 'Epic', text: 'Database' }]);
  expect(await live.page.isChecked('#db')).toBe(true);
});

it('lets the page see the pointer before the press, and says when a dropdown has taken another option', async () => {
  const dropdown = (choice: string) =>
    visit(`<button id="b" onclick="l.hidden = false">Ti</button><div id="l" hidden onclick="b.textContent = ${choice}; hidden = true">
      ${['Mi', 'Gi'].map((it) => `<div role="option" onmouseenter="later.port2.postMessage(textContent)">${it}</div>`).join('')}</div>
      <script>hovered = 'Mi'; later = new MessageChannel(); later.port1.onmessage = ({ data }) => { hovered = data }</script>`);
  await dropdown('hovered');
  await live.ok({ type: 'select', target: 'Ti', text: 'Gi' });
  expect(await live.page.textContent('#b')).toBe('Gi');
  await dropdown("'Mi'");
  await live.fails({ type: 'select', target: 'Ti', text: 'Gi' });
});

it('leaves a field whose suggestions hang over the next target, and types beside a checkbox or in a section', async () => {
  await visit(`<div><div style="position: relative"><input aria-label="Tags" oninput="s.hidden = false" onblur="s.hidden = true">
    <ul id="s" hidden style="position: absolute; margin: 0; padding: 0; width: 300px; height: 80px; background: white; list-style: none"><li><mark onclick="hits.push('tag')">manuals</mark></ul></div>
    <label><input id="p" type="checkbox">Private</label></div>
    <p><label><input type="checkbox" checked>ratio</label> <input id="r" type="number"></p>
    <a href="#b">Body</a><section aria-label="Body"><h2><a href="#b">Body</a></h2><textarea id="t" placeholder="Write something"></textarea></section>`);
  await live.ok([type('Tags', 'man'), { type: 'check', target: 'Private' }, type('ratio', '3'), type('Body', 'Hi')]);
  expect(await live.page.evaluate('[hits, p.checked, r.value, t.value]')).toEqual([[], true, '3', 'Hi']);
});

it('is not stopped by a form that complains before it is touched, or by a list that is empty', async () => {
  const red = (words: string) => `<p class="error" style="color: red">${words}</p>`;
  const form = live.site.add(
    `<h1>New</h1>${red('Parent page *')}<input id="n" aria-label="Name">${red('Invalid bucket name')}`,
  );
  const empty = live.site.add(`${red('Nothing found.')}<a href="${form}">New</a>`);
  await visit(`<a href="${empty}">Search</a>`);
  await live.ok([click('Search'), click('New'), { type: 'type', target: 'Name', text: 'audit' }]);
  expect(await live.page.inputValue('#n')).toBe('audit');
});

it('prints the cells that a row shares with the one above only once', async () => {
  const rows = ['Ada', 'Bo'].map((it) => `<tr><td>${it}<td>Seeding<td>100%<td>0 B/s<td>never<td>${it}'s`).join('');
  const told = await visit(`<table><tr><th>A<th>B<th>C<th>D<th>E<th>F${rows}</table>`);
  expect([told.split('Seeding').length, told.includes(`"Bo's"`)]).toEqual([2, true]);
});

it('does not make one figure of the old and the new in a comparison', async () => {
  const told = await visit(
    '<p>It costs <span style="background: pink">24</span><span style="background: lime">27</span> euros, <mark>al</mark><b>ways</b>.</p>',
  );
  expect([told.includes('2427'), told.includes('always')]).toEqual([false, true]);
});

const type = (target: string, text: string) => ({ type: 'type', target, text });
const values = () => live.page.$$eval('input', (all) => all.map((it) => it.value));

it('types into the field that the words name wholly, before one whose name has an aside', async () => {
  await visit(`<div><label>Code</label><div><input><span>For mail</span></div></div>
    <div><label>Code (again) <input></label></div><div><label>Size (MB) <input></label></div>
    <table><tr><th>Key:<td><input> *<br><input> * (confirm)</table>`);
  await live.ok([type('Code', 'a'), type('Code (again)', 'b'), type('confirm', 'd')]);
  expect(await live.ok(type('Size', 'c'))).toContain('matched');
  expect(await values()).toEqual(['a', 'b', 'c', '', 'd']);
});

it('goes on in the form that it has begun, and tells twin fields apart by their headings', async () => {
  const form = (title: string, first: string) =>
    `<div><h2>${title}</h2><form><table><tr><th>Write:<td><input><tr><th>${first}:<td><input></table></form></div>`;
  await visit(form('Queues', 'Configure') + form('Topics', 'Exchange'));
  const { llm_observation } = await live.session.act(type('Write', 'x'));
  expect(llm_observation).toMatch(/ambiguous.* in "Queues".* in "Topics"/);
  expect(await live.ok(type('Configure', 'a'))).not.toContain('matched');
  expect(await live.ok(type('Write', 'b'))).toMatch(/^matched e\d+ textbox "Write:"/);
  await live.ok([type('Exchange', 'c'), type('Write', 'd')]);
  expect(await values()).toEqual(['b', 'a', 'd', 'c']);
});

it('closes a dialog that has both a cross and a Close, and unfolds a heading for a button in it', async () => {
  await visit(`<div><h2 style="cursor: pointer" onclick="nextElementSibling.hidden ^= 1">Delete</h2>
    <div hidden><input type="button" value="Delete Queue" onclick="hits.push(value); d.showModal()"></div></div>
    <dialog id="d" onclick="close()"><button aria-label="Close">×</button><p>Gone.</p><button>Close</button></dialog>`);
  const { llm_observation } = await live.session.observe({ find: 'Delete|Queue' });
  expect(llm_observation).toContain('"Queue" not found; collapsed parts were not read');
  await live.ok([click('"Delete Queue" in Delete'), click('Close')]);
  expect([await hits(), await live.page.isVisible('#d')]).toEqual([['Delete Queue'], false]);
});

it("is not stopped by a legend or by a search box's cross", async () => {
  const legend = ['tomato', 'darkgrey', 'lightblue', 'plum']
    .map((it, at) => `<span style="background: ${it}">&nbsp;&nbsp;</span> is kind number ${at}`)
    .join(' ');
  const cross =
    '<i class="bi-x-circle" onclick="" style="cursor: pointer; display: block; width: 16px; height: 16px"></i>';
  await visit(`<p id="out"></p>${button('Search', 'out.append(a.content)')}${button('Key', 'out.replaceChildren(b.content)')}
    ${button('Next')}<template id="a">${cross}</template><template id="b">${legend}</template>`);
  await live.ok([click('Search'), click('Key'), click('Next')]);
  expect(await hits()).toEqual(['Search', 'Key', 'Next']);
});

it("names a link by its icon's tooltip, and reads a series of long links as rows", async () => {
  const mails = ['Ada', 'Bo', 'Cy'].map(
    (it) => `<a href="/${it}" style="display: block">Dear ${it}, your parcel has left us and is on its way</a>`,
  );
  const told = await visit(
    `<a href="/r"><svg width="16" height="16" data-original-title="Reply"></svg></a><div>${mails.join('')}</div>`,
  );
  const { rows } = JSON.parse((await live.session.observe({ rows: true })).llm_observation);
  expect([told.includes('link "Reply"'), rows.length]).toEqual([true, 3]);
});

it('prints the head of a table whose rows are new, though the last page had the same', async () => {
  const table = (head: string, rows: string[]) =>
    `<table><tr><th>${head}<th>Last modified<th>Active${rows.map((it) => `<tr><td>${it}<td>${it} ago<td>yes`).join('')}</table>`;
  const page = (names: string[]) =>
    `<p>${'Some words that every page has. '.repeat(5)}</p>${table('Domain', ['one', 'two'])}${table('Alias', names)}`;
  await live.visit(page(['Ada', 'Bo']));
  const { llm_observation } = await live.session.act({ type: 'goto', url: live.site.add(page(['Cy', 'Di', 'Eva'])) });
  expect(llm_observation).toMatch(/\ntable\n.*(?:"Alias"|columnheader).*\n.*"Cy"/);
});

it('answers a page that asks about what was pressed, and no other', async () => {
  const leadingTo = (name: string, body: string) =>
    `<button onclick="location = '${live.site.add(`<script>hits = []</script>${body}`)}'">${name}</button>`;
  await visit(leadingTo('Remove', `<p>Ready?</p><a href="/help">Need help?</a>${button('Confirm and pay')}`));
  await live.ok([click('Remove'), accept]);
  expect(await hits()).toEqual([]);
  await visit(leadingTo('Delete', `<p>Really delete the page?</p>${button('Yes, delete it')}${button('No')}`));
  await live.ok([click('Delete'), accept]);
  expect(await hits()).toEqual(['Yes, delete it']);
});

it('dismisses without losing work, and accepts no harm that was not asked for', async () => {
  await visit(`${asking('Exit', 'Save changes?', 'Save', "Don't save", 'Cancel')}
    ${asking('Quit', 'Discard your changes?', 'Continue editing', 'Discard')}
    ${asking('Archive', 'It has open invoices.', 'Cancel', 'Delete project instead')}`);
  await live.ok([click('Exit'), dismiss, click('Quit'), accept]);
  await live.fails([click('Archive'), accept]);
  expect(await hits()).toEqual(['Exit', 'Cancel', 'Quit', 'Discard', 'Archive']);
});

it('types a password neither by a mention of it, nor into a dialog that has come between', async () => {
  await visit('<p>Username <input> <small>Your password comes next</small></p>');
  await live.fails(type('Password', 'hunter2'));
  expect(await values()).toEqual(['']);
  await visit(`<label>Password <input type="password" onclick="m.hidden = false"></label>
    <div id="m" hidden role="dialog" aria-modal="true" style="position: fixed; inset: 0; background: white"><label>Email <input></label></div>`);
  await live.session.act([click('Password'), type('focused', 'hunter2')]);
  expect((await values())[1]).toBe('');
});

it("does not drop a record's name from a target, or take the list's Delete for a row's", async () => {
  await visit(
    `${button('Delete')}<ul><li>${button('nginx')} current ${button('Delete')}<li>postgres 16 ${button('Update')}</ul>`,
  );
  await live.fails(click('Update nginx'));
  await live.ok(click('Update postgres'));
  await live.fails([click('nginx'), click('Delete')]);
  expect(await hits()).toEqual(['Update', 'nginx']);
});

it('lets no ref of a verdict pass to the next record, though another verdict is marked', async () => {
  await visit(`<div id="app"></div><script>
    const draw = (name) => { app.innerHTML = \`<h1>\${name}</h1><div><button aria-current="true">Pending</button>${button('Reject')}</div>\` }; draw('Ada');
    </script>${button('Next', "app.innerHTML = '<p>Nobody is chosen.</p>'")}${button('Show', "draw('Bo')")}`);
  const { ref } = (await live.session.observe({ delta: false })).interactive.find(({ name }) => name === 'Reject');
  await live.fails([click('Next'), click('Show'), click(ref)]);
  expect(await hits()).toEqual(['Next', 'Show']);
});

it("keeps apart two sections' buttons and boxes, and prefers Save to a longer name in the form", async () => {
  await visit(`<header>${button('Save')}</header><section><label>Name <input></label>${button('Update billing plan')}</section>
    <form onsubmit="return false"><p>Share my data</p><div><label><input type="checkbox">With partners</label></div>
    <p>Public profile</p><div><label><input type="checkbox">Email</label><label><input type="checkbox">Phone</label></div>
    <h2>Staging</h2><button type="submit" id="s">Deploy</button><h2>Production</h2><button type="submit" id="p">Deploy</button></form>`);
  expect(await live.fails(click('Deploy'))).toContain('ambiguous');
  await live.fails({ type: 'select', target: 'Share my data', text: 'Email' });
  await live.ok([type('Name', 'Kim'), click('Save|Update')]);
  expect([await hits(), await live.page.locator(':checked').count()]).toEqual([['Save'], 0]);
});

it("clicks a row's link or icon, and not the checkbox that has the same words", async () => {
  const card = (name: string) =>
    `<div style="cursor: default"><div><input type="checkbox"> <b>${name}</b></div><p>Text of ${name}.</p><div><div>${button('note')}</div></div></div>`;
  await visit(`${card('Ada')}${card('Bo')}<label><input type="checkbox">Enable categories</label>
    <table><tr><td><a href="#" onclick="hits.push('link')">Mill</a><td><input type="checkbox" aria-label="Mill"></table>`);
  await live.ok([click('note in "Bo"'), click('Mill'), click('note in "Cy|Ada"')]);
  await live.fails(click('Categories'));
  await live.fails(click('Go in "Cy|Mill"'));
  expect([await hits(), await live.page.locator(':checked').count()]).toEqual([['note', 'link', 'note'], 0]);
});

it('gives each field of a filter row its own label, also one that listens for clicks', async () => {
  await visit(`<table><tr><td>Site<td><input><td>Template<td><input></table>
    <div><div onclick="" style="cursor: pointer">Signal name</div><input></div>`);
  await live.ok([type('Site', 'a'), type('Template', 'b'), type('Signal name', 'c')]);
  expect(await values()).toEqual(['a', 'b', 'c']);
});

it("unfolds a tree's branches by key to find a target", async () => {
  const branch = (name: string, leaf: string) =>
    `<div role="treeitem" tabindex="-1" aria-expanded="false" onclick="hits.push('renamed')"
      onkeydown="ariaExpanded = true; insertAdjacentHTML('afterend', '<div role=treeitem onclick=hits.push(textContent)>${leaf}</div>')">${name}</div>`;
  await visit(`<div role="tree">${branch('Local', 'Ferries')}${branch('Trade', 'Grain')}</div>`);
  await live.ok(click('Grain'));
  expect(await hits()).toEqual(['Grain']);
});

it('does not say that a branch has opened when the click only selected it', async () => {
  await visit(
    `<div role="tree"><div role="treeitem" aria-expanded="false" onclick="ariaSelected = true">Local</div></div>`,
  );
  const { llm_observation } = await live.act(click('Ferries in Local'));
  expect(llm_observation).toContain('"Local" (clicked)');
});

it('answers a last search with what it found, after a link too', async () => {
  const prose = 'Many people came to the meeting, and most of them had something to say. '.repeat(3);
  const card = (title: string, cost: number) => `<li><a href="#">${title}</a> ${prose} It costs ${cost} euros.</li>`;
  await visit(`<a href="#/news" onclick="document.body.innerHTML = news.innerHTML">News</a>
    <template id="news"><h1>Council news</h1><ul>${card('Market', 12)}${card('Bridge', 34)}${card('Ferry', 56)}</ul></template>`);
  const told = await live.ok([click('News'), { type: 'observe', options: { find: 'bridge|euros' } }]);
  expect(told).toMatch(/3 places:\n"Bridge.* 34 euros/);
  expect(told).not.toContain('"Market"');
});

it('looks in a batch only when the view inside the navigation has loaded', async () => {
  await visit(`<style>@keyframes turn { to { rotate: 1turn } }</style><nav>${['Home', 'Jobs', 'Help'].map((it) => button(it)).join('')}</nav>
    <main id="view">${button('Delete', "view.innerHTML = spinner.innerHTML; setTimeout(() => view.textContent = '2 schedules', 2000)")}</main>
    <template id="spinner"><svg role="img" width="40" height="40" style="animation: turn 1s infinite"><circle cx="9" cy="9" r="9"/></svg></template>`);
  expect(await live.ok([click('Delete'), { type: 'observe', options: { find: 'schedules' } }])).toContain('1 place');
});

it('takes a tinted box in a positioned wrapper for a backdrop, and a drawn box for its checkbox', async () => {
  await visit(`<p>Mail</p><label><input type="checkbox" style="position: absolute; opacity: 0"><span
      style="display: inline-block; width: 14px; height: 14px; background: silver"></span> All</label>${button('Note', 'layer.hidden = false')}
    <div id="layer" hidden><div style="position: absolute; top: 0; left: 0"><div style="width: 100vw; height: 100vh; background: #0006"></div></div>
    <div role="dialog" style="position: absolute; top: 40%; left: 40%; background: white">${button('Save')}</div></div>`);
  expect(await live.look()).not.toContain('swatch');
  const { llm_observation, route } = await live.act(click('Note'));
  expect([llm_observation.includes('the page behind is blocked'), route]).toEqual([true, 'text_only']);
});

it('leaves out what flickered early in a batch, but not a sentence', async () => {
  const flash = (words: string) => `out.textContent = '${words}'; setTimeout(() => out.textContent = '', 30)`;
  await visit(
    `${button('Run', flash('Kernel starting'))}${button('Sync', flash('Two files were skipped.'))}${button('Next')}<p id="out">`,
  );
  const told = await live.ok([click('Run'), click('Sync'), click('Next')]);
  expect([told.includes('Kernel'), told.includes('Two files')]).toEqual([false, true]);
});

it('gives the columns of what a search has found, in a table and in delimited text', async () => {
  const lines = Array.from({ length: 20 }, (_, at) => `S${at},${at === 9 ? 'Tartu' : 'Graz'},${at}`);
  await visit(`<table><tr><th>Name<th>Sent<th>Lost<tr><td>Mill<td>4<td>0</table>
    <textarea aria-label="File">id,city,kg\n${lines.join('\n')}</textarea>`);
  expect(await live.look({ find: 'Mill' })).toMatch(/^1 place:\ncolumns "Name","Sent","Lost"\n.*"Mill"/);
  expect(await live.look({ find: 'Tartu' })).toMatch(/^1 place:\nafter line 1, "id,city,kg":\nline 11 /);
  expect(await live.look({ find: 'Mill|Tartu' })).not.toContain('columns');
});

it('prints a page that has refused a form, though a last search finds its words there', async () => {
  const help = Array.from({ length: 30 }, (_, at) => `<p>Rule number ${at} of the club</p>`).join('');
  const refusal = live.site.add(
    `<h1>Join</h1><p style="color: red">That name is already taken.</p><input aria-label="Name" value="Kim">${help}`,
  );
  await visit(`<form action="${refusal}"><button>Save</button></form>`);
  expect(await live.ok([click('Save'), { type: 'observe', options: { find: 'Kim' } }])).toContain('already taken');
});

it('tells a message that the next action has taken away at once', async () => {
  await visit(
    `${button('Upload', "out.textContent = 'Quota exceeded'")}${button('Next', "out.textContent = ''")}${button('Other')}<p id="out">`,
  );
  expect((await live.act([click('Upload'), click('Next'), click('Other')])).llm_observation).toContain(
    'Quota exceeded',
  );
});

it("keeps a page's alert beside a last search, and gives no row another table's columns", async () => {
  const links = Array.from({ length: 40 }, (_, at) => `<p><a href="/${at}">Product number ${at}</a></p>`).join('');
  const url =
    live.site.add(`<div role="alert">Prices are from May</div><table><tr><th>Customer<th>Owed<th>Paid<tr><td>Alba<td>4<td>0</table>
    <table><tr><td>Alba<td>9<td>1</table>${links}`);
  const told = await live.ok([
    { type: 'goto', url },
    { type: 'observe', options: { find: 'Alba' } },
  ]);
  expect(['from May', 'Product', 'columns'].map((it) => told.includes(it))).toEqual([true, false, false]);
});

it("accepts with the dialog's Delete after a menu's, and never with an icon", async () => {
  const dialog = (answer: string) =>
    `<dialog id="d" onclick="close()"><button class="icon-small" style="width: 20px; height: 20px" onclick="hits.push('cross')"></button>
    <p>Are you sure?</p>${button('Close')}${answer}</dialog>`;
  const menu = button('Delete', 'hidden = true; d.showModal()');
  await visit(menu + dialog(button('Delete')));
  await live.ok([click('Delete'), accept]);
  expect(await hits()).toEqual(['Delete', 'Delete']);
  await visit(menu + dialog(''));
  await live.fails([click('Delete'), accept]);
  expect(await hits()).toEqual(['Delete']);
});

it('opens again a menu that the plan has closed, but repeats no other click', async () => {
  const link = (name: string, code = '') => `<a href="#" onclick="hits.push(textContent); ${code}">${name}</a>`;
  const folding = (name: string) =>
    `<ul><li>${link(name, 'nextElementSibling.hidden ^= 1')}<ul><li>${link('Ships')}<li>${link('Quays')}</ul><li>${link('Help')}</ul>`;
  await visit(
    `<nav aria-label="Main">${folding('Fleet')}</nav><nav aria-label="User">${folding('Me').replace(/Ships|Quays/g, '$&!x')}</nav>`,
  );
  const help = (await live.session.observe({ delta: false })).interactive.find(({ name }) => name === 'Help');
  await live.ok([click('Fleet'), click('Ships in Main'), click(help.ref)]);
  expect(await hits()).toEqual(['Fleet', 'Fleet', 'Ships', 'Help']);
  await visit(folding('Done'));
  await live.fails([click('Done'), click('Ships')]);
  expect(await hits()).toEqual(['Done']);
});

it('takes what has just unfolded, count and all, for words that several older links have', async () => {
  const rows = ['Ada', 'Bo'].map((name) => `<li>${name} ${button('music')}`).join('');
  await visit(
    `${button('Labels', 'nextElementSibling.hidden = false')}<p hidden>${button('music (10)')}</p><ul>${rows}</ul>`,
  );
  expect(await live.fails(click('music'))).toContain('ambiguous');
  await live.ok([click('Labels'), click('music')]);
  expect(await hits()).toEqual(['Labels', 'music (10)']);
});

it('tells what a page on the way has reported, and each value that the last does not show', async () => {
  const moved = live.site.add(
    `<p>The parcel has been moved.</p><a href="${live.site.add('<h1>south-run</h1>')}">Runs</a>`,
  );
  await visit(`<label>Name <input></label><label>Region <input></label><a href="${moved}">Move</a>`);
  const text = await live.ok([type('Name', 'south-run'), type('Region', 'south'), click('Move'), click('Runs')]);
  expect(text).toMatch(/after action 3: "The parcel has been moved\.".*out of view: action 2 set "south"$/s);
});

it('goes on past an error in which the next action waits for the start of a word', async () => {
  await visit(
    `${button('Run', "out.textContent = 'Error: 4 rows were rejected'")}<p id="out" role="alert"></p>${button('Next')}`,
  );
  await live.ok([click('Run'), { type: 'wait', text: 'reject' }, click('Next')]);
  expect(await hits()).toEqual(['Run', 'Next']);
});

it('gives rows without their addresses in a batch, and with them alone', async () => {
  await visit(`${button('Idle')}<ul><li><a href="/a">Ada</a> 1<li><a href="/b">Bo</a> 2</ul>`);
  expect(await live.ok([click('Idle'), { type: 'observe', options: { rows: true } }])).toContain('["Ada","1"]');
  expect(await live.look({ rows: true })).toContain('[{"text":"Ada","href":"/a"},"1"]');
});

it("takes the navigation's link before those of every row, and prints the page around a last list", async () => {
  const notes = Array.from({ length: 30 }, (_, at) => `<p>Note number ${at} on the logs</p>`).join('');
  const logs = live.site.add(
    `<h1>Logs</h1><p>Kept for a week.</p><p>Times are local.</p>${notes}<table><tr><td>Ada<td>1<tr><td>Bo<td>2</table>`,
  );
  const row = (name: string) => `<tr><td>${name}<td><a href="/${name}">Logs</a>`;
  await visit(`<nav><a href="${logs}">Logs</a> <a href="/">Home</a></nav><table>${row('Ada')}${row('Bo')}</table>`);
  const text = await live.ok([click('Logs'), { type: 'observe', options: { rows: true } }]);
  expect(text).toMatch(/Kept for a week.*\["Bo","2"\]/s);
  expect(await live.look({ find: 'local' })).toMatch(/"Times are local\." in \w+$/);
});

it("takes a bare role for the record's own link, and not for its Remove", async () => {
  const link = (name: string) => `<a href="#${name}" onclick="hits.push(textContent)">${name}</a>`;
  const row = (name: string) => `<tr><td>${link(name)}<td>${link(`Remove user ${name}`)}`;
  await visit(`<table>${row('ada')}${row('bo')}</table>`);
  await live.ok([click('link in ada'), click('link in "bo"'), click('Remove in "bo"')]);
  expect(await hits()).toEqual(['ada', 'bo', 'Remove user bo']);
});

it('fills in the rest of a line, though beginning it has added the next', async () => {
  await visit(`<fieldset><legend>Filter</legend><div><select onchange="parentNode.after(parentNode.cloneNode(true))">
    <option>any<option>fine</select> <input type="search"></div></fieldset>`);
  await live.ok([{ type: 'select', target: 'combobox in Filter', text: 'fine' }, type('searchbox in Filter', '37')]);
  expect(await values()).toEqual(['37', '']);
});

it("takes a dialog's cross and its Close for one, inside a box that listens", async () => {
  await visit(`${button('Show', 'd.showModal()')}<dialog id="d"><div style="cursor: pointer" onclick="d.close()">
    ${button('Close')}<h4>Log</h4><p>Line one</p>${button('Close')}</div></dialog>`);
  await live.ok([click('Show'), click('Close')]);
  expect(await hits()).toEqual(['Show', 'Close']);
});

it('says that a table has a next page, and gives none of its empty detail rows', async () => {
  const rows = ['Ada', 'Bo'].map((name) => `<tr><td>${name}<td>1<tr><td colspan="2"></td>`).join('');
  await visit(`<table><tr><th>Name<th>Jobs${rows}</table>${button('Next', 'disabled = true')}`);
  const [, next] = /^"Cy" not found; (e\d+) button "Next" may lead to more$/.exec(await live.look({ find: 'Cy' }));
  expect(JSON.parse(await live.look({ rows: true }))).toMatchObject({
    next_button: next,
    rows: [
      ['Ada', '1'],
      ['Bo', '1'],
    ],
  });
  await live.ok(click('Next'));
  expect(await live.look({ find: 'Cy' })).toBe('"Cy" not found');
  expect(JSON.parse(await live.look({ rows: true }))).not.toHaveProperty('next_button');
});

it('presses no link of the navigation twice that has done more than fold', async () => {
  await visit(`<nav><a href="#" onclick="hits.push('Approve'); nextElementSibling.hidden ^= 1; out.textContent += ' next'">Approve</a>
    <div><a href="#a">Escalate</a> <a href="#b">Forward</a></div></nav><p id="out">Request</p>`);
  await live.fails([click('Approve'), click('Escalate')]);
  expect(await hits()).toEqual(['Approve']);
});

it("accepts with a button whose words end in icon, and never with an open dialog's own OK", async () => {
  await visit(asking('Remove', 'Remove the icon?', 'Upload another', 'Remove icon', 'Cancel'));
  await live.ok([click('Remove'), accept]);
  expect(await hits()).toEqual(['Remove', 'Remove icon']);
  const uses = ['Mail', 'Site', 'Bills', 'Cards'].map((it) => `<li>${it}`).join('');
  await visit(`${button('Edit', 'd.showModal()')}<dialog id="d">${button('Remove', 'q.hidden = false')}
    <div id="q" hidden><p>Take the logo from these?</p><ul>${uses}</ul>${button('Remove logo')}${button('Keep')}</div>${button('OK')}${button('Cancel')}</dialog>`);
  await live.ok([click('Edit'), click('Remove'), accept]);
  expect(await hits()).toEqual(['Edit', 'Remove', 'Remove logo']);
});

it("opens no record's menu for being the only one that has been used", async () => {
  const row = (name: string) =>
    `<li>${name} ${button('Actions', 'ariaExpanded = !(nextElementSibling.hidden ^= 1)')}<div hidden>${button('Archive')}</div>`;
  await visit(`<ul>${['Ada', 'Bo', 'Cy'].map(row).join('')}</ul>`);
  await live.fails([click('Actions in Ada'), click('Actions in Ada'), click('Archive')]);
  expect(await hits()).toEqual(['Actions', 'Actions']);
});

it('fills in the field that a choice has revealed, where the form has not grown by a line', async () => {
  await visit(`<div><select aria-label="Ship to" onchange="to.hidden = false"><option>Me<option>Another</select> <input aria-label="Name" value="Kim"></div>
    <fieldset id="to" hidden><legend>Recipient</legend><input aria-label="Name"></fieldset>`);
  await live.ok([{ type: 'select', target: 'Ship to', text: 'Another' }, type('Name', 'Bo')]);
  expect(await values()).toEqual(['Kim', 'Bo']);
});

it("takes no row's arrow for the way to a next page", async () => {
  await visit('<table><tr><td>Ada<td><a href="/a">›</a><tr><td>Bo<td><a href="/b">›</a></table>');
  expect(JSON.parse(await live.look({ rows: true }))).not.toHaveProperty('next_button');
});
