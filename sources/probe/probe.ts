import type { Box, Point } from '../../model/geometry.js';
import { Aimer } from './act/aim.js';
import { textBeside } from './act/beside.js';
import { checkableOf, checkedState, type ShownState } from './act/checkable.js';
import { dropAt } from './act/drop.js';
import { choose, fieldIn, focus, isEditable } from './act/edit.js';
import { Finder } from './act/finder.js';
import { openersOf } from './act/folds.js';
import { KeyGuard } from './act/key-guard.js';
import { queryAll } from './act/query.js';
import { scrollBy } from './act/scroll.js';
import { selectorOf } from './act/selector.js';
import { submitAlike } from './act/twins.js';
import { Typist } from './act/typist.js';
import {
  dismiss,
  faceOf,
  labelledBy,
  listState,
  listsOf,
  optionState,
  scrollList,
  showsChoice,
  sliderIn,
  sliderState,
  widgetOf,
} from './act/widgets.js';
import { MessageLooks } from './appearance/message-look.js';
import { EditWatch } from './audit/edit-watch.js';
import { audit, auditWhenIdle } from './audit/index.js';
import type { Audit } from './audit/protocol.js';
import { CANVAS_KINDS, DRAWN, NO_NEWS, PICK, ROOT_ATTACHED } from './causes/channel.js';
import type { StepStart } from './causes/idle-work.js';
import { focusedElement, idOf, rememberClosedRoot } from './flat-tree.js';
import { InputObserver } from './input/input-observer.js';
import { Lists } from './lists/index.js';
import { MAX_CONTAINER_DEPTH } from './mirror/assemble.js';
import type { ElementRecord } from './mirror/element-record.js';
import { Mirror } from './mirror/mirror.js';
import { Patcher } from './mirror/patcher.js';
import { Watcher } from './mirror/watcher.js';
import { Pacer } from './pacer.js';
import { watchPrompts } from './prompts.js';
import type {
  Aim,
  Cause,
  ChangesSinceRead,
  Choice,
  Drop,
  FieldKind,
  KeyOutcome,
  ListState,
  Match,
  MessageLook,
  OptionState,
  ProbeApi,
  ProbeMessage,
  Reading,
  ScrollableList,
  SliderState,
  Surveyed,
  Typing,
  TypingRequest,
  WireScan,
} from './protocol.js';
import type { ProsePart, StyleFacts } from './read/look-protocol.js';
import { readPdf } from './read/pdf.js';
import { proseOf } from './read/prose.js';
import { boxOf } from './read/reach.js';
import { isSecretField, markSecret, secretIn } from './read/secret-fields.js';
import { styleFacts } from './read/style-facts.js';
import { layersOverPage } from './screen/blocker.js';
import { prefersDark } from './screen/display.js';
import { layoutOf, scrollOf } from './screen/layout.js';
import { PastScreens } from './screen/past-screens.js';
import { selectedText } from './screen/selection.js';
import { ShadowCandidates } from './screen/shadow-candidates.js';
import { hideCaret, reveal, survey } from './screen/survey.js';
import { overlaps, sweepViewport } from './screen/sweep.js';
import { UnseenChanges } from './screen/unseen.js';
import { type Significance, WorkReporter } from './work.js';

/** A smooth scroll is over when this many frames in a row have not moved. */
const STILL_FRAMES = 3;
const MAX_SCROLL_FRAMES = 90;
/** The longest wait for what a field does on getting the focus. */
const FOCUS_MS = 120;

/** Keeps one document's semantic tree, pushes patches to it, and answers Node's questions. */
export class Probe implements ProbeApi {
  readonly document = document;
  readonly #stopped = new AbortController();
  readonly #suspects = new ShadowCandidates();
  readonly #patcher = new Patcher();
  readonly #mirror = new Mirror(
    (element, root) => (root ? this.#watcher.watchRoot(root) : this.#suspects.consider(element)),
    (record, cause) => this.#onRead(record, cause),
  );
  readonly #unseen: UnseenChanges = new UnseenChanges(this.#mirror, (element) =>
    this.#patcher.sent.get(this.#finder.nodeFor(element) ?? ''),
  );
  readonly #finder = new Finder(this.#mirror, this.#patcher.sent);
  readonly #aimer = new Aimer((element) => {
    this.flush();
    return this.#finder.wordsIn(element);
  });
  readonly #lists = new Lists({
    mirror: this.#mirror,
    roots: () => this.#watcher.roots(),
    update: () => this.#watcher.update(),
    flush: () => this.flush(),
    settled: (maxMs, which) => this.#work.settled(maxMs, which),
  });
  readonly #edits = new EditWatch(() => this.#mirror.serial, this.#stopped.signal);
  readonly #keys = new KeyGuard();
  /** What an action has last given the focus to. */
  #focused: Element | null = null;
  #typist: Typist | undefined;
  /** The field that was last written in. */
  #edited: WeakRef<HTMLElement> | undefined;
  readonly #watcher: Watcher;
  readonly #work: WorkReporter;
  readonly #input: InputObserver | undefined;
  /** The nodes that listen for clicks, by the browser's ids. */
  readonly #listening = new Map<number, WeakRef<Node>>();
  #picked: Element[] = [];
  #onScreen: ElementRecord[] = [];
  #pushTimer: number | undefined;
  readonly #pacer = new Pacer();
  readonly #pastScreens = new PastScreens();
  #scrollEvents = 0;
  #wasBusy = false;
  #isRead = false;
  #hasGlanced = false;
  #isFlattened = false;

  constructor(
    private readonly channel: string,
    private send: (message: ProbeMessage) => void,
    watchInput: boolean,
  ) {
    const { signal } = this.#stopped;
    // First, so that it sees each event before the watcher has marked anything.
    this.#input = watchInput ? this.#watchInput() : undefined;
    this.#watcher = new Watcher(this.#mirror, {
      signal,
      cause: (change) => this.#causeOfChange(change),
      onLargeRestyle: (record, cause) => this.#unseen.noteLargeRestyle(record, cause),
      edits: this.#edits,
      onDirty: () => this.#pushSoon(),
      onRefusedAgain: (message) => send({ type: 'refused', message }),
    });
    this.#work = new WorkReporter({
      channel,
      signal,
      isWatching: watchInput,
      roots: () => this.#watcher.roots(),
      restyledBySelf: (element) => this.#restyledBySelf(element),
      report: (work) => {
        if (work.length > 0 || this.#wasBusy) send({ type: 'work', work });
        this.#wasBusy = work.length > 0;
      },
      reportLoop: (signature, isLoop) => send({ type: 'loop', signature, isLoop }),
      reportIdleSend: () => send({ type: 'idle_send' }),
    });
    navigation.addEventListener(
      'navigate',
      ({ downloadRequest, destination }) =>
        downloadRequest !== null && send({ type: 'download', url: destination.url }),
      { signal },
    );
    const notice = (message: string): void => send({ type: 'notice', message });
    watchPrompts(channel, signal, notice);
    this.#watchUnobservable();
    // Reading a PDF selects its text, which is not ours to do under someone else's hands.
    const pdf = watchInput ? undefined : readPdf(signal, notice);
    if (pdf)
      this.#work.waitFor(
        'reading the PDF',
        pdf.then(() => this.refresh()),
      );
    this.#listen();
    this.#pushSoon();
  }

  begin(start?: StepStart): void {
    this.#listen();
    this.#aimer.disarm();
    this.releaseKeys();
    this.#finder.forgetMatches();
    this.#watcher.beginStep();
    this.#edits.beginStep();
    this.#work.begin(start);
    this.#unseen.beginStep();
    this.#push();
    this.#pacer.refill();
  }

  async nextFrame(): Promise<void> {
    this.#aimer.disarm();
    let still = STILL_FRAMES;
    for (let frames = 0; frames === 0 || (still < STILL_FRAMES && frames < MAX_SCROLL_FRAMES); frames++) {
      await new Promise(requestAnimationFrame);
      if (frames === 0) this.#watcher.resetChangesSinceRead();
      else if (this.#scrollEvents > 0) this.#watcher.changesSinceRead.changed = true;
      still = this.#scrollEvents > 0 ? 0 : still + 1;
      this.#scrollEvents = 0;
    }
  }

  async frameDrawn(isPictured = true): Promise<void> {
    // So that Node knows what its scan for listeners, which runs meanwhile, has covered.
    if (this.#pushTimer !== undefined) this.flush();
    await this.nextFrame();
    const hasFinished = this.#work.finishAnimations();
    // This frame may be the screenshot, and an animation in it may be over by the time that a slow page is read.
    if (this.#work.report()) this.#watcher.changesSinceRead.changed = true;
    // The page hears of an animation's end in the next frame.
    if (isPictured || hasFinished) await new Promise(requestAnimationFrame);
  }

  resend(): void {
    this.#hasGlanced = false;
    this.#patcher.forget();
    this.#pushSoon();
  }

  flush(): void {
    const started = performance.now();
    this.#watcher.update();
    this.#push();
    // The changes that a scan makes are ours, and say nothing of how busy the page is.
    if (!this.#lists.isScanning) this.#pacer.spend(performance.now() - started);
  }

  /** A reading without the screen, for a frame that may be off it. Node has every frame do this at once. */
  glance(): void {
    if (location.ancestorOrigins.length === 0 || !this.#isRead) return;
    this.#aimer.disarm();
    this.releaseKeys();
    this.#watcher.update();
    this.#watcher.search();
    this.#push();
    const hasSuspects = this.#suspects.size > 0 || this.#unseen.hasWork;
    if (hasSuspects || !this.#hasGlanced) this.send({ type: 'glanced', hasSuspects });
    this.#hasGlanced = true;
  }

  read(since: number): Reading {
    this.#isRead = true;
    this.#aimer.disarm();
    this.releaseKeys();
    // The image may show one of them on its way.
    if (this.#work.finishAnimations()) this.#watcher.changesSinceRead.changed = true;
    this.#watcher.update();
    this.#watcher.search();
    this.#unseen.spotCheck();
    this.#onScreen = sweepViewport(this.#mirror, this.#onScreen);
    this.#lists.mark();
    this.#push();
    for (const record of this.#onScreen) this.#suspects.considerOnScreen(record);
    const tree = this.#patcher.sent;
    const focused = focusedElement();
    const { serial } = this.#mirror;
    const animated = this.#work.animated();
    const layout = layoutOf(this.#onScreen, { since, serial, tree, animated });
    const unseen = this.#unseen.read(since, layout, animated);
    this.#mirror.serial++;
    this.#pacer.refill();
    // Work that is over by the time that the changes are asked for was still under way in this reading.
    if (this.#work.report()) this.#watcher.changesSinceRead.changed = true;
    return {
      serial,
      url: location.href,
      title: document.title,
      viewport: { width: innerWidth, height: innerHeight },
      dark: prefersDark() || undefined,
      scroll: document.documentElement
        ? scrollOf(document.scrollingElement ?? document.documentElement)
        : { x: 0, y: 0, width: 0, height: 0 },
      layout,
      ...unseen,
      edit: this.#edits.read(since),
      focused: (focused && this.#finder.ownNodeId(focused)) || undefined,
      selection: selectedText(),
      modal: layersOverPage(this.#onScreen)?.flatMap((layer) => layer.nodes.map(({ id }) => id)),
      vanished: this.#pastScreens.vanished(this.#mirror, since, serial, this.#onScreen),
      suspects: this.#suspects.size,
      loading: document.readyState === 'loading' || undefined,
      fields: this.#mirror.formFields.size > 0 || undefined,
      unawaited: this.#work.hasUnawaited || undefined,
    };
  }

  changesSinceRead(): ChangesSinceRead {
    this.#watcher.takeRecords();
    const { changed, touched } = this.#watcher.changesSinceRead;
    this.#watcher.resetChangesSinceRead();
    this.#work.report();
    return { changed, touched: [...touched] };
  }

  refresh(): void {
    this.#watcher.update();
    if (this.#mirror.root) this.#mirror.reread(this.#mirror.root, 'deep', 'unknown');
    this.#push();
  }

  lookAt(boxes: Box[]): number {
    const places = boxes.map((box) => DOMRect.fromRect(box));
    this.#watcher.update();
    for (const record of this.#onScreen) {
      if (!places.some((place) => overlaps(place, boxOf(record.element)))) continue;
      this.#mirror.reread(record, 'children', 'unknown');
      this.#suspects.add(record.element);
    }
    this.#push();
    return this.#suspects.size;
  }

  query(engine: 'css' | 'xpath', selector: string): Match[] | 'invalid' {
    return (
      queryAll(this.#watcher.roots(), engine, selector)?.map((element) => this.#finder.match(element)) ?? 'invalid'
    );
  }

  picked(): Match[] {
    return this.#picked.splice(0).map((element) => this.#finder.match(element));
  }

  aim(id: string, purpose: 'press' | 'hover', words?: string): Aim {
    const target = this.#finder.target(id, words);
    if (!target) return { status: 'gone' };
    const aimed = this.#aimer.aim(target, purpose);
    if (purpose === 'press' && aimed.status === 'ready')
      this.#aimer.guard(target, (outcome) => this.send({ type: 'pressed', ...outcome }));
    return aimed;
  }

  watchClick(): void {
    this.#aimer.guard(undefined, (outcome) => this.send({ type: 'pressed', ...outcome }));
  }

  aimThrough(frameId: string, point: Point): Aim {
    const target = this.#finder.target(frameId);
    return target ? this.#aimer.aimThrough(target.element, point) : { status: 'gone' };
  }

  focus(id: string): boolean {
    const target = this.#finder.target(id);
    const isFocused = target !== undefined && focus(target.element);
    this.#focused = focusedElement();
    return isFocused;
  }

  focusIsSecret(): boolean {
    return [this.#focused, focusedElement()].some((field) => field !== null && isSecretField(field));
  }

  origin(): string {
    return origin;
  }

  holdsFocus(): boolean {
    return document.hasFocus() && !focusedElement()?.matches('iframe, frame, object, embed');
  }

  expectSecret(): void {
    this.releaseKeys();
    const field = focusedElement();
    if (field && isEditable(field)) markSecret(field);
  }

  settled(maxMs: number, which: 'brief' | 'all'): Promise<boolean> {
    return this.#work.settled(maxMs, which);
  }

  knowLoops(signatures: string[]): void {
    this.#work.knowLoops(signatures);
  }

  hovered(): Promise<void> {
    return this.#aimer.hovered();
  }

  leaveField(): boolean {
    const field = this.#edited?.deref();
    if (!field || field !== focusedElement()) return false;
    this.#watcher.notePress();
    field.blur();
    return true;
  }

  returnToField(): void {
    this.#edited?.deref()?.focus({ preventScroll: true });
    this.#edited = undefined;
  }

  approachField(id: string, keepsText: boolean): { kind: FieldKind; press?: string } {
    this.#typist = this.#on(id, (element) => new Typist(element));
    const press = this.#typist?.toPress(keepsText);
    return { kind: this.#typist?.kind ?? 'native', press: press && this.#finder.match(press).id };
  }

  async startTyping(request: TypingRequest): Promise<Typing> {
    this.#watcher.notePress();
    const typing = await this.#typist?.start(request, () => this.settled(FOCUS_MS, 'brief'));
    this.#focused = focusedElement();
    return typing ?? { status: 'gone' };
  }

  selectAllKey(): string {
    return navigator.userAgent.includes('Macintosh') ? 'Meta+a' : 'Control+a';
  }

  copyFromEditor(): string {
    return this.#typist?.copy() ?? '';
  }

  pasteInEditor(text: string): void {
    this.#typist?.paste(text);
  }

  sliderState(id: string): SliderState | undefined {
    return this.#on(id, sliderState);
  }

  focusSlider(id: string): boolean {
    const slider = this.#on(id, sliderIn);
    slider?.focus();
    this.#focused = focusedElement();
    return slider === this.#focused;
  }

  listsOf(id: string): string[][] {
    return (this.#on(id, listsOf) ?? []).map((list) => this.#finder.nodesIn(list));
  }

  labelledBy(id: string): string[] {
    const target = this.#finder.target(id);
    const dropdown = target && labelledBy(target.texts?.[0]?.parentElement ?? target.element);
    return dropdown ? this.#finder.nodesIn(dropdown) : [];
  }

  textBeside(id: string, words: string): string | undefined {
    const target = this.#finder.target(id);
    return target && textBeside(target, words);
  }

  openersOf(words: string): string[] {
    return openersOf(words).flatMap((it) => this.#finder.match(it).nodes[0] ?? []);
  }

  submitAlike(id: string, otherId: string): boolean {
    return this.#on(id, (one) => this.#on(otherId, (other) => submitAlike(one, other))) ?? false;
  }

  showsChoice(id: string): boolean {
    return this.#on(id, showsChoice) ?? false;
  }

  faceOf(id: string): string | undefined {
    const face = this.#on(id, faceOf);
    return face && this.#finder.match(face).id;
  }

  optionState(id: string): OptionState | undefined {
    return this.#on(id, optionState);
  }

  scrollList(optionId: string, toStart: boolean): boolean {
    return this.#on(optionId, (option) => scrollList(option, toStart)) ?? false;
  }

  listState(id: string): ListState {
    return this.#on(id, listState) ?? 'closed';
  }

  dismiss(id: string): void {
    this.#on(id, dismiss);
  }

  checkable(id: string): { id: string; state: boolean | 'mixed'; isRadio: boolean } | undefined {
    const shown: ShownState = (element) => {
      const fields = this.#patcher.sent.get(this.#finder.ownNodeId(element) ?? '')?.fields;
      return fields?.checked ?? fields?.pressed;
    };
    const box = this.#on(id, (element) => checkableOf(element, shown));
    const isRadio = box?.matches('[type=radio], [role$=radio]') === true;
    return box && { id: this.#finder.match(box).id, state: checkedState(box, shown), isRadio };
  }

  dropAt(dragged: string | null, onto: string, aimed: Point, place: 'before' | 'after' | null): Drop | undefined {
    const target = this.#finder.target(onto);
    return (
      target && dropAt(dragged === null ? undefined : this.#finder.target(dragged), target, aimed, place ?? undefined)
    );
  }

  guardKeys(fieldIsHere: boolean): void {
    const field = fieldIsHere && this.#focused instanceof HTMLElement ? this.#focused : undefined;
    this.#keys.arm(field, this.#typist?.placeCaret.bind(this.#typist));
  }

  checkKey(more: boolean): KeyOutcome {
    // The next key may open a dialog, behind which nothing can be pushed.
    if (!more) this.flush();
    return { ...this.#keys.check(more), kept: this.#typist?.kept() ?? 'text' };
  }

  releaseKeys(): void {
    this.#keys.disarm();
    this.#typist = undefined;
    this.#focused = null;
  }

  choose(id: string, option: string, isExact: boolean): Choice {
    const target = this.#finder.target(id);
    this.#watcher.notePress();
    if (!target) return { status: 'gone' };
    const choice = choose(target.element, option, isExact);
    return choice.status === 'not-select' ? { status: widgetOf(target.element) } : choice;
  }

  scroll(id: string | null, by: Point): boolean {
    this.#watcher.notePress();
    return scrollBy(id === null ? undefined : this.#finder.target(id)?.element, by);
  }

  partialLists(): ScrollableList[] {
    return this.#lists.scrollable();
  }

  scan(id: string, skip: number, maxMs: number): Promise<WireScan | undefined> {
    return this.#lists.scan(id, skip, maxMs);
  }

  seek(id: string, words: string, maxMs: number): Promise<number> {
    return this.#lists.seek(id, words, maxMs);
  }

  survey(beyondViewport: boolean, withSpots: boolean): Surveyed[] {
    return survey(
      beyondViewport ? this.#mirror.all.values() : this.#onScreen,
      this.#patcher.sent,
      beyondViewport,
      withSpots,
    );
  }

  reveal(id: string): Box | undefined {
    const target = this.#finder.target(id);
    return target && reveal(target.element);
  }

  hideCaret(hidden: boolean): void {
    hideCaret(hidden);
  }

  audit(): Promise<Audit> {
    return audit((element) => this.#finder.nodeOf(element));
  }

  auditAsRead(): Promise<Audit | undefined> {
    return auditWhenIdle(
      (element) => this.#finder.nodeOf(element),
      () => !this.#edits.isAsRead,
    );
  }

  messageLooks(ids: string[], fresh: string[]): MessageLook[] {
    const looks = new MessageLooks(this.#finder, this.#patcher.sent, new Set(fresh));
    return ids.map((id) => looks.of(id));
  }

  selectorOf(id: string, kind: string): string | undefined {
    const target = this.#finder.target(id);
    return target && selectorOf(target.element, kind);
  }

  noteShown(since: number): void {
    this.#input?.noteShown(since, this.#watcher.roots());
  }

  forgetArrivals(): void {
    this.#mirror.arrivals.clear();
  }

  dropListeners(nodeIds: number[]): number {
    const nodes = nodeIds.flatMap((id) => this.#listening.get(id)?.deref() ?? []);
    this.#setListeners(nodes, false);
    return nodeIds.filter((id) => this.#listening.delete(id)).length;
  }

  stop(): void {
    // A window that has been handed on to another document is still watched.
    if (this.document === document) this.#work.release();
    this.#stopped.abort();
    this.#aimer.disarm();
    clearTimeout(this.#pushTimer);
  }

  // The rest of the public methods take or give DOM objects, which only CDP can carry.

  shadowSuspects(): Element[] {
    return this.#suspects.take();
  }

  arrivals(): Node[] {
    return this.#mirror.arrivals.take();
  }

  adoptRoots(...roots: ShadowRoot[]): void {
    this.#work.cause(NO_NEWS);
    for (const root of roots) {
      rememberClosedRoot(root);
      this.#watcher.mark(root.host, 'deep', 'unknown');
    }
  }

  /** Returns how many of the nodes are this document's. Those that have gone are null. */
  addListeners(nodeIds: number[], ...nodes: (Node | null)[]): number {
    const own = nodeIds.flatMap((id, at) => {
      const node = nodes[at];
      if (!node || (node.ownerDocument ?? node) !== document) return [];
      this.#listening.set(id, new WeakRef(node));
      return node;
    });
    this.#setListeners(own, true);
    return own.length;
  }

  idOf(element: Element): string {
    // A driver may act in a frame while this document is still being parsed, and so has sent no tree to hang it in.
    if (this.#input && !this.#finder.ownNodeId(element)) this.flush();
    return idOf(element);
  }

  prose(): ProsePart[] {
    return proseOf(this.#mirror.root, this.#patcher.sent);
  }

  styleFacts(id: string, names: string[]): StyleFacts | undefined {
    return this.#on(id, (element) => styleFacts(element, names));
  }

  elementOf(id: string): Element | undefined {
    return this.#finder.target(id)?.element;
  }

  fileInput(id: string): Element | undefined {
    const element = this.#finder.target(id)?.element;
    return (
      element && fieldIn(element, (it): it is HTMLInputElement => it instanceof HTMLInputElement && it.type === 'file')
    );
  }

  #on<Result>(id: string, task: (element: Element) => Result): Result | undefined {
    const target = this.#finder.target(id);
    return target && task(target.element);
  }

  #setListeners(nodes: readonly Node[], listening: boolean): void {
    // The patch that follows is no timer's doing.
    this.#work.cause(NO_NEWS);
    this.#watcher.update();
    for (const node of nodes) if (node instanceof Element) this.#mirror.setListener(node, listening);
  }

  #watchInput(): InputObserver {
    return new InputObserver({
      signal: this.#stopped.signal,
      send: (message) => this.send(message),
      flush: () => this.flush(),
      read: (since) => this.read(since),
      begin: () => this.begin(),
      nodeIdOf: (found) => {
        const element = (found.closest('a, button') ? undefined : found.closest('label')?.control) ?? found;
        const { nodes } = this.#finder.match(element);
        return this.#finder.ownNodeId(element) ?? (nodes.length === 1 ? nodes[0] : undefined);
      },
      withholding: (task) => {
        const [send, messages]: [typeof this.send, ProbeMessage[]] = [this.send, []];
        this.send = (message) => messages.push(message);
        try {
          task();
        } finally {
          this.send = send;
        }
        return messages;
      },
    });
  }

  /** The script in the page's own world tells of these. */
  #watchUnobservable(): void {
    const on = <Target>(name: string, listener: (target: Target) => void): void =>
      performance.addEventListener(
        this.channel + name,
        (event) => listener((event as FocusEvent).relatedTarget as Target),
        { signal: this.#stopped.signal },
      );
    for (const kind of CANVAS_KINDS)
      on<unknown>(DRAWN + kind, (canvas) => {
        if (canvas instanceof HTMLCanvasElement) this.#unseen.noteDrawing(canvas, this.#work.causeOfDrawing(), kind);
      });
    on<ShadowRoot>(ROOT_ATTACHED, (root) => {
      if (root.mode === 'closed') rememberClosedRoot(root);
      if (!this.#mirror.recordOf(root.host)) return;
      this.#watcher.mark(root.host, 'deep', this.#work.cause());
      this.#pushSoon();
    });
  }

  #causeOfChange(change: Significance | undefined): Cause {
    const cause = this.#work.cause(change);
    if (this.#pacer.noteChange(cause !== 'self')) this.#unseen.noteUnchecked('brief messages');
    return cause;
  }

  #onRead(record: ElementRecord, cause: Cause): void {
    this.#unseen.noteRead(record, cause);
    if (this.#isFlattened || record.level <= MAX_CONTAINER_DEPTH || record.element.childNodes.length < 2) return;
    this.#isFlattened = true;
    this.send({ type: 'notice', message: `nesting deeper than ${MAX_CONTAINER_DEPTH} levels is shown flat` });
  }

  #listen(): void {
    const options = { capture: true, passive: true, signal: this.#stopped.signal };
    this.#keys.listen(this.#stopped.signal);
    this.#watcher.listen(window);
    addEventListener('scroll', this.#onScroll, options);
    addEventListener('input', this.#onInput, options);
    addEventListener('pageshow', this.#onPageShow, options);
    addEventListener('DOMContentLoaded', this.#pushSoon, options);
    addEventListener(this.channel + PICK, this.#onPick, options);
  }

  readonly #onScroll = (): void => {
    this.#scrollEvents++;
  };

  /** A secret must be known before any request or message can carry it. */
  readonly #onInput = (): void => {
    const field = focusedElement();
    if (field && isEditable(field)) this.#edited = new WeakRef(field);
    if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) || !isSecretField(field)) return;
    for (const value of new Set([field.value, secretIn(field)])) this.send({ type: 'secret', value });
  };

  /** A page that comes back from the back/forward cache has kept its probe, but is a new document to Node. */
  readonly #onPageShow = ({ persisted }: PageTransitionEvent): void => {
    if (persisted) this.resend();
  };

  readonly #onPick = (event: Event): void => {
    const [element] = event.composedPath();
    if (element instanceof Element) this.#picked.push(element);
  };

  readonly #pushSoon = (): void => {
    this.#input?.reporter.noteChange();
    // Reading a document again and again as it is parsed would only slow it down.
    if ((document.readyState === 'loading' && !this.#work.begun) || this.#stopped.signal.aborted) return;
    if (this.#pushTimer !== undefined) return;
    this.#pushTimer = setTimeout(() => this.flush(), this.#pacer.restMs);
    if (this.#input) this.send({ type: 'push_due' });
  };

  #push(): void {
    const wasDue = this.#pushTimer !== undefined;
    clearTimeout(this.#pushTimer);
    this.#pushTimer = undefined;
    this.#pacer.notePush();
    this.#sendPatch();
    if (this.#input && wasDue && this.#pushTimer === undefined) this.send({ type: 'pushed' });
  }

  #sendPatch(): void {
    if (!this.#lists.allowsPatch()) return;
    const tree = this.#mirror.tree(this.#patcher.root);
    const patch = tree && this.#patcher.patchTo(tree);
    if (patch) {
      this.send({ type: 'patch', patch });
      this.#unseen.notePatch(patch);
    }
    this.#work.noteTree(patch !== undefined);
  }

  #restyledBySelf(element: Element): boolean {
    for (let record = this.#finder.nearestRecord(element); record; record = record.parent) {
      const { action = 0, pointer = 0, self = 0 } = record.restyledAt ?? {};
      if (Math.max(action, pointer, self) >= this.#mirror.serial - 1) return self > Math.max(action, pointer);
    }
    return false;
  }
}
