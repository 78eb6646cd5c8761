import { map } from 'rxjs';

/** Leaves out the console and network errors that match, so that the model never hears of them. */
export default function ignoreErrors(pattern = /analytics|favicon/) {
  const isNoise = ({ type, message, url, reason }) =>
    type.endsWith('_error') && pattern.test([message, url, reason].join(' '));
  return map((transition) => ({
    ...transition,
    between: { ...transition.between, events: transition.between.events.filter((event) => !isNoise(event)) },
  }));
}
