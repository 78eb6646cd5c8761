// Small changes to large pages, and large changes.
import { click, scroll, select, type } from '../actions.mjs';
import { go, orders, repeat, row, site } from '../page.mjs';

export default {
  'scale/two-distant-edits': {
    html: site(
      `${go('Add order')}<p id="total">Total: 500 orders</p>${orders(500)}<p id="sum">Sum: $221,750</p>`,
      `$('go').onclick = () => { $('rows').insertAdjacentHTML('afterbegin', '${row(9001)}');
        $('total').textContent = 'Total: 501 orders'; $('sum').textContent = 'Sum: $221,757'; }`,
    ),
    steps: [[click('Add order'), { says: [/Customer 9001/, /501 orders/, /221,757/] }]],
  },
  'scale/identical-rerender': {
    html: site(
      go('Reload list') + orders(50),
      `$('go').onclick = () => { $('rows').innerHTML = $('rows').innerHTML; }`,
    ),
    steps: [[click('Reload list'), {}]],
  },
  'scale/sort': {
    html: site(
      go('Newest first') + orders(500),
      `$('go').onclick = () => $('rows').append(...[...$('rows').children].reverse())`,
    ),
    steps: [[click('Newest first'), { says: [/Customer 1499/] }]],
  },
  'scale/filter': {
    html: site(
      `<input id="q" placeholder="Find order">${orders(500)}`,
      `$('q').oninput = () => { for (const r of $('rows').children) r.hidden = !r.textContent.includes($('q').value); }`,
    ),
    steps: [[type('Find order', 'Customer 1377'), { says: [/\$639/] }]],
  },
  'scale/huge-page': {
    html: site('<a href="next">All orders</a>'),
    pages: { next: site(`<h1>Every order</h1>${orders(3000)}`) },
    steps: [[click('All orders'), { says: [/Every order/, /Customer 1000/] }]],
  },
  'scale/scroll': {
    html: site(
      repeat(
        400,
        (i) =>
          `<section style="height:300px"><h2>Chapter ${i}</h2><p>Notes on topic ${i * 13} follow here.</p></section>`,
      ),
    ),
    steps: [[scroll(60000), { says: [/Chapter 188\b/] }]],
  },
  'scale/virtual-list': {
    html: site(
      `<div id="list" style="height:200px;width:300px;overflow:auto"><div style="height:30000px;position:relative">
      ${repeat(8, () => '<button style="position:absolute;height:30px"></button>')}</div></div>`,
      `const fill = () => [...$('list').querySelectorAll('button')].forEach((b, i) => {
        const n = Math.floor($('list').scrollTop / 30) + i; b.style.top = n * 30 + 'px'; b.textContent = 'Ticket ' + n; });
      fill(); $('list').onscroll = fill;`,
    ),
    steps: [[scroll(9000, 'css=#list'), { says: [/Ticket 302/] }]],
  },
  'scale/long-select': {
    html: site(`<label>Depot <select>${repeat(250, (i) => `<option>Depot&nbsp;${i}</option>`)}</select></label>`),
    steps: [[select('Depot', 'Depot 212'), { says: [/Depot\s212/] }]],
  },
};
