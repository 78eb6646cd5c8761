// Building blocks for made-up pages.

const NAV = ['Home', 'Catalogue', 'Pricing', 'Customers', 'Reports', 'Billing', 'Settings', 'Support'];

/** Wraps a body in the header, navigation and footer that every page shares. */
export const site = (body, script = '') => `<!doctype html><html lang="en"><meta charset="utf-8">
<title>Acme</title><link rel="icon" href="data:,">
<style>body{font:16px sans-serif;margin:0}header,main,footer{padding:8px 16px}nav a{margin-right:12px}
.at{position:absolute;left:600px;top:200px}</style>
<header><nav>${NAV.map((name) => `<a href="#${name.toLowerCase()}">${name}</a>`).join('')}</nav></header>
<main id="main">${body}</main><footer>Acme Ltd, all rights reserved</footer>
<script>const $ = (id) => document.getElementById(id);\n${script}</script></html>`;

export const repeat = (count, item) => Array.from({ length: count }, (_, i) => item(i)).join('');

export const go = (label) => `<button id="go">${label}</button><p id="out"></p>`;

export const row = (n) => `<tr><td>${n}<td>Customer ${n}<td>$${(n * 7) % 900}<td><button>Edit</button>`;

export const orders = (count) =>
  `<table><thead><tr><th>Order<th>Name<th>Amount<th>Actions<tbody id="rows">${repeat(count, (i) => row(1000 + i))}</table>`;

export const canvas = '<canvas id="chart" class="at" width="320" height="160"></canvas>';

export const bars = `const draw = (heights) => { const c = $('chart').getContext('2d'); c.clearRect(0, 0, 320, 160);
  c.fillStyle = '#36c'; heights.forEach((h, i) => c.fillRect(10 + i * 100, 160 - h, 80, h)); }; draw([30, 20, 40]);`;
