export const whole = (value) => Math.round(value).toLocaleString('en-US');

/** The first column is words; the others are figures. */
export function table(head, rows) {
  const rule = head.map((_, column) => (column === 0 ? '---' : '---:'));
  return [head, rule, ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** Replaces what stands between `<!-- name -->` and `<!-- /name -->`, for each name. */
export function fillIn(document, blocks) {
  return document.replace(/(<!-- (\w+) -->)[\s\S]*?(<!-- \/\2 -->)/g, (_, start, name, end) =>
    [start, blocks[name], end].join('\n'),
  );
}
