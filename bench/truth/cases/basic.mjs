// Everyday changes.
import { click, type } from '../actions.mjs';
import { bars, canvas, go, site } from '../page.mjs';

export default {
  'basic/no-op': {
    html: site(go('Sync')),
    steps: [[click('Sync'), {}]],
  },
  'basic/validation': {
    html: site(
      `<label>Email <input id="email"></label>${go('Continue')}`,
      `$('go').onclick = () => { $('out').textContent = 'Email is required'; $('email').ariaInvalid = 'true'; }`,
    ),
    steps: [[click('Continue'), { says: [/Email is required/] }]],
  },
  'basic/validation-chinese': {
    html: site(
      go('保存'),
      `$('go').onclick = () => { $('out').textContent = '手机号码格式不正确'; $('go').disabled = true; }`,
    ),
    steps: [[click('保存'), { says: [/手机号码格式不正确/, /disabled/] }]],
  },
  'basic/typing': {
    html: site('<label>Email <input oninput="value = value.toLowerCase()"></label>'),
    steps: [[type('Email', 'KIM@example.com'), { says: [/kim@example\.com/] }]],
  },
  'basic/text-removed': {
    html: site(`<p id="warn">Payment is overdue</p>${go('Pay now')}`, `$('go').onclick = () => $('warn').remove()`),
    steps: [[click('Pay now'), { says: [/Payment is overdue/], gone: true }]],
  },
  'basic/modal': {
    html: site(
      `${go('Checkout')}<dialog id="box" aria-label="Shipping details"><label>Postcode <input></label>
      <button onclick="box.close()">Cancel</button></dialog>`,
      `$('go').onclick = () => $('box').showModal()`,
    ),
    steps: [
      [click('Checkout'), { says: [/Shipping details/, /Postcode/] }],
      [click('Cancel'), { says: [/Shipping details/], gone: true }],
    ],
  },
  'basic/spa-navigation': {
    html: site(
      go('Open invoices'),
      `$('go').onclick = () => { history.pushState({}, '', '/invoices');
      $('main').innerHTML = '<h1>Unpaid invoices</h1><button>New invoice</button>'; }`,
    ),
    steps: [[click('Open invoices'), { says: [/\/invoices/, /Unpaid invoices/, /New invoice/] }]],
  },
  'basic/canvas': {
    html: site(go('Refresh chart') + canvas, `${bars} $('go').onclick = () => draw([30, 140, 40])`),
    steps: [[click('Refresh chart'), { picture: 'needed' }]],
  },
};
