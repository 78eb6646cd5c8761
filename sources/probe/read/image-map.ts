// An `<area>` has no box of its own: it is a part of the image that uses its map.

export function imageOf(area: HTMLAreaElement): HTMLImageElement | undefined {
  const map = area.closest('map');
  const name = map?.name || map?.id;
  const root = area.getRootNode() as ParentNode;
  return (name && root.querySelector<HTMLImageElement>(`img[usemap="#${CSS.escape(name)}"]`)) || undefined;
}

export function areaBox(area: HTMLAreaElement): DOMRect {
  const image = imageOf(area);
  if (!image?.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return new DOMRect();
  const whole = image.getBoundingClientRect();
  if (/^default$/i.test(area.shape)) return whole;
  const numbers = (area.coords.match(/-?[\d.]+/g) ?? []).map(Number);
  const [x = 0, y = 0, radius = 0] = numbers;
  const corners = /^circ/i.test(area.shape) ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  if (corners.length < 4) return new DOMRect();
  const scale = whole.width / image.offsetWidth;
  const [xs = [], ys = []] = [0, 1].map((axis) => corners.filter((_, at) => at % 2 === axis).map((it) => it * scale));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return new DOMRect(whole.x + left, whole.y + top, Math.max(...xs) - left, Math.max(...ys) - top);
}
