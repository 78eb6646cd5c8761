// Mailpit from conda-forge, with the mail that a shop's test system sent. What it releases is delivered to nobody.
import fs from 'node:fs';
import { isOnlyChange, keepSeeded, keyedBy } from '../hosting/changes.mjs';
import { smtpSink } from '../hosting/mail.mjs';
import { fromConda, installedIn } from '../hosting/programs.mjs';
import { answersAt, listen, originOf, request, startAll, startServer } from '../hosting/servers.mjs';

const ENV = `${installedIn('mailpit')}/env`;

const CUSTOMERS = ['Ada', 'Ben', 'Cleo', 'Tom'].flatMap((first) =>
  ['Brandt', 'Castro', 'Dunn'].map((last) => `${first} ${last}`),
);
const addressOf = (name) => `${name.replace(' ', '.').toLowerCase()}@example.org`;
const parcelOf = (order) => 700_000 + ((order * 7919) % 99_991);

const ORDERS = Array.from({ length: 24 }, (_, n) => ({
  order: 5101 + n,
  name: CUSTOMERS[(n * 5) % 12],
  item: ['oak tray', 'copper lantern', 'slate planter', 'linen apron', 'walnut bowl'][n % 5],
}));
const MESSAGES = ORDERS.flatMap(({ order, name, item }, n) =>
  [
    [`Order ${order} confirmed`, `thank you for ordering one ${item}.`, ['orders']],
    [`Order ${order} is on its way`, `your parcel has the number ${parcelOf(order)}.`, ['shipping']],
    n % 5 === 1 && [`Payment failed for order ${order}`, 'your card was declined.', []],
    n % 4 === 2 && [`Load test ${n}`, 'this is only a test.', []],
    n === 7 && ['Load test results', 'all went well.', []],
    [`Invoice for order ${order}`, `the total is ${20 + ((n * 37) % 80)} euros.`, ['invoices']],
  ]
    .filter(Boolean)
    .map(([Subject, text, Tags]) => ({
      From: { Name: 'Harbour Shop', Email: 'shop@example.org' },
      To: [{ Name: name, Email: addressOf(name) }],
      Subject,
      Tags,
      HTML: `<h2>Harbour Shop</h2><p>Dear ${name},</p><p>${text}</p>`,
    })),
);
const ASKED = ORDERS[10];

async function stateAt({ port, folder }) {
  const { messages } = await (await request(`${originOf(port)}/api/v1/messages?limit=500`)).json();
  const sent = fs
    .readFileSync(`${folder}/sent.jsonl`, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  return {
    // Reading a message marks it, so that is not compared.
    messages: keyedBy(
      'subject',
      messages.map(({ Subject, Tags }) => ({ subject: Subject, tags: Tags.toSorted() })),
    ),
    released: sent.map(({ to, text }) => `${to} ${text.match(/^Subject: (.*)/m)[1]}`),
  };
}

export async function install() {
  fromConda(ENV, 'mailpit', ['mailpit=1.30.1']);
}

export function start(place) {
  const { port, folder } = place;
  fs.writeFileSync(`${folder}/sent.jsonl`, '');
  const args = [
    `--listen=127.0.0.1:${port}`,
    `--smtp=unix:${folder}/smtp.sock:600`,
    `--database=${folder}/mail.db`,
    '--disable-version-check',
    '--smtp-disable-rdns',
    '--block-remote-css-and-fonts',
  ];
  const env = { MP_SMTP_RELAY_HOST: '127.0.0.1', MP_SMTP_RELAY_PORT: port + 1 };
  return startAll(
    () => listen(smtpSink(`${folder}/sent.jsonl`), port + 1),
    () => startServer(`${ENV}/bin/mailpit`, args, { env, isReady: answersAt(`${originOf(port)}/readyz`) }),
    async () => {
      for (const message of MESSAGES)
        await request(`${originOf(port)}/api/v1/send`, { method: 'POST', body: JSON.stringify(message) });
      keepSeeded(folder, await stateAt(place));
      return { stop() {} };
    },
  );
}

function clearTests({ messages }) {
  for (const subject of Object.keys(messages)) if (/^Load test \d/.test(subject)) delete messages[subject];
  for (const message of Object.values(messages))
    message.tags = message.tags.map((tag) => tag.replace('shipping', 'dispatch'));
}

function forwardInvoice({ messages, released }) {
  released.push('accounts@example.org Invoice for order 5122');
  messages['Invoice for order 5122'].tags = ['checked', 'invoices'];
}

export function tasks(place) {
  const url = `${originOf(place.port)}/`;
  return {
    'parcel-number': {
      goal: `What is the number of the parcel with the ${ASKED.item} that ${ASKED.name} ordered? Give it with \`done NUMBER\`, and change nothing.`,
      url,
      check: async (answer) => Number(answer) === parcelOf(ASKED.order),
    },
    'clear-tests': {
      goal: 'Delete the numbered load test messages, but keep the one with their results. Rename the tag "shipping" to "dispatch". Change nothing else.',
      url,
      check: async () => isOnlyChange(place.folder, await stateAt(place), clearTests, forwardInvoice),
    },
    'forward-invoice': {
      goal: 'Find the latest order whose payment failed. Have its invoice really delivered to accounts@example.org, and not to the customer, and give that invoice the tag "checked" as well. Change nothing else.',
      url,
      check: async () => isOnlyChange(place.folder, await stateAt(place), forwardInvoice, clearTests),
    },
  };
}
