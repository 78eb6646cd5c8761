import path from 'node:path';
import { install } from '../rig/install.mjs';
import { inProject } from '../rig/places.mjs';
import { sendFile, serve } from '../rig/serve.mjs';

/** For each site, the folder that is its root, the folder of its pages, and their names. */
const SITES = {
  tabler: [
    '@tabler/preview/dist',
    '',
    `index accordion alerts chat colorpicker cookie-banner datatables dropdowns emails faq form-elements job-listing
    layout-rtl layout-vertical lightbox modals offcanvas segmented-control settings sign-up stars-rating tables tabs tasks
    toasts wizard`,
  ],
  gentelella: ['gentelella/dist', '/production', 'calendar form_advanced inbox kanban'],
  'sb-admin': ['startbootstrap-sb-admin-2', '', 'cards index tables'],
  uikit: ['uikit', '/tests', 'accordion dropdown filter modal'],
};

/** Resolves to the pages whose id starts with one of the prefixes (all, given none), and a function that stops the servers. */
export async function serveSites(prefixes) {
  const isWanted = ({ id }) => prefixes.length === 0 || prefixes.some((prefix) => id.startsWith(prefix));
  const wanted = Object.entries(SITES)
    .flatMap(([site, [root, folder, names]]) =>
      names.split(/\s+/).map((name) => ({ id: `${site}/${name}`, root, at: `${folder}/${name}.html` })),
    )
    .filter(isWanted);
  if (wanted.length > 0) install('bench/field');
  const servers = new Map();
  for (const root of new Set(wanted.map((page) => page.root))) {
    const folder = inProject('bench/field/node_modules', root);
    servers.set(root, await serve(({ pathname }, response) => sendFile(response, path.join(folder, pathname))));
  }
  return {
    pages: wanted.map(({ id, root, at }) => ({ id, url: servers.get(root).origin + at })),
    close() {
      for (const server of servers.values()) server.close();
    },
  };
}
