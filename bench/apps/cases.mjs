// What an agent must learn from each step of the tasks in tasks.mjs.
import { appTasks } from './tasks.mjs';

const says = (...phrases) => ({ says: phrases.map((phrase) => new RegExp(phrase.replaceAll(' ', '\\s+'), 'i')) });
const noticed = { noticed: true };

const EXPECTED = {
  todomvc: [says('Buy oat milk'), says('1 item left'), says('0 items left', 'Clear completed'), noticed, noticed],
  'ag-grid': [
    says('American Graffiti'),
    says('101 to 200'),
    says('1 to 23 of 23', 'Jurassic Park'),
    noticed,
    noticed,
    noticed,
  ],
  tinymce: [says('Shipping is now free'), noticed, noticed, says('Source code'), says('<em>')],
  shoelace: [says('Invoices'), noticed, noticed, noticed, says('Confirm plan change'), says('Subscription updated')],
  echarts: [says('MSFT', 'GOOG'), noticed, noticed, noticed],
  leaflet: [says('Capital: Austin'), says('Capital: Helena'), says('Earthquakes'), noticed, says('300 km')],
  reveal: [noticed, says('themes built in'), says('Try the online editor'), noticed],
  'python-docs': [
    noticed,
    says('lru_cache'),
    says('Search finished'),
    says('Decorator to wrap a function with a memoizing callable'),
    noticed,
  ],
};

/** Some of the applications fetch their data after the load. */
const START_UP_MS = 2000;

/** The tasks in the form of the truth suite's cases. `urls` is what `serveApps` gives. */
export const appCases = (urls) =>
  Object.entries(appTasks(urls)).map(([name, { actions }]) => ({
    id: `apps/${name}`,
    url: urls[name],
    startUpMs: START_UP_MS,
    steps: actions.map((action, at) => [action, EXPECTED[name][at]]),
  }));
