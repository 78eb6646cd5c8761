/** The ref on the last line of `view` that holds the name, preferring a control that has exactly that name. */
export function refIn(view, name, refPattern) {
  const lines = view.split('\n').filter((line) => line.includes(name) && refPattern.test(line));
  const isControl = (line) => /\b(button|link|textbox|combobox|radio|checkbox)\b/.test(line);
  const line = lines.findLast((it) => isControl(it) && it.includes(`"${name}"`)) ?? lines.find(isControl) ?? lines[0];
  return line && refPattern.exec(line)[1];
}
