import fc from 'fast-check';
import { expect, it } from 'vitest';
import { MAX_HIDDEN_NODES } from '../../../operators/track-page/refs/hidden.js';
import { range } from '../../support/made-up-pages.js';
import { box, button, type Sketch, sketchedPage, text } from './sketched-page.js';

const hiddenUnless = (isShown: boolean, node: Sketch): Sketch => ({ ...node, hidden: !isShown });
const tab = (id: string, name: string): Sketch => ({ ...button(id, name), role: 'tab' });
/** A click on the element with this id, or on nothing, after which the page is drawn so. */
const click = (page, id: string | undefined, content: Sketch[]) => page.click(content, id && page.refOf(id));
const tabs = box('tabs', 'tablist', tab('a', 'Billing'), tab('b', 'Shipping'));
const panel = (id: string, ...more: Sketch[]) =>
  box(`${id}-panel`, 'tabpanel', text(`${id}-text`, 'Address'), button(`${id}-save`, 'Save'), ...more);
const row = (id: string, name: string, ...more: Sketch[]) =>
  box(id, 'listitem', text(`${id}-name`, name), button(`${id}-delete`, 'Delete'), ...more);

it('gives a tab its refs back, lends them to no other, and says meanwhile that they are hidden', () => {
  const showing = (id: string) => [tabs, ...['a', 'b'].map((it) => hiddenUnless(it === id, panel(it)))];
  const page = sketchedPage(...showing('a'));
  const billing = page.refOf('a-save');
  click(page, 'b', showing('b'));
  const shipping = page.refOf('b-save');
  expect(page.target(billing)).toBe(`${billing} button "Save" is hidden now`);
  click(page, 'a', showing('a'));
  expect(page.target(billing)).toBe('a-save');
  expect(page.target(shipping)).toMatch(/is hidden now; e\d+ tab "Shipping" showed it$/);
  page.load([]);
  expect(page.target(shipping)).toBe(`${shipping} is no longer on the page`);
});

it('knows a tab that is built anew, but not a row that is added again', () => {
  const list = (...rows: Sketch[]) => box('list', 'list', row('kept', 'Tea'), ...rows);
  const page = sketchedPage(tabs, panel('first'), list(row('r1', 'Milk')));
  const [save, remove] = [page.refOf('first-save'), page.refOf('r1-delete')];
  click(page, 'b', [tabs, text('other', 'Nothing to ship'), list()]);
  expect(page.target(save)).toBe(`${save} is no longer on the page`);
  click(page, 'a', [tabs, panel('second'), list(row('r2', 'Milk'))]);
  expect(page.target(save)).toBe('second-save');
  expect(page.target(remove)).toBe(`${remove} is no longer on the page`);
});

it('keeps the refs of a tab in which one row has changed, except for that row', () => {
  const showing = (isShown: boolean, name: string) => [
    tabs,
    hiddenUnless(isShown, panel('a', box('list', 'list', row('r1', 'Ada'), row('r2', name)))),
  ];
  const page = sketchedPage(...showing(true, 'Bo'));
  const refs = ['a-save', 'r1-delete', 'r2-delete'].map((id) => page.refOf(id));
  click(page, 'b', showing(false, 'Bo'));
  click(page, 'a', showing(true, 'Cy'));
  expect(refs.map((ref) => page.target(ref))).toEqual(['a-save', 'r1-delete', expect.stringContaining('is stale')]);
});

it('does not give a button back under another heading', () => {
  const invoice = (name: string, isShown: boolean) => [
    { id: 'h', role: 'heading', name },
    hiddenUnless(isShown, button('void', 'Void')),
  ];
  const page = sketchedPage(...invoice('Invoice 12', true));
  const ref = page.refOf('void');
  click(page, undefined, invoice('Invoice 13', false));
  click(page, undefined, invoice('Invoice 13', true));
  expect(page.target(ref)).toContain('is stale');
});

it('forgets what was hidden first, past its bound', () => {
  const many = box('many', 'group', ...range(MAX_HIDDEN_NODES).map((n) => text(`w${n}`, `Line ${n}`)));
  const page = sketchedPage(tabs, panel('a'), many);
  const ref = page.refOf('a-save');
  click(page, 'b', [tabs, hiddenUnless(false, panel('a')), many]);
  click(page, 'b', [tabs, hiddenUnless(false, panel('a')), hiddenUnless(false, many)]);
  click(page, 'a', [tabs, panel('a')]);
  expect(page.target(ref)).toBe(`${ref} is no longer on the page`);
});

it('never lets a ref act for another record, and always gives it back to the same one', () => {
  const slot = fc.nat(2);
  const move = fc.oneof(
    fc.record({ type: fc.constantFrom('open', 'hover', 'filter'), slot }),
    fc.record({ type: fc.constantFrom('close', 'tab', 'scroll'), slot }),
  );
  const style = fc.record({ role: fc.constantFrom('dialog', 'menu', 'group'), names: fc.boolean() });
  const NAMES = ['Ada', 'Bo', 'Cy', 'Di', 'Ed', 'Flo'];
  fc.assert(
    fc.property(style, fc.array(move, { maxLength: 25, size: 'max' }), ({ role, names }, moves) => {
      const app = { first: 0, onList: true, hovered: -1, filtered: -1, asked: '' };
      const nameIn = (at: number) => NAMES[(app.first + at) % NAMES.length]!;
      const rows = () =>
        range(3).map((at) => {
          const pin = hiddenUnless(app.hovered === at, button(`r${at}-pin`, 'Pin'));
          return hiddenUnless(app.filtered !== at, row(`r${at}`, nameIn(at), pin));
        });
      const question = () => text('question', names ? `Delete ${app.asked}?` : 'Are you sure?');
      const draw = () => [
        tabs,
        hiddenUnless(app.onList, box('list', 'list', ...rows())),
        hiddenUnless(!app.onList, panel('b')),
        hiddenUnless(app.asked !== '', box('popup', role, question(), button('yes', 'Yes'))),
      ];
      const meaningOf = (id: string) =>
        `${id} ${id === 'yes' ? app.asked : /^r\d/.test(id) ? nameIn(Number(id[1])) : ''}`;
      const page = sketchedPage(...draw());
      const meanings = new Map<string, string>();
      /** By element: its ref, and all that it depends on, when it was last shown. */
      const last = new Map<string, { ref: string; basis: string }>();
      let [scrolls, hovers, openedBy] = [0, 0, ''];
      const check = () => {
        for (const { ref } of page.nodes.filter(({ control }) => control)) {
          const id = page.target(ref);
          if (!meanings.has(ref)) meanings.set(ref, meaningOf(id));
          const basis = id === 'yes' ? openedBy : /^r\d/.test(id) ? `${scrolls} ${hovers}` : '';
          if (last.get(id)?.basis === basis) expect(ref).toBe(last.get(id)?.ref);
          last.set(id, { ref, basis });
        }
        for (const [ref, meaning] of meanings) {
          const id = page.target(ref);
          if (!id.includes(' ')) expect(meaningOf(id)).toBe(meaning);
        }
      };
      check();
      for (const { type, slot: at } of moves) {
        const isUsable = app.onList && app.filtered !== at;
        let target: string | undefined;
        if (app.asked) app.asked = '';
        else if (type === 'open' && isUsable) {
          [app.asked, target] = [nameIn(at), `r${at}-delete`];
          openedBy = page.refOf(target);
        } else if (type === 'hover' && isUsable) [app.hovered, target, hovers] = [at, `r${at}`, hovers + 1];
        else if (type === 'filter') app.filtered = app.filtered === at ? -1 : at;
        else if (type === 'tab') [app.onList, target] = [!app.onList, app.onList ? 'b' : 'a'];
        else if (type === 'scroll') [app.first, scrolls] = [app.first + at + 1, scrolls + 1];
        click(page, target, draw());
        check();
      }
    }),
    { seed: 1, numRuns: 150 },
  );
});
