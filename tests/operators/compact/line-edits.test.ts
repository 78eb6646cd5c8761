import { expect, test } from 'vitest';
import { editsOf } from '../../../operators/compact/recall/line-edits.js';

const edits = (was: string, now: string) => editsOf({ text: was } as any, { text: now } as any);
const others = ' e7 "Releases of this project" e8 "Its wiki pages" e9 "All of its settings"';

test('a state or a value that has gone is named', () => {
  expect(edits(`links e5 "Code" selected${others}`, `links e5 "Code"${others}`)).toEqual([
    '~ e5 "Code" no longer selected',
  ]);
  expect(edits(`e5 textbox "Note"="Hi"${others}`, `e5 textbox "Note"${others}`)).toEqual([
    '~ e5 textbox "Note" emptied',
  ]);
  expect(edits('e5 textbox "Note"="Hi"', 'e5 textbox "Note"')).toEqual(['~ e5 textbox "Note" emptied']);
});
