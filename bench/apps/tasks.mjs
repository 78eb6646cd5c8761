// What is done in each application, and a goal that says so. The goals are model-written, from the actions.
import { click, hover, press, scroll, type } from '../truth/actions.mjs';

const GROSS = 'css=.ag-header-cell[col-id="Worldwide Gross"] .ag-header-cell-text';
const CHART = 'css=#c canvas >> nth=0';
const SEARCH = 'css=.related input[name=q] >> nth=0';

/** `urls` is what `serveApps` gives. */
export const appTasks = (urls) => ({
  todomvc: {
    goal: 'Add the to-do "Buy oat milk", tick it off, show the active ones, then clear the completed ones.',
    actions: [
      type('css=#new-todo', 'Buy oat milk'),
      press('Enter', 'css=#new-todo'),
      click('css=#todo-list .toggle'),
      click('role=link[name="Active"]'),
      click('css=#clear-completed'),
    ],
  },
  'ag-grid': {
    goal: 'Scroll down the grid, go to the next page, filter the director by "Spielberg", sort by worldwide gross with the highest first, then select the top row.',
    actions: [
      scroll(2000, 'css=.ag-root'),
      click('role=button[name="Next Page"]'),
      type('role=textbox[name="Director Filter Input"]', 'Spielberg'),
      click(GROSS),
      click(GROSS),
      click('css=.ag-row[row-index="0"] input[type=checkbox]'),
    ],
  },
  tinymce: {
    goal: 'Write "Shipping is now free for members" in the editor, select it all, make it italic, then open the source code from the Tools menu.',
    actions: [
      type('css=body#tinymce', 'Shipping is now free for members'),
      press('Control+a', 'css=body#tinymce'),
      click('role=button[name="Italic"]'),
      click('role=menuitem[name="Tools"]'),
      click('role=menuitem[name=/Source code/]'),
    ],
  },
  shoelace: {
    goal: 'Open Billing, change the plan to Team yearly, look at the invoices, then save and accept.',
    actions: [
      click('role=tab[name="Billing"]'),
      click('css=sl-select'),
      click('role=option[name="Team yearly"]'),
      click('css=sl-details >> text=Invoices'),
      click('role=button[name="Save"]'),
      click('role=button[name="Accept"]'),
    ],
  },
  echarts: {
    goal: 'Hover over the chart to read the prices, zoom in twice with the wheel, then zoom out again.',
    actions: [hover(CHART), scroll(-600, CHART), scroll(-600, CHART), scroll(1200, CHART)],
  },
  leaflet: {
    goal: 'Find the capitals of Texas and Montana, turn on the earthquakes layer, then zoom in.',
    actions: [
      click('role=button[name="Texas"]'),
      click('role=button[name="Montana"]'),
      hover('css=.leaflet-control-layers'),
      click('role=checkbox[name=/Earthquakes/]'),
      click('role=button[name="Zoom in"]'),
    ],
  },
  reveal: {
    goal: 'Go to the next slide, then to the one on themes, then to the last one, and open the overview.',
    actions: [press('ArrowRight'), { type: 'goto', url: `${urls.reveal}#/themes` }, press('End'), press('Escape')],
  },
  'python-docs': {
    goal: 'Scroll down the page, search for lru_cache, open functools.lru_cache, then scroll on through its description.',
    actions: [
      scroll(3000),
      type(SEARCH, 'lru_cache'),
      press('Enter', SEARCH),
      click('css=ul.search a[href$="#functools.lru_cache"] >> nth=0'),
      scroll(700),
    ],
  },
});
