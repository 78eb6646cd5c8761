// Changes that a mutation observer or an accessibility tree misses.
import { click, hover, type } from '../actions.mjs';
import { go, site } from '../page.mjs';

export default {
  'hidden/value-set-by-script': {
    html: site(
      `<label>Coupon <input id="code"></label><label><input id="gift" type="checkbox"> Gift wrap</label>${go('Apply offer')}`,
      `$('go').onclick = () => { $('code').value = 'WINTER25'; $('gift').checked = true; }`,
    ),
    steps: [[click('Apply offer'), { says: [/WINTER25/, /Gift wrap/] }]],
  },
  'hidden/stylesheet-rule': {
    html: site(
      `<style id="css">#tip{display:none}</style>${go('Help')}<p id="tip">Call us on weekdays</p>`,
      `$('go').onclick = () => $('css').sheet.insertRule('#tip{display:block}', 1)`,
    ),
    steps: [[click('Help'), { says: [/Call us on weekdays/] }]],
  },
  'hidden/hover-menu': {
    html: site(`<style>#menu ul{display:none}#menu:hover ul{display:block}</style>
      <div id="menu"><button>Account</button><ul><li><a href="#o">Sign out</a></ul></div>`),
    steps: [[hover('Account'), { says: [/Sign out/] }]],
  },
  'hidden/native-validation': {
    html: site('<form><label>Surname <input required></label><button>Register</button></form>'),
    steps: [[click('Register'), { says: [/fill (out|in) this field/] }]],
  },
  'hidden/cross-site-frame': {
    html: site(
      `${go('Verify card')}<iframe id="frame" title="Payment"></iframe>`,
      `$('frame').src = location.href.replace('127.0.0.1', 'localhost') + 'frame';
      $('go').onclick = () => $('frame').contentWindow.postMessage('verify', '*');`,
    ),
    pages: {
      frame: `<body><script>onmessage = () => { document.body.innerHTML =
      '<button onclick="this.outerHTML = \\'Card approved\\'">Approve payment</button>'; }</script>`,
    },
    steps: [
      [click('Verify card'), { says: [/Approve payment/] }],
      [click('Approve payment'), { says: [/Card approved/] }],
    ],
  },
  'hidden/closed-shadow-root': {
    html: site(
      `${go('Open chat')}<div id="host"></div>`,
      `$('go').onclick = () => { const root = $('host').attachShadow({ mode: 'closed' });
      root.innerHTML = '<button>Talk to sales</button>'; root.firstChild.onclick = () => root.append('You are number 2 in line'); }`,
    ),
    steps: [
      [click('Open chat'), { says: [/Talk to sales/] }],
      [click('Talk to sales'), { says: [/number 2 in line/] }],
    ],
  },
  'hidden/listener-only-div': {
    html: site(
      go('Show plans'),
      `$('go').onclick = () => { const card = document.createElement('div');
      card.innerHTML = '<span>Team plan</span>'; card.addEventListener('click', () => {}); $('main').append(card); }`,
    ),
    steps: [[click('Show plans'), { says: [/Team plan/] }]],
  },
  'hidden/styled-radio': {
    html: site(`<style>input{display:none}label{border:1px solid;padding:4px}</style>
      <label><input type="radio" name="s" checked>Standard</label><label><input type="radio" name="s">Express</label>`),
    steps: [[click('Express'), { says: [/Express.*\bchecked|\bchecked.*Express/] }]],
  },
  'hidden/editable-span': {
    html: site(
      '<span id="note" contenteditable style="display:inline-block;min-width:200px;border:1px solid">Add a note</span>',
    ),
    steps: [[type('css=#note', 'Leave at the door'), { says: [/Leave at the door/] }]],
  },
  'hidden/drawer-slides-away': {
    html: site(
      `<aside id="drawer" aria-label="Your basket" style="position:fixed;right:0;top:0;width:300px;height:100%;background:#eee;transition:transform .2s">
      <button id="go">Hide</button><a href="#p">Pay for 2 items</a></aside>`,
      `$('go').onclick = () => { $('drawer').style.transform = 'translateX(100%)'; }`,
    ),
    steps: [[click('Hide'), { says: [/Your basket/], gone: true }]],
  },
  'hidden/covered-button': {
    html: site(
      `${go('Subscribe')}<div style="position:fixed;inset:0;background:#0008;color:#fff;padding:200px">We use cookies</div>`,
    ),
    steps: [[click('css=#go'), { says: [/We use cookies/] }]],
  },
  'hidden/click-through-layer': {
    html: site(
      `${go('More')}<div style="position:fixed;inset:0;z-index:9;pointer-events:none"></div>`,
      `$('go').onclick = () => { $('out').innerHTML = '<button>Archive</button>'; }`,
    ),
    steps: [[click('More'), { says: [/Archive/] }]],
  },
};
