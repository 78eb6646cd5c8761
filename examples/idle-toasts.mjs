import { filter, map, pipe } from 'rxjs';

/** Gives the words that come, in an alert or a status, while no action is under way. */
export default function idleToasts() {
  return pipe(
    filter(({ idle, news, nodes }) => idle && news && nodes.some(({ fields }) => /^(alert|status)$/.test(fields.role))),
    map(({ nodes }) => nodes.filter(({ added_to, fields }) => added_to && fields.name)),
    filter((added) => added.length > 0),
    map((added) => added.map(({ fields }) => fields.name).join(' ')),
  );
}
