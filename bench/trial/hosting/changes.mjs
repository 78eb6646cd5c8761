// Checks an application's whole state against what it was at the start, so that an extra change fails a task.
import fs from 'node:fs';
import { isDeepStrictEqual } from 'node:util';

const isRecord = (value) => value?.constructor === Object;

/** The paths at which two states differ. A list is one value. */
function differences(a, b, path = '') {
  if (!isRecord(a) || !isRecord(b)) return isDeepStrictEqual(a, b) ? [] : [path];
  return Object.keys({ ...a, ...b }).flatMap((key) => differences(a[key], b[key], `${path}/${key}`));
}

export const keepSeeded = (folder, state) => fs.writeFileSync(`${folder}/seeded.json`, JSON.stringify(state));

/**
 * Whether `state` is the seeded one after `change`, a function that edits a state. What the other task's change touches
 * is left to its own check, so that a slip there does not fail both.
 */
export function isOnlyChange(folder, state, change, otherChange) {
  const seeded = () => JSON.parse(fs.readFileSync(`${folder}/seeded.json`, 'utf8'));
  const [wanted, other] = [seeded(), seeded()];
  change(wanted);
  otherChange(other);
  const ignored = differences(seeded(), other);
  return differences(wanted, state).every((path) => ignored.some((parent) => `${path}/`.startsWith(`${parent}/`)));
}

/** Records by one of their fields, so that each is compared by itself. */
export const keyedBy = (field, records) => Object.fromEntries(records.map((record) => [record[field], record]));

/** Whether `state` is the seeded one, but for what the other tasks' changes touch. For a task that only asks. */
export function isUnchanged(folder, state, ...otherChanges) {
  const changeAll = (seeded) => {
    for (const change of otherChanges) change(seeded);
  };
  return isOnlyChange(folder, state, () => {}, changeAll);
}
