import { describe, expect, it } from 'vitest';
import type { ObserveOptions } from '../../../model/action.js';
import type { TreeNode } from '../../../model/tree.js';
import { renderPage } from '../../../operators/compact/index.js';
import {
  button,
  control,
  edited,
  element,
  group,
  heading,
  look,
  observe,
  orderRow,
  orderTable,
  page,
  range,
  site,
  stateOf,
  text,
} from '../../support/made-up-pages.js';

const shop = page(
  element(2, 'navigation', { inline: true }, [
    control(3, 'link', 'Home', { href: '/' }),
    control(4, 'link', 'Help', { current: true }),
  ]),
  element(5, 'main', {}, [
    heading(6, 1, 'Orders'),
    element(7, 'group', { inline: true }, [text(8, 'Read the'), control(9, 'link', 'terms'), text(10, 'first.')]),
    orderTable([orderRow(1000), orderRow(1001, 'Paid')]),
    heading(11, 2, 'Add one'),
    element(12, 'form', {}, [
      control(13, 'combobox', 'Depot', { value: 'D3', options: range(15).map((n) => `D${n}`) }),
      button(14, 'Add'),
    ]),
  ]),
  element(15, 'contentinfo', {}, [text(16, 'Acme Ltd')]),
);
const view = (options: ObserveOptions, tree = shop) => renderPage(stateOf(tree), options).text;

describe('a keyframe', () => {
  it('shows a page that fits, whole', () => {
    expect(view({})).toMatchInlineSnapshot(`
      "page "Shop" http://shop.test/
      nav: e3 link "Home" e4 link "Help" current
      main
      h1 "Orders"
      "Read the" e9 link "terms" "first."
      table "Orders"
        columns "Order","Status","Actions"
        "Order 1000","Open",e10004 button "Edit"
        "Order 1001","Paid",e10014 button "Edit"
      h2 "Add one"
      form
        e13 combobox "Depot"="D3" options "D0","D1","D2","D3","D4" … 10 more
        e14 button "Add"
      footer: "Acme Ltd""
    `);
  });

  it('puts the viewport first, keeps the only control of a region, and counts the rest where it stood', () => {
    const footer = element(15, 'contentinfo', {}, [text(16, 'Acme Ltd'), control(17, 'link', 'Imprint')]);
    const tree = page(...site(orderTable(range(3000, 1000).map((n) => orderRow(n)))).children!, footer);
    const state = stateOf(tree, { leaves: [3011, 3020], scroll: { x: 0, y: 18_000, width: 1280, height: 54_000 } });
    expect(renderPage(state, { maxTokens: 130 }).text).toMatchInlineSnapshot(`
      "page "Shop" http://shop.test/ (screen 26 of 75)
      e70 nav … 8 links
      main
      table "Orders"
        columns "Order","Status","Actions"
        … 1000 more rows in e90
        "Order 2000","Open",e20004 "Edit"
        "Order 2001","Open",e20014 "Edit"
        "Order 2002","Open",e20024 "Edit"
        … 1997 more rows in e90
      footer
        "Acme Ltd"
        e17 "Imprint""
    `);
  });

  it('reaches the controls after a long table before it spends all on rows', () => {
    const tree = site(orderTable(range(3000, 1000).map((n) => orderRow(n))), button(3, 'Previous'), button(4, 'Next'));
    const { text, tokens, interactive } = renderPage(stateOf(tree));
    expect(text).toMatch(/… \d+ more rows in e90\ne3 "Previous"\ne4 "Next"$/);
    expect(tokens).toBeGreaterThan(1900);
    expect(tokens).toBeLessThanOrEqual(2000);
    expect(interactive.map(({ ref }) => ref)).toEqual(text.match(/e\d+(?= "| button)/g));
  });

  it('gives each card a line', () => {
    const card = (id: number, name: string) =>
      group(id, heading(id + 1, 2, name), text(id + 2, '$5'), button(id + 3, 'Add'));
    expect(view({}, page(card(10, 'Kettle'), card(20, 'Toaster')))).toMatchInlineSnapshot(`
      "page "Shop" http://shop.test/
      h2 "Kettle" "$5" e13 button "Add"
      h2 "Toaster" "$5" e23 button "Add""
    `);
  });

  it('shows only what is on top of a blocked page', () => {
    const tree = page(
      ...shop.children!,
      element(20, 'dialog', { name: 'Cookies' }, [button(21, 'Accept'), button(22, 'Refuse')]),
    );
    expect(renderPage(stateOf(tree, { modal: { refs: ['e20'] } })).text).toMatchInlineSnapshot(`
      "page "Shop" http://shop.test/
      e20 dialog "Cookies"
        e21 button "Accept"
        e22 button "Refuse"
      the page behind is blocked … 13 lines in e1"
    `);
  });

  it.each([
    ['words', 'lorem ipsum '.repeat(50_000)],
    ['one word', 'x'.repeat(500_000)],
    ['emoji', '🦊'.repeat(50_000)],
  ])('cuts a huge text of %s, and goes on after it', (_kind, huge) => {
    const rendered = renderPage(stateOf(page(text(2, huge), button(3, 'Agree'))));
    expect(rendered.text).toMatch(/…" … \d+ more characters in t2\ne3 button "Agree"$/);
    expect(rendered.text).not.toContain('\ufffd');
    expect(rendered.tokens).toBeLessThanOrEqual(2000);
  });

  it.each(['group', 'list'])('copes with a %s nested 5,000 deep', (role) => {
    let tree: TreeNode = button(2, 'Deepest');
    for (const n of range(5000, 10)) tree = element(n, role, {}, [text(n, `Level ${n}`), tree]);
    const state = (root: TreeNode) => stateOf(page(root), { leaves: [4995, 5001] });
    const [first, second] = observe(state(tree), look(), { to: state(edited(tree, { e2: { disabled: true } })) });
    expect(first!.llm_observation).toContain('e2 button "Deepest"');
    expect(second!.llm_observation).toContain('e2 button "Deepest" disabled');
  });
});

describe('a look', () => {
  it.each<ObserveOptions>([
    { detail: 'min' },
    { detail: 'full' },
    { detail: 'outline' },
    { interactive: true },
    { depth: 1 },
    { region: 'form' },
    { region: 'sidebar' },
    { selector: 'e11' },
    { selector: '@e13' },
    { selector: 'e999' },
    { find: 'paid' },
    { find: 'first terms' },
    { find: 'refund' },
  ])('with %j', (options) => {
    expect(view(options)).toMatchSnapshot();
  });

  it('drops the lowest headings of an outline first', () => {
    const sections = range(3, 1).flatMap((n) => [
      heading(n * 100, 2, `Part ${n}`),
      ...range(30, n * 100 + 1).map((id) => heading(id, 3, `Topic ${id}`)),
    ]);
    expect(view({ detail: 'outline', maxTokens: 100 }, page(...sections))).toMatchInlineSnapshot(`
      "e100 h2 "Part 1"
      e200 h2 "Part 2"
      e300 h2 "Part 3"
      … 90 more headings in e1"
    `);
  });

  it('keeps a search cheap, however many places there are', () => {
    const { text, tokens } = renderPage(stateOf(site(orderTable(range(500, 1000).map((n) => orderRow(n))))), {
      find: 'open',
    });
    expect(text).toMatch(/^500 places:\ncolumns .*\n.*Order 1000.*e10004 button "Edit"[\s\S]*… \d+ more/);
    expect(tokens).toBeLessThanOrEqual(300);
  });

  it('shows the nodes that the browser matched for a CSS selector', () => {
    const [observation] = observe(
      shop,
      look({ selector: 'nav a' }, { result: { ok: true, message: '', scope: ['e3', 'e4'] } }),
    );
    expect(observation!.llm_observation).toBe('e3 link "Home"\ne4 link "Help" current');
  });

  it('is a keyframe at first, then a delta, and the same bytes when a keyframe is asked for again', () => {
    const [first, second, third, fourth] = observe(
      shop,
      look(),
      look(),
      look({ delta: false }),
      look({ fullRefresh: true }),
    );
    expect(first).toMatchObject({ kind: 'keyframe', llm_observation: view({}) });
    expect(second).toMatchObject({ kind: 'delta', llm_observation: 'no change' });
    for (const again of [third, fourth]) expect(again).toMatchObject({ kind: 'keyframe', llm_observation: view({}) });
  });

  it('leaves the baseline alone when it is scoped', () => {
    const to = edited(shop, { e14: { disabled: true } });
    const [, scoped, next] = observe(shop, look(), look({ region: 'nav' }, { to }), look());
    expect(scoped).toMatchObject({ base: 1, changed: [], patch: { entries: [] } });
    expect(next).toMatchObject({ base: 1, llm_observation: '~ e14 button "Add" disabled' });
  });

  it('is corrected when what it showed has changed back', () => {
    const busy = { to: edited(shop, { e14: { disabled: true } }) };
    const [, , next] = observe(shop, look(), look({ region: 'form' }, busy), look({}, { to: shop }));
    expect(next!.llm_observation).toBe('~ e14 button "Add" enabled');
  });

  it('finds words as a model types them, and across two lines', () => {
    const tree = page(text(2, 'Kim’s order – paid'), text(3, 'Café Zoë'), text(4, 'Order total'), text(5, '£45'));
    expect(view({ find: "Kim's order - paid" }, tree)).toMatch(/^1 place:\n.*Kim’s/);
    expect(view({ find: 'cafe zoe' }, tree)).toMatch(/^1 place:\n.*Café Zoë/);
    expect(view({ find: 'Order total £45' }, tree)).toMatch(/Order total.*\n.*£45/);
    expect(view({ find: 'Order total £46' }, tree)).toBe('"Order total £46" not found');
  });

  it('does not vouch for what is collapsed', () => {
    const tree = page(control(2, 'button', 'More', { expanded: false }));
    expect(view({ find: 'Refunds' }, tree)).toBe('"Refunds" not found; collapsed parts were not read');
  });

  it('names an option that changes past those that are listed', () => {
    const options = range(15).map((n) => (n === 13 ? 'Paris' : `D${n}`));
    const [, next] = observe(shop, look(), look({}, { to: edited(shop, { e13: { options } }) }));
    expect(next!.llm_observation).toContain('lost options "D13", gained options "Paris"');
  });

  it('still owes the agent a keyframe after a first look that was scoped', () => {
    expect(observe(shop, look({ find: 'terms' }), look()).map(({ kind }) => kind)).toEqual(['delta', 'keyframe']);
  });

  it('prices the baseline as the whole text and one screenshot', () => {
    const tree = site(orderTable(range(500, 1000).map((n) => orderRow(n))));
    const [observation] = observe(tree, {});
    const whole = renderPage(stateOf(tree), { maxTokens: 0 }).tokens + 1000;
    expect(Math.abs(observation!.baseline_tokens_estimate - whole)).toBeLessThanOrEqual(2);
  });
});
