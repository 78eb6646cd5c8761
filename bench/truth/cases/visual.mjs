// Changes in pixels.
import { click } from '../actions.mjs';
import { bars, canvas, go, repeat, site } from '../page.mjs';

export default {
  'visual/canvas-and-text': {
    html: site(
      go('Next quarter') + canvas,
      `${bars} $('go').onclick = () => { draw([30, 140, 40]); $('out').textContent = 'Showing Q4'; }`,
    ),
    steps: [[click('Next quarter'), { says: [/Showing Q4/], picture: 'needed' }]],
  },
  'visual/canvas-words': {
    html: site(
      go('Compute') + canvas,
      `$('go').onclick = () => { const c = $('chart').getContext('2d');
      c.font = '18px sans-serif'; c.fillText('Revenue 48,210', 20, 60); }`,
    ),
    steps: [[click('Compute'), { says: [/48,210/], picture: 'suffices' }]],
  },
  'visual/equally-bright-colours': {
    html: site(
      `${go('Next colour')}<div id="swatch" class="at" style="width:60px;height:60px;background:rgb(255,0,0)"></div>`,
      `$('go').onclick = () => { $('swatch').style.background = 'rgb(0,130,0)'; }`,
    ),
    steps: [[click('Next colour'), { says: [/green|#008200/i], picture: 'suffices' }]],
  },
  'visual/progress-bar': {
    html: site(
      `${go('Upload')}<div class="at" style="width:400px;height:10px;background:#ddd"><div id="bar" style="width:20%;height:100%;background:#284;transition:width .3s"></div></div>`,
      `$('go').onclick = () => { $('bar').style.width = '70%'; }`,
    ),
    steps: [[click('Upload'), { says: [/70\s?%/], picture: 'suffices' }]],
  },
  'visual/layout-shift': {
    html: site(
      `${go('Show notice')}${repeat(12, (i) => `<p>Clause ${i} of the terms applies to every order.</p>`)}
      <div style="width:300px;height:80px;background:linear-gradient(#c33,#33c)"></div>`,
      `$('go').onclick = () => { $('out').innerHTML = '<span style="display:block;padding:30px;background:#fe9">Prices rise in March</span>'; }`,
    ),
    steps: [[click('Show notice'), { says: [/Prices rise in March/] }]],
  },
};
