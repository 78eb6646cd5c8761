/** The keys of a US keyboard that are no letter or digit: their characters, code and key code. */
const MARKS: [characters: string, code: string, keyCode: number][] = [
  [' ', 'Space', 32],
  [';:', 'Semicolon', 186],
  ['=+', 'Equal', 187],
  [',<', 'Comma', 188],
  ['-_', 'Minus', 189],
  ['.>', 'Period', 190],
  ['/?', 'Slash', 191],
  ['`~', 'Backquote', 192],
  ['[{', 'BracketLeft', 219],
  ['\\|', 'Backslash', 220],
  [']}', 'BracketRight', 221],
  ['\'"', 'Quote', 222],
];
const SHIFTED_DIGITS = ')!@#$%^&*(';

/** The parameters of `Input.dispatchKeyEvent` that type a printable character as `typeCharacter` does. */
export function keyEventsOf(key: string): object[] | undefined {
  if (!/^\P{Cc}$/u.test(key)) return undefined;
  const [code, windowsVirtualKeyCode] = placeOf(key) ?? [];
  const event = { key, code, windowsVirtualKeyCode };
  return [
    { ...event, type: 'keyDown', text: key, unmodifiedText: key },
    { ...event, type: 'keyUp' },
  ];
}

function placeOf(key: string): [code: string, keyCode: number] | undefined {
  const plain = SHIFTED_DIGITS.includes(key) ? String(SHIFTED_DIGITS.indexOf(key)) : key.toUpperCase();
  if (key <= '~' && /[A-Z\d]/.test(plain)) return [(plain < 'A' ? 'Digit' : 'Key') + plain, plain.charCodeAt(0)];
  const mark = MARKS.find(([characters]) => characters.includes(key));
  return mark && [mark[1], mark[2]];
}
