import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { decode } from '../../imaging/decode.js';
import { fromRun } from '../../sources/index.js';
import { openRun } from '../../sources/run/run-files.js';
import { storedObservations } from '../../sources/run/stored-observations.js';
import { collect, scratch, writeFile } from '../support/scratch.js';

const PAGE = `<button>Paint</button><canvas width="200" height="60"></canvas><p>0</p><script>
  const [button, canvas, count] = document.body.children;
  button.onclick = () => {
    const pen = canvas.getContext('2d');
    pen.fillStyle = 'hsl(' + ++count.textContent * 137 + ' 80% 50%)';
    pen.fillRect(0, 0, 200, 60);
  };
</script>`;

export const RECORD = ['record', '--task', 'paint.json', '--compact', '--no-ocr', '--viewport', '640x360'];

/** A folder with a task that is far too long to finish, in which each step changes both text and pixels. */
export function paintingProject() {
  const cwd = scratch();
  writeFile(cwd, 'paint.html', PAGE);
  const actions = Array.from({ length: 5000 }, () => ({ type: 'click', target: 'Paint' }));
  writeFile(cwd, 'paint.json', { start_url: 'paint.html', actions });
  return cwd;
}

/** The run opens, all that it holds is whole, and it holds every step that was printed. Returns how many were. */
export async function expectWhole(cwd: string, stdout: string) {
  const folder = path.join(cwd, 'runs/paint');
  const printed = stdout.match(/^step \d+:/gm)?.length ?? 0;
  if (printed === 0 && !fs.existsSync(folder)) return 0;
  const steps = await collect(fromRun(folder, { onWarning() {} }).through([]));
  const observations = fs.existsSync(path.join(folder, 'compact_observations.jsonl'))
    ? await collect(storedObservations(folder, await openRun(folder), () => {}))
    : [];
  expect(observations.length).toBeGreaterThanOrEqual(printed);
  expect(steps.length).toBeGreaterThanOrEqual(observations.length);
  expect(steps.map(({ step }) => step)).toEqual(steps.map((_, at) => at + 1));
  const pictured = [...steps.flatMap(({ before, after }) => [before, after]), ...observations.flatMap((o) => o.images)];
  for (const { image } of pictured) await decode(image);
  return printed;
}
