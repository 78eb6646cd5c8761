import { expect, it } from 'vitest';
import { sharedBrowser } from '../../support/live.js';
import { refOf } from '../../support/told.js';

const live = sharedBrowser();
const FAR = '<div style="height: 1500px"></div>';
const CHART = '<canvas id="c" width="400" height="200" aria-label="Sales"></canvas>';
const DRAW = `<script>function draw(height, canvas = $('c')) { const g = canvas.getContext('2d');
  g.clearRect(0, 0, 400, 200); g.fillRect(20, 200 - height, 50, height); } draw(20);</script>`;
const button = (name: string, code: string) => `<button onclick="${code}">${name}</button>`;
const NOTHING = button('Nothing', '');
const NO_CHANGE = /^no change( but focus)?$/;
/** The step's lines about what is out of sight, without their marks and refs. */
const told = async (target: string) => {
  const { changed } = await live.act({ type: 'click', target });
  return changed.flatMap(({ type, detail }) => (type === 'unseen_change' ? detail.replace(/^e\d+ /, '') : []));
};

it('tells once of a canvas that is redrawn off screen, unless it shows the same', async () => {
  await live.visit(button('Same', 'draw(20)') + button('Other', 'draw(90)') + NOTHING + FAR + CHART + DRAW);
  expect(await live.click('Same')).toMatch(NO_CHANGE);
  expect(await told('Other')).toEqual(['canvas "Sales" redrawn (off screen)']);
  expect(live.told.changed).toContainEqual(
    expect.objectContaining({ type: 'unseen_change', ref: refOf(live.told, 'Sales') }),
  );
  expect(await live.click('Nothing')).toMatch(NO_CHANGE);
});

it('tells of a canvas that is covered, or whose change is below the fold', async () => {
  const cover = '<div style="position: fixed; inset: 40px 0 0; background: white">Panel</div>';
  await live.visit(`${button('Other', 'draw(90)')}<div style="height: 50px"></div>${CHART}${cover}${DRAW}`);
  expect(await told('Other')).toEqual(['canvas "Sales" redrawn (covered)']);
  await live.visit(`${button('Other', 'draw(40)')}<div style="height: 620px"></div>${CHART}${DRAW}`);
  expect(await told('Other')).toEqual(['canvas "Sales" redrawn (out of sight)']);
});

it('leaves a canvas on screen to the screenshot', async () => {
  await live.visit(button('Other', 'draw(90)') + CHART + DRAW);
  expect(await told('Other')).toEqual([]);
});

it('tells of an SVG, an image and a canvas in a closed shadow root', async () => {
  const image = (colour: string) =>
    live.site.add(`<svg xmlns="http://www.w3.org/2000/svg"><rect width="90" height="90" fill="${colour}"/></svg>`, {
      bare: true,
      headers: { 'content-type': 'image/svg+xml' },
    });
  await live.visit(`${button('Line', "$('p').setAttribute('d', 'M0 90L90 0')")}
    ${button('Photo', `$('i').src = '${image('blue')}'`)}${button('Inner', 'draw(90, inner)')}${FAR}
    <svg width="200" height="90" aria-label="Trend"><path id="p" d="M0 0L90 90" stroke="red"/></svg>
    <img id="i" src="${image('red')}" alt="Shoe" width="90" height="90"><div id="h"><b>Slotted</b></div>${CHART}${DRAW}
    <script>const root = $('h').attachShadow({ mode: 'closed' });
    root.innerHTML = '<slot></slot><canvas aria-label="Inner chart"></canvas>'; const inner = root.lastChild</script>`);
  expect(await told('Line')).toEqual(['img "Trend" redrawn (off screen)']);
  expect(await told('Photo')).toEqual(['img "Shoe" changed (off screen)']);
  expect(await told('Inner')).toEqual(['canvas "Inner chart" redrawn (off screen)']);
});

it('tells of a canvas in a frame that is off screen', async () => {
  const frame = `<iframe src="${live.site.add(CHART + DRAW)}" width="500" height="300"></iframe>`;
  await live.visit(button('Other', 'frames[0].draw(90)') + NOTHING + FAR + frame);
  expect(await live.click('Nothing')).toMatch(NO_CHANGE);
  expect(await told('Other')).toEqual(['canvas "Sales" redrawn (off screen)']);
  expect(await live.click('Nothing')).toMatch(NO_CHANGE);
});

it('names a new colour, counts those alike, and ignores a class that changes nothing', async () => {
  const late = "document.querySelectorAll('p').forEach((it) => it.classList.add('late'))";
  await live.visit(`<style>.late { background: red } :checked ~ h2 { color: green }</style>
    ${button('Idle', "$('a').className = 'idle'")}${button('Late', late)}<input type="checkbox" aria-label="Paid">${FAR}
    <p id="a">First</p><p>Second</p><p>Third</p><h2>Total</h2>`);
  expect(await live.click('Idle')).toMatch(NO_CHANGE);
  expect(await told('Late')).toEqual(['"First" and 2 more filled red (off screen)']);
  expect(await told('Paid')).toEqual(['heading "Total" text turned green (off screen)']);
});

it('compares a view that is rendered again with the one that it replaces', async () => {
  await live.visit(`${button('Same', "render('green', 20)")}${button('Other', "render('red', 90)")}${FAR}<div id="v"></div>
    <script>function render(colour, top) { $('v').innerHTML = '<p style="background: ' + colour + '">Build</p>' +
    '<svg width="200" height="90" aria-label="Trend"><path d="M0 0L90 ' + top + '" stroke="red"/></svg>' }
    render('green', 20)</script>`);
  expect(await told('Same')).toEqual([]);
  expect(await told('Other')).toEqual(['img "Trend" redrawn (off screen)', '"Build" turned red (off screen)']);
});

it('keeps quiet about what is always moving, until an action changes it', async () => {
  await live.visit(`${NOTHING}${button('Other', 'draw(90)')}${FAR}${CHART}${DRAW}<p id="b">Live</p>
    <script>let n = 0; (function frame() { draw(++n % 200); $('b').style.color = 'hsl(' + n * 7 + ' 90% 40%)';
    requestAnimationFrame(frame); })()</script>`);
  // It is known to move only once it has been seen moving before a step.
  await live.look();
  await live.page.waitForFunction(`n > ${Number(await live.page.evaluate('n')) + 30}`);
  expect(await told('Nothing')).toEqual([]);
  expect(await told('Other')).toEqual(['canvas "Sales" redrawn (off screen)']);
});

it('reads a closed shadow root that is attached off screen', async () => {
  const attach = "$('h').attachShadow({ mode: 'closed' }).innerHTML = '<p>Total 900</p><slot></slot>'";
  await live.visit(`${button('Add up', attach)}${FAR}<div id="h">Due</div>`);
  expect(await live.click('Add up')).toContain('Total 900');
});

it('tells of a button that is pushed off the screen, but not of one that new content moves down', async () => {
  await live.visit(`${button('Push', "$('s').style.marginLeft = '1500px'")}
    ${button('Grow', "$('g').innerHTML = '<p style=height:900px>Terms</p>'")}
    <div><button id="s">Save</button></div><div id="g"></div><button>Send</button>`);
  expect(await told('Push')).toEqual(['button "Save" pushed off the screen']);
  expect(await told('Grow')).toEqual([]);
});

it('tells of a message that came and went after a flood of texts, and of nesting that was flattened', async () => {
  await live.visit(`${button('Load', 'load()')}<div id="v"></div><script>function load() {
    $('v').innerHTML = Array.from({ length: 2100 }, (_, at) => '<p>Row ' + at).join('') + '<h2 id="t">Saved</h2>';
    setTimeout(() => $('t').remove(), 900); }</script>`);
  expect(await live.click('Load')).toMatch(/^! "Saved" \(shown .*gone\)$/m);
  expect(await live.visit('<div>Level'.repeat(160))).toContain('! nesting deeper than 150 levels is shown flat');
});

it('finds what a very large restyling did off screen, and otherwise says that it did not check it all', async () => {
  const rows = Array.from({ length: 1600 }, (_, at) => `<p${at === 1200 ? ' class="due"' : ''}>Row ${at}</p>`);
  const set = (name: string) => button(name, `document.body.classList.add('${name}')`);
  await live.visit(`<style>.Paint .due { color: red } .Strike .due { text-decoration: line-through }</style>
    ${['Idle', 'Paint', 'Strike'].map(set).join('')}${rows.join('')}`);
  expect(await live.click('Idle')).toBe('! not checked: some styles off screen');
  expect(await told('Paint')).toEqual(['"Row 1200" text turned red (off screen)']);
  expect(await live.click('Strike')).toMatch(/Row 1200.*struck out/);
});
