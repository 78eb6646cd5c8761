// Runs in the page's own world, where any built-in may be replaced later: it keeps to plain objects and operators.

/** A place in the page's code that sets a timer or sends on a socket, with the timer that led there. */
export interface Site {
  id: number;
  where: string;
  parent: Site | undefined;
  /** Something has come of it, which is never forgotten. */
  isUseful: boolean;
  /** In how many steps something of unknown origin has followed it, and how many steps it has yet to be idle for that. */
  suspicions: number;
  probation: number;
  /** It has written for screen readers, which shows what it is for. */
  announces: boolean;
  /** By kind of input, the steps in which nothing came of it. */
  idleSteps: Record<string, number>;
  /** How many of those kinds are not `FIELD`. */
  kinds: number;
}

export interface StepStart {
  /** The next action of a batch will be done on whatever this step leaves. */
  isFollowed: boolean;
  /** The last step did something that this document cannot see: it opened a tab, say, or changed another frame. */
  wasEventful: boolean;
}

/** The kinds of input that edit a field's value, and a code editor's text. Any other names a key or a role. */
export const FIELD = 'field';
export const CODE = 'code';

const MAX_SITES = 1000;
/** A busy page nearly always has something else going on, so each coincidence costs a site this many steps more. */
const PROBATION_STEPS = 2;
const create = Object.create;

/** Learns, by where they were started, which timers and socket messages change nothing. */
export class IdleWork {
  #sites: Record<string, Site> = create(null);
  #count = 0;
  /** Those that have had their chance in this step, and those that may be behind an effect of unknown origin. */
  #tried: Record<number, Site> = create(null);
  #suspects: Record<number, Site> = create(null);
  /** The messages that have been answered. A page may draw a reply together with whatever else it has to draw. */
  #replied: Record<number, Site> = create(null);
  /** The suspects that such an effect has followed in this step. */
  #blamed: Record<number, Site> = create(null);
  #input: string | undefined;
  #isFollowed = false;
  #hasAnswered = false;
  #hasMutated = false;

  /** Nothing once there are too many, and such work is always waited for. */
  siteOf(where: string, parent: Site | undefined): Site | undefined {
    for (let at = parent; at; at = at.parent) if (at.where === where) return at;
    const key = `${parent?.id} ${where}`;
    if (!(key in this.#sites) && this.#count < MAX_SITES)
      this.#sites[key] = {
        id: ++this.#count,
        where,
        parent,
        isUseful: false,
        suspicions: 0,
        probation: 0,
        announces: false,
        idleSteps: create(null),
        kinds: 0,
      };
    return this.#sites[key];
  }

  /**
   * What is started by all kinds of input and changes nothing is the page's bookkeeping. What one kind starts may be its
   * answer next time: a search once enough is typed, a check once a value is wrong. So that is still waited for after an
   * edit, before the next action of a batch, and while the step has nothing else to tell.
   */
  isNeedless(
    { id, parent, isUseful, probation, announces, idleSteps, kinds }: Site,
    hasAnswered = this.#hasAnswered,
  ): boolean {
    const input = this.#input;
    if (isUseful || probation > 0 || id in this.#blamed || input === undefined) return false;
    const steps = idleSteps[input] ?? 0;
    // A search may announce that nothing has changed. The timer that it sets to clear that is no search.
    if (input === FIELD) return steps > 0 && (kinds > 1 || (announces && parent?.announces === true));
    if ((input === CODE && steps > 0) || (announces && kinds > 0)) return true;
    return kinds > 1 || (steps > 1 && hasAnswered && !this.#isFollowed);
  }

  beginStep({ isFollowed, wasEventful }: StepStart): void {
    const input = this.#input;
    // A load is nearly always eventful, which proves nothing against the timers that ran in it.
    if (wasEventful && input === undefined) this.noteEffect('unknown');
    else if (wasEventful) for (const id in this.#suspects) this.noteEffect(this.#suspects[id]);
    for (const id in this.#tried) {
      const site = this.#tried[id];
      if (!site || input === undefined) continue;
      if (site.probation > 0) site.probation--;
      if (input !== FIELD && !(input in site.idleSteps)) site.kinds++;
      site.idleSteps[input] = (site.idleSteps[input] ?? 0) + 1;
    }
    for (const id in this.#blamed) {
      const site = this.#blamed[id] as Site;
      site.probation = PROBATION_STEPS * ++site.suspicions;
    }
    this.#blamed = create(null);
    this.#tried = create(null);
    this.#suspects = create(null);
    this.#replied = create(null);
    this.#input = undefined;
    this.#isFollowed = isFollowed;
    this.#hasAnswered = false;
  }

  noteInput(kind: string): void {
    if (this.#input !== FIELD) this.#input = kind;
  }

  /** The step's timer has fired, or its message has been sent. */
  noteTried(site: Site): void {
    this.#tried[site.id] = site;
  }

  noteReply(site: Site): void {
    this.#suspects[site.id] = site;
    this.#replied[site.id] = site;
  }

  /** A timer has fired, whichever step set it. */
  noteRun(site: Site): void {
    this.#suspects[site.id] = site;
  }

  /** A task has changed the DOM, drawn, moved the focus, scrolled or made a request. */
  noteEffect(site: Site | undefined | 'unknown' | 'replies'): void {
    if (site === 'unknown')
      for (const id in this.#suspects) for (let at = this.#suspects[id]; at; at = at.parent) this.#blamed[at.id] = at;
    else if (site === 'replies') for (const id in this.#replied) this.noteEffect(this.#replied[id]);
    else for (let at = site; at; at = at.parent) at.isUseful = true;
  }

  /** It counts as no mutation, so that the site is blamed if the tree changes after all. */
  noteAnnouncement(site: Site | undefined): void {
    if (site) site.announces = true;
  }

  noteMutation(): void {
    this.#hasMutated = true;
  }

  /** The tree has been brought up to date. A change that came with no mutation, such as a value's, may be anyone's. */
  noteTree(hasChanged: boolean): void {
    if (hasChanged && !this.#hasMutated) this.noteEffect('unknown');
    this.#hasAnswered ||= hasChanged && this.#input !== undefined;
    this.#hasMutated = false;
  }
}
