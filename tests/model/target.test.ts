import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { targetFor } from '../../model/target/describe.js';
import { loosely } from '../../model/target/guess.js';
import { leadToOnePlace } from '../../model/target/links.js';
import { alternativesTo } from '../../model/target/nearest.js';
import { Resolver, resolveTarget, type Suits, type TargetPage } from '../../model/target/resolve.js';
import { nameAsTarget, parseTarget, printTarget } from '../../model/target/syntax.js';
import { descendants, type TreeNode } from '../../model/tree.js';
import { described, states, summarize, title } from '../../operators/wording/node.js';

type Child = TreeNode | string;
let refs = 100;
const box = (role: string, ...children: Child[]): TreeNode => ({
  ref: `e${++refs}`,
  role,
  children: children.map((it) => (typeof it === 'string' ? { ref: `t${++refs}`, role: 'text', name: it } : it)),
});
const group = (...children: Child[]) => box('group', ...children);
const heading = (name: string, level = 2): TreeNode => ({ ref: `e${++refs}`, role: 'heading', name, level });
const control = (role: string, name?: string, ref = `e${++refs}`, more = {}): TreeNode => ({
  ref,
  role,
  name,
  control: true,
  ...more,
});
const button = (name: string, ref?: string, more = {}) => control('button', name, ref, more);
const page = (...children: Child[]): TreeNode => ({ ...box('page', ...children), ref: 'e99' });
const resolve = (target: string, tree: TreeNode, more: Partial<TargetPage> = {}, suits?: Suits) =>
  resolveTarget(parseTarget(target), { tree, ...more }, suits);
const found = (...args: Parameters<typeof resolve>) =>
  resolve(...args)
    .nodes.map(({ ref }) => ref)
    .join();

describe('a name', () => {
  it.each([
    ['Edit', 'Credit Notes'],
    ['Edit', 'Editor'],
    ['Edit…', 'Editor'],
    ['Item 1', 'Item 12'],
    ['Pay 1', 'Pay 1.50'],
    ['500', '1,500'],
    ['Cafe', 'Cafe\u0301'],
    ['дал', 'Удалить'],
    ['Sign in with Google', 'Sign up with Google'],
    ['Add button', 'Add user'],
    ['15 kg', '1 5 kg'],
    ['', 'Save'],
    ['…', 'Save'],
  ])('%j does not match %j', (target, name) => expect(found(target, page(button(name)))).toBe(''));

  it.each([
    ['save', 'SAVE', true],
    ['Caf\u00e9', 'Cafe\u0301', true],
    ['STRASSE', 'Straße', true],
    ['οδος', 'ΟΔΟΣ', true],
    ['iptal', 'İptal', true],
    ['OK', 'ＯＫ', true],
    ["Don't save", 'Don’t\u00a0save', true],
    ['Einstellungen', 'Ein\u00adstellungen', true],
    ['Save as...', 'Save as…', true],
    ['Log in', 'Log in', true],
    ['Search in "Inbox"', 'Search in "Inbox"', true],
    ['delete "a"', 'delete "a"', true],
    ['"focused"', 'focused', true],
    ['button "Save" pressed disabled', 'Save', true],
    ['button Save', 'Save', true],
    ['Save button', 'Save', true],
    ['Login', 'Log in', false],
    ['Email:', 'Email', false],
    ['Notes', 'Credit Notes', false],
    ['Inbox', 'Inbox (3)', false],
    ['保存', '下書きを保存する', false],
    ['button "The quarterly report of sa…"', 'The quarterly report of sales', false],
  ])('%j matches %j', (target, name, isExact) => {
    expect(resolve(target, page(button(name, 'e1')))).toMatchObject({ nodes: [{ ref: 'e1' }], isExact });
  });

  it('prefers a control with a count to plain words, and a whole name to a part', () => {
    expect(found('Money', page(button('Money 2', 'e1'), 'Money', button('Send money')))).toBe('e1');
    expect(found('Save', page(heading('Save'), button('Save as'), button('Save', 'e1')))).toBe('e1');
  });

  it('may be the label before a field, or the heading of its column', () => {
    const isField: Suits = ({ role }) => role === 'textbox';
    const row = (name: string, ref: string) =>
      box('row', box('cell', name), box('cell', control('textbox', undefined, ref)));
    const headings = box('row', ...['Part', 'Count'].map((name) => ({ ...heading(name), role: 'columnheader' })));
    const tree = page(
      group('Title *', control('textbox', 'Optional', 'e1')),
      control('textbox', 'Search by title'),
      box('table', headings, row('Hinge', 'e2'), row('Rivet', 'e3')),
    );
    expect(found('Title', tree, {}, isField)).toBe('e1');
    expect(found('Count in "Rivet"', tree, {}, isField)).toBe('e3');
  });

  it('is what is written on a control, before its label', () => {
    const tree = page(
      button('Cancel', 'e1', { label: 'Cancel Kernel Restart' }),
      button('Restart now', 'e2', { label: 'Confirm restart now' }),
      button('Change language', 'e3', { children: group('EN').children }),
    );
    expect(['Restart', 'Cancel Kernel Restart', 'Confirm', 'button "EN"'].map((it) => found(it, tree))).toEqual([
      'e2',
      'e1',
      'e2',
      'e3',
    ]);
  });

  it('may come with a kindred role, or be a printed role', () => {
    const grid = box('grid', 'Plums');
    const tree = page(control('searchbox', 'Find', 'e1'), control('link', 'Save'), grid);
    expect(['textbox "Find"', 'Find field', 'table', 'button "Save"'].map((it) => found(it, tree))).toEqual([
      'e1',
      'e1',
      grid.ref,
      '',
    ]);
  });

  it('after a ref must be that of its element', () => {
    const tree = page(button('Save', 'e1'), button('Delete', 'e2'));
    expect(found('+ e1 button "Save"', tree)).toBe('e1');
    expect(found('e2 button "Save"', tree)).toBe('');
  });

  it('is not followed by words that would be skipped', () => {
    for (const rest of [
      'in Pay invoice',
      'near "Pay invoice"',
      'for pay invoice',
      'in "Pay invoice',
      '(in item "Pay")',
    ])
      expect(found(`button "Done" ${rest}`, page(group('Call Bo', button('Done')))), rest).toBe('');
  });
});

const placed = (...entries: [TreeNode, number, number, number, number, object?][]) =>
  entries.map(([{ ref }, x, y, width, height, more]) => ({
    id: ref,
    ref,
    tag: 'div',
    box: { x, y, width, height },
    ...more,
  }));

describe('words beside a control', () => {
  const field = (ref?: string, name?: string) => control('textbox', name, ref);
  const tick = (ref?: string, name?: string) => control('checkbox', name, ref, { checked: false });
  const isInput: Suits = ({ role }) => ['textbox', 'checkbox', 'combobox'].includes(role);

  it.each<[string, Child[], string]>([
    ['a label, a hint and a wrapper', [group('Bo', 'Optional', group(field('e1'), button('Clear')))], 'e1'],
    ['part of a label', [group('Name of Bo', field('e1')), group('Cy', field())], 'e1'],
    ['a floating label', [group(field('e1'), 'Bo'), group(field(), 'Cy')], 'e1'],
    ['labels that lead', ['Ada', tick(), 'Bo', tick('e1')], 'e1'],
    ['labels that trail', [tick('e1'), 'Bo', tick(), 'Cy'], 'e1'],
    ['a title over a description', [group(group('Bo', 'Sends mail'), tick('e1'))], 'e1'],
    ['any words of a row', [box('listitem', tick('e1'), button('Star'), 'Ada', group('Lunch with Bo', 'May'))], 'e1'],
    ['labels on either side', ['Settings', tick(), 'Bo', tick(), 'Cy'], ''],
    ['the hint after a field', [group('Ada', field(), 'Bo')], ''],
    ['the label of another thing', [group('Bo', '555 0100', field(undefined, 'Email'))], ''],
    ['a field that is further on', [group('Bo', field('e1'), field())], 'e1'],
  ])('%s', (_, children, ref) => {
    const { nodes } = resolve('Bo', page(...children), {}, isInput);
    expect(nodes.flatMap((it) => (it.control ? it.ref : [])).join()).toBe(ref);
  });

  it('never name a button, and leave a click to the words', () => {
    expect(found('button "Bo"', page(group('Bo', button('Delete'))))).toBe('');
    expect(resolve('Bo', page(box('listitem', tick(), 'Lunch with Bo'))).nodes).toMatchObject([{ role: 'text' }]);
  });

  it('name each list of a row, of which the one with the option is meant', () => {
    const list = (ref: string, ...options: string[]) => box('cell', control('combobox', undefined, ref, { options }));
    const tree = page(box('row', box('cell', tick('e1', 'Depot')), list('e2', 'is'), list('e3', 'Truro')));
    const isList = (option: string): Suits => Object.assign((it: TreeNode) => it.role === 'combobox', { option });
    expect(['truro', 'Leeds'].map((it) => found('Depot', tree, {}, isList(it)))).toEqual(['e3', 'e2,e3']);
  });

  it('may be the heading over a box in a grid, but not a first row of data', () => {
    const row = (role: string, ...names: string[]) => group(...names.map((it) => control(role, it || undefined)));
    const inGrid = (first: TreeNode) => {
      const rows = [first, row('clickable', 'May', 'Mill', '')];
      const layout = rows.flatMap((it, y) =>
        placed(
          [it, 0, y * 30, 300, 30],
          ...(it.children ?? []).map((cell, x) => [cell, x * 100, y * 30, 100, 30] as never),
        ),
      );
      return found('Memo in "Mill"', page(group(...rows)), { layout }) === rows[1]?.children?.[2]?.ref;
    };
    expect(['button', 'clickable'].map((role) => inGrid(row(role, 'Day', 'Firm', 'Memo')))).toEqual([true, false]);
  });
});

describe('a target that matches nothing', () => {
  const tree = page(
    group('Email address', control('textbox', undefined, 'e1')),
    box('listitem', 'Ada', button('Remove', 'e2')),
    box('listitem', 'Beatrix', button('Edit', 'e3')),
  );
  it.each([
    ['Emial adress', 'nearest: e1 textbox "Email address"'],
    ['text=Remov', 'nearest: e2 button "Remove"'],
    ['Edit in "Ada"', 'that scope has e2 button "Remove"; outside that scope: e3 button "Edit" in "Beatrix"'],
    ['Edit in "Beatrice"', 'nothing says "Beatrice", but there is "Beatrix"'],
    ['Quit', 'there is e1 textbox "Email address", e2 button "Remove", e3 button "Edit"'],
  ])('%j is answered with what would work', (target, words) => {
    expect(alternativesTo(parseTarget(target), new Resolver({ tree })).join('; ')).toBe(words);
  });
});

describe('a scope', () => {
  it('reaches the other entries of a menu, and what stands beside a field', () => {
    const menu = box('list', ...[button('All'), button('Add', 'e1')].map((it) => box('listitem', it)));
    const search = box('search', box('form', control('textbox', 'Terms')), button('Add', 'e2'));
    const [bulk, dates] = [
      group(control('combobox', 'Bulk'), button('Add', 'e3')),
      group(control('combobox', 'Date'), button('Go')),
    ];
    const tree = page(menu, search, group(bulk, dates));
    const layoutWith = (x: number, y: number) => placed([bulk, 0, 0, 200, 30], [dates, x, y, 200, 30]);
    expect(['Add in "All"', 'Add in All', 'Add in "Terms"'].map((it) => found(it, tree))).toEqual(['e1', 'e1', 'e2']);
    expect(found('Add in "Date"', tree, { layout: layoutWith(200, 0) })).toBe('e3');
    expect(found('Add in "Date"', tree, { layout: layoutWith(0, 30) })).toBe('');
  });

  // Each lays out records, of which Ada's may lack the button.
  const layouts: Record<string, (records: [string, ...TreeNode[]][]) => Child[]> = {
    items: (all) => [box('list', ...all.map((it) => box('listitem', ...it)))],
    rows: (all) => [
      box('table', ...all.map(([name, ...rest]) => box('row', box('cell', name), box('cell', 'Paid', ...rest)))),
    ],
    cards: (all) => [group('People', ...all.map(([name, ...rest]) => group(name, 'Paid', ...rest)))],
    'cards of blocks': (all) =>
      all.map(([name, ...rest]) =>
        group(group('Order', 'May'), group(name, 'Paid'), ...(rest[0] ? [group(button('View'), ...rest)] : [])),
      ),
    'cards in columns': (all) => all.map(([name, ...rest]) => group('Column', group(name, 'Paid', ...rest))),
    'cards with headings': (all) => all.map(([name, ...rest]) => group(heading(name), group('Paid', 'May', ...rest))),
    'title bars': (all) => all.map(([name, ...rest]) => group(group(name, button('Fold')), 'Paid', ...rest)),
    'bare sections': (all) => all.flatMap(([name, ...rest]) => [heading(name), 'Paid', ...rest]),
    'named forms': (all) => all.map(([name, ...rest]) => ({ ...box('form', 'Paid', ...rest), name })),
    'cards named by links': (all) => [
      group(...all.map(([name, ...rest]) => group(control('link', name), 'Paid', ...rest))),
    ],
  };
  describe.each(Object.entries(layouts))('among %s', (_, layout) => {
    it('finds the control of its own record', () => {
      const tree = page(...layout(['Ada', 'Bo', 'Cy'].map((name, at) => [name, button('Delete', `e${at + 1}`)])));
      expect(['Delete in "Ada"', 'button "Delete" in "bo"', '"Delete" in Cy'].map((it) => found(it, tree))).toEqual([
        'e1',
        'e2',
        'e3',
      ]);
    });

    it('never finds that of another', () => {
      const other = (name: string): [string, TreeNode] => [name, button('Delete')];
      const orders: [string, ...TreeNode[]][][] = [
        [['Ada'], other('Bo')],
        [other('Bo'), ['Ada']],
        [other('Bo'), ['Ada'], other('Ada Byron')],
      ];
      for (const records of orders) expect(found('Delete in "Ada"', page(...layout(records)))).toBe('');
    });
  });

  it("does not reach the page's own control, or leave a navigation", () => {
    const cards = ['Ada', 'Bo'].map((name) => group(name, button('View')));
    expect(found('Delete in "Ada"', page(group(...cards, button('Delete'))))).toBe('');
    expect(found('Delete in "Ada"', page(group('Ada', 'Paid'), button('Delete')))).toBe('');
    expect(found('Delete in "Ada"', page(box('navigation', control('link', 'Ada')), button('Delete')))).toBe('');
  });

  it('pairs words and controls that take turns', () => {
    expect(found('Edit in "Bo"', page('Ada', button('Edit'), 'Bo', button('Edit', 'e1')))).toBe('e1');
    expect(
      found('checkbox in "Ada"', page(control('checkbox', undefined, 'e1'), 'Ada', control('checkbox'), 'Bo')),
    ).toBe('e1');
  });

  it('may be a section of records, several cells, a role, a ref, or within another', () => {
    const item = (name: string, ref: string) => box('listitem', name, 'Paid', button('Edit', ref));
    const staff = group(heading('Staff'), box('list', item('Ada', 'e1'), item('Bo', 'e2')));
    const tree = page(
      staff,
      group(heading('Guests'), box('list', item('Ada', 'e3'))),
      box('form', button('Edit', 'e4')),
    );
    expect(found('Edit in "Staff"', tree)).toBe('e1,e2');
    expect(found(`Edit in ${staff.ref}`, tree)).toBe('e1,e2');
    expect(found('Edit in "Ada"', tree)).toBe('e1,e3');
    expect(found('Edit in "Ada" in "Guests"', tree)).toBe('e3');
    expect(found('Edit in "Bo Paid"', tree)).toBe('e2');
    expect(found('Edit in item "Bo"', tree)).toBe('e2');
    expect(found('Edit in form', tree)).toBe('e4');
    expect(found('e1 button "Edit" in "Bo"', tree)).toBe('');
  });
});

describe('among equals', () => {
  const [first, second] = [button('Save', 'e1'), button('Save', 'e2')];

  it('the open dialog or menu comes first, then what was revealed, then what is enabled', () => {
    const overlay = group(first);
    const last = { type: 'click', before: page(first) };
    expect(found('Save', page(overlay, second), { modal: { refs: [overlay.ref] }, last })).toBe('e1');
    expect(found('Save', page(box('dialog', first), second), { last })).toBe('e1');
    expect(found('Save', page(box('menu', first), second), { focused_ref: 'e1' })).toBe('e1');
    expect(resolve('Save', page(first, second), { last })).toMatchObject({ nodes: [second], isExact: false });
    expect(found('Save', page(first, { ...second, disabled: true }))).toBe('e1');
  });

  it('one that is under the panel of another loses, but not one under a bar', () => {
    const [panel, bar] = [group('Ready?', second), group('Title')];
    const under = (cover: TreeNode) =>
      placed(
        [first, 10, 10, 50, 20],
        [cover, 0, 0, 300, 300, { opaque: true, layer: 1 }],
        [second, 10, 90, 50, 20, { parent: panel.ref }],
      );
    expect([panel, bar].map((it) => found('Save', page(bar, first, panel), { layout: under(it) }))).toEqual([
      'e2',
      'e1,e2',
    ]);
  });

  it("a modal's button beats its title", () => {
    const dialog = box('dialog', heading('Restart'), button('Restart now', 'e3'));
    expect(found('Restart', page(button('Restart'), dialog), { modal: { refs: [dialog.ref] } })).toBe('e3');
  });

  it('a standing menu and a redrawn control do not', () => {
    expect(found('Save', page(box('menu', first), second))).toBe('e1,e2');
    expect(found('Save', page(first, second), { last: { type: 'click', before: page(first, button('Save')) } })).toBe(
      'e1,e2',
    );
  });

  it('`focused` is what has the focus', () => {
    expect(found('focused', page(first, second), { focused_ref: 'e2' })).toBe('e2');
    expect(found('focused', page(first, button('focused')))).toBe('');
  });
});

describe('whatever the page says', () => {
  const pieces = [
    'Edit',
    'edit',
    'Ada',
    ' ',
    ' in ',
    '"',
    '\\',
    "'",
    '…',
    '\n',
    '\u202e',
    '\u00ad',
    'e1',
    'e2 ',
    'button ',
    'button "Edit"',
    ' in "Ada"',
    'css=',
    'label=',
    'focused',
    '=',
    'x'.repeat(58),
    '😀',
    '1',
  ];
  const texts = fc.oneof(
    {
      weight: 5,
      arbitrary: fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 4 }).map((it) => it.join('')),
    },
    { weight: 3, arbitrary: fc.constantFrom('Edit', 'Ada', 'Bo') },
    fc.string({ unit: 'binary', minLength: 1 }),
  );
  const { node } = fc.letrec<{ node: Omit<TreeNode, 'ref'> }>((tie) => ({
    node: fc.oneof(
      { maxDepth: 3 },
      fc.record({ role: fc.constantFrom('text', 'heading'), name: texts }),
      fc.record(
        {
          role: fc.constantFrom('button', 'textbox'),
          control: fc.constant(true as const),
          name: texts,
          value: texts,
          placeholder: texts,
          disabled: fc.constant(true as const),
        },
        { requiredKeys: ['role', 'control'] },
      ),
      fc.record({
        role: fc.constantFrom('group', 'group', 'listitem', 'row', 'dialog'),
        children: fc.array(tie('node') as fc.Arbitrary<TreeNode>, { minLength: 1, maxLength: 4 }),
      }),
    ),
  }));
  const pages = fc.array(node, { minLength: 2, maxLength: 6 }).map((children) => {
    let count = 0;
    const numbered = (it: Omit<TreeNode, 'ref'>): TreeNode => ({
      ...it,
      ref: `e${++count}`,
      children: it.children?.map(numbered),
    });
    return numbered({ role: 'page', children: children as TreeNode[] });
  });
  const controlsOf = (tree: TreeNode) => [...descendants(tree)].filter(({ control }) => control);
  const settings = { seed: 23, numRuns: 150 };

  it('a candidate that we list finds its control', () => {
    const property = fc.property(pages, (tree) => {
      for (const it of controlsOf(tree)) expect(found(targetFor(it, new Resolver({ tree })), tree)).toBe(it.ref);
    });
    fc.assert(property, settings);
  });

  it('a control as an observation or a failure prints it finds that control or nothing', () => {
    const property = fc.property(pages, (tree) => {
      for (const it of controlsOf(tree))
        for (const target of [
          title(it),
          described(it),
          summarize(it, 30),
          `+ ${title(it)}${states(it, { full: true })}`,
        ])
          expect([it.ref, ''], target).toContain(found(target, tree));
    });
    fc.assert(property, settings);
  });

  it('a name that one control has finds it, as printed', () => {
    const property = fc.property(texts, texts, (name, other) => {
      fc.pre(name.trim() !== '' && name.split(/\s+/).join('') !== other.split(/\s+/).join(''));
      const tree = page(button(other), button(name, 'e7'), button(`button "${name}"`));
      for (const target of [nameAsTarget(name), printTarget({ role: 'button', name })])
        expect(found(target, tree), target).toBe('e7');
    });
    fc.assert(property, settings);
  });

  it('the parser reads back what the printer wrote', () => {
    const property = fc.property(texts, texts, (name, scope) => {
      const target = parseTarget(printTarget({ role: 'button', name, scopes: [{ name: scope }] }));
      expect(target.kind === 'words' && target.readings[0]).toMatchObject({
        role: 'button',
        name,
        scopes: [{ name: scope }],
      });
    });
    fc.assert(property, settings);
  });
});

it("finds a card's checkbox by its title, when the title's line and the next both open with a link", () => {
  const line = (...children: Child[]): TreeNode => ({ ...group(...children), inline: true });
  const issue = (name: string, ref: string) =>
    group(
      control('checkbox', undefined, ref),
      group(line(control('link', name), control('link', 'bug')), line(control('link', `#${ref}`), 'opened today')),
    );
  const issues = page(group(issue('Slow search', 'e1'), issue('Wrong total', 'e2')));
  expect(found('checkbox in "Wrong total"', issues)).toBe('e2');
});

describe('words that are near', () => {
  const takesText: Suits = ({ role }) => role === 'textbox';
  const isBox: Suits = ({ checked }) => checked !== undefined;
  const guessed = (target: string, tree: TreeNode, suits?: Suits) =>
    resolveTarget(loosely(parseTarget(target)), { tree }, suits)
      .nodes.map(({ ref }) => ref)
      .join();
  const field = (label: string, ref: string) => group(label, 'A hint.', 'Optional', control('textbox', undefined, ref));
  const settings = page(
    group(heading('Default Text Properties'), field('Font size', 'e1'), field('Font style', 'e2')),
    group(heading('Billing'), field('Address line 2', 'e3'), field('New password', 'e4')),
    group(control('switch', 'Cycle updates', 'e5', { checked: false })),
  );

  it('lead from a label, past its description, to its field', () => {
    expect(resolve('Font size', settings, {}, takesText)).toMatchObject({ nodes: [{ ref: 'e1' }], isExact: false });
  });

  it.each([
    ['Default Font Size', 'e1'],
    ['size of the fonts', 'e1'],
    ['Default size', 'e1'],
    ['Default font', ''],
    ['Billing font size', ''],
    ['Heading font size', ''],
    ['Billing address line', ''],
    ['Billing address line 3', ''],
    ['Billing password', ''],
  ])('take in the headings above a field: %j', (target, ref) => {
    expect(guessed(target, settings, takesText)).toBe(ref);
    expect(found(target, settings, {}, takesText)).toBe('');
  });

  it('may be inflected, but are never a command or a record', () => {
    expect(guessed('Cycle updated', settings, isBox)).toBe('e5');
    const tabs = group(button('General', 'e1', { selected: true }), button('Account', 'e2'), button('Deletion', 'e3'));
    const person = control('checkbox', 'Kim Williams', 'e5', { checked: false });
    const tree = page(tabs, group(button('Order', 'e4'), person), group('Ada Lees', button('Edit')));
    expect(guessed('Accounts', tree)).toBe('e2');
    for (const target of ['Deletions', 'Orders', 'Edit in "Ada Lee"']) expect(guessed(target, tree)).toBe('');
    expect(guessed('Kim William', tree, isBox)).toBe('');
  });

  it('may be scoped by an address without quotes', () => {
    const row = (name: string, ref: string) => box('listitem', `Kim ${name}`, button('Edit', ref));
    expect(found('Edit in b@x.org', page(box('list', row('ab@x.org', 'e1'), row('b@x.org', 'e2'))))).toBe('e2');
  });

  it('are a name that an icon repeats', () => {
    const row = (name: string, ref: string) => box('row', box('cell', name), control('link', 'Search Search', ref));
    expect(found('Search in orders', page(box('table', row('users', 'e1'), row('orders', 'e2'))))).toBe('e2');
  });
});

it('a scope reaches the status and buttons at the end of its row, and no other row', () => {
  const row = (name: string, ...buttons: TreeNode[]) =>
    group(group('XY', group(name, `${name}@example.com`)), group('active', ...buttons));
  const tree = page(group(row('Ada', button('close', 'e1')), row('Bo', button('close', 'e2')), row('Cy')));
  expect(['Ada', 'Bo', 'Cy'].map((it) => found(`close in "${it}"`, tree))).toEqual(['e1', 'e2', '']);
});

it.each([
  ['orders', '?table=orders', '?server=1&table=orders', true],
  ['orders', '?table=orders&db=a', '?table=orders&db=b', false],
  ['orders', '?table=orders', '?table=orders&db=b', false],
  ['orders', '?table=orders', '?table=orders&drop=1', false],
  ['Edit', '?do=edit', '?do=edit&id=1', false],
  ['Open', '?table=orders', '?table=orders&row=1', false],
])('links called %s to %s and %s lead to one place: %s', (name, a, b, areOne) => {
  const link = (href: string) => control('link', name, undefined, { href });
  expect(leadToOnePlace(link(a), link(b), 'http://localhost/')).toBe(areOne);
});

it("a row's link is not passed over for the checkbox that borrows its words", () => {
  const row = (date: string, ref: string) =>
    box('listitem', {
      ...group(control('checkbox'), date, control('link', 'Compare', ref), control('link', 'Page'), 'by Ada'),
      inline: true,
    });
  const tree = page(box('list', row('3 May', 'e1'), row('4 June', 'e2')));
  expect([found('Compare in "3 May"', tree), found('Compare in "4 June"', tree)]).toEqual(['e1', 'e2']);
});

it("takes a tab whose name begins with an icon font's word before a heading", () => {
  const tree = page(control('tab', 'rss_feed Feeds', 'e1'), { ref: 'e2', role: 'heading', name: 'Feeds' });
  expect([found('Feeds', tree), found('Ada', page(button('delete Ada')))]).toEqual(['e1', '']);
});

describe('a name that was guessed', () => {
  const guessed = (target: string, tree: TreeNode) =>
    resolveTarget(loosely(parseTarget(target)), { tree }).nodes.length;
  const under = (title: string, node: TreeNode) => group(heading(title), node);

  it.each([
    ['Add Location', under('Practice Locations', button('+ Add Practice Location')), 1],
    ['Add user', under('Users', button('Add admin user')), 0],
    ['Add user', under('Admins', button('Add admin user')), 1],
    ['Create filter', button('Create a new filter'), 1],
    ['Save Changes', button('Save'), 1],
    ['Restore this revision', control('link', 'Restore'), 1],
    ['Add users', button('Add all users'), 0],
    ['Remove Kim', button('Remove Bo and Kim'), 0],
    ['Kim account', button('Kim Lee delete account'), 0],
    ['John Smith', control('link', 'John Paul Smith'), 0],
    ['Edit Kim', button('Edit'), 0],
    ['Delete comment', button('Delete'), 0],
    ['Save all', button('Save'), 0],
    ['Passport', button('Disable Passport'), 0],
  ])('%j for %j finds %i', (target, node, count) => expect(guessed(target, page(node))).toBe(count));

  it('may be one of several, which share their scope', () => {
    const row = (name: string, own: TreeNode) => box('listitem', name, own);
    const tree = page(
      button('Edit'),
      box('list', row('Ada Byron', button('Change', 'e1')), row('Bo', button('Change', 'e2'))),
    );
    expect(found('Edit|Change in Ada', tree)).toBe('e1');
    expect(found('"Go on"|Change in "Bo"', tree)).toBe('e2');
    expect(found('Edit|Change in Cy', tree)).toBe('');
    expect(found('a|b', page(button('a'), button('a|b', 'e3')))).toBe('e3');
  });

  it('may be the header of an open section that repeats its words', () => {
    const open = group(
      button('Up to Date Photos', 'e1', { expanded: true }),
      group(box('table', box('row', 'Folder', 'photos')), button('Edit', 'e2')),
    );
    expect(found('Edit in Photos', page(group(open, button('Up to Date Scans', 'e3', { expanded: false }))))).toBe(
      'e2',
    );
  });
});
