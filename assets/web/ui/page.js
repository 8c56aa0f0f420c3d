// The page's parts, and the order in which they are drawn.

/** @import { Position as Point } from "../generated/messages" */
/** @import { Board } from "../session/board.js" */
/** @import { Session } from "../session/session.js" */
import { Alarm } from "./alarm.js";
import { BackButton } from "./back.js";
import { Brush } from "./brush.js";
import { Cursor } from "./cursor.js";
import { Dock } from "./dock.js";
import { Finale } from "./finale.js";
import { Gestures } from "./gestures.js";
import { Greeting } from "./greeting.js";
import { bindKeys } from "./keys.js";
import { DESKTOP, Layout } from "./layout.js";
import { Menu } from "./menu.js";
import { Navigation } from "./navigation.js";
import { Notices } from "./notices.js";
import { People } from "./people.js";
import { Quiz } from "./quiz.js";
import { offerSharing } from "./share.js";
import { Sheet } from "./sheet.js";
import { Stage } from "./stage.js";
import { guardTaps, wasMeant } from "./taps.js";
import { TemplateTools } from "./template-tools.js";
import { TeamMenu } from "./team-menu.js";
import { Timeline } from "./timeline.js";
import { Toolbar } from "./toolbar.js";
import { View } from "./view.js";

export class Page {
  view = new View();
  /** @type {Board} */
  #board;
  #isScheduled = false;
  /** What was in view before the timeline opened. @type {Partial<View>} */
  #presentView = {};
  /** @type {Point | null} */
  #revealed = null;
  #press = guardTaps();
  #back = new BackButton(() => this.#uncover());

  /** @param {Session} session */
  constructor(session) {
    const press = this.#press;
    this.session = session;
    this.#board = session.board;
    this.stage = new Stage(this);
    this.layout = new Layout(session, press);
    this.cursor = new Cursor(session, this.view);
    this.dock = new Dock(this);
    this.brush = new Brush(this);
    this.sheet = new Sheet(this);
    this.templateTools = new TemplateTools(session, this.view, this.cursor);
    this.teamMenu = new TeamMenu(session);
    this.timeline = new Timeline(session);
    this.finale = new Finale(session, this.timeline);
    this.toolbar = new Toolbar(this);
    this.navigation = new Navigation(session, this.view, this.cursor);
    this.people = new People(session, press, (pixel) => this.navigation.goTo(pixel));
    this.notices = new Notices(session);
    this.greeting = new Greeting(session);
    this.quiz = new Quiz(session);
    this.alarm = new Alarm(session);
    this.menu = new Menu(this);
    this.#listen();
    offerSharing(session, this.cursor);
  }

  get showsCanvas() {
    return this.session.board.canvas !== null && !this.session.contestant.isStandalone;
  }

  get canDraw() {
    const { onlyWatches, board } = this.session;
    return this.showsCanvas && !onlyWatches && !board.isOver && !this.timeline.playback;
  }

  /** The picture on screen: a past one, or the canvas. */
  get picture() {
    return this.playback?.canvas ?? this.session.board.canvas;
  }

  /** The round on screen. */
  get round() {
    return this.playback?.round ?? this.session.board.round;
  }

  get playback() {
    return this.timeline.playback ?? this.finale.playback;
  }

  openTemplateTools() {
    this.people.makeWay();
    this.cursor.select(null);
    this.templateTools.open();
  }

  /** Returns whether there was one. */
  goToWrongPixel() {
    this.templateTools.close();
    return this.cursor.goToWrongPixel();
  }

  handleTime() {
    const { isUp, subscriptions, player, ownScore } = this.session;
    this.scheduleFrame();
    this.alarm.handleTime();
    if (!isUp) return;
    if (this.canDraw && player.isJoined && !document.hidden) ownScore.refresh(player.name);
    subscriptions.ask({
      area: this.view.area,
      intent: this.canDraw && player.isJoined ? this.cursor.intent : null,
      inspected: this.canDraw ? this.cursor.selected : null,
      activity: (this.people.isShown || this.teamMenu.isOpen) && !document.hidden,
    });
  }

  scheduleFrame() {
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    requestAnimationFrame((frameMs) => {
      this.#isScheduled = false;
      this.#render(frameMs);
    });
  }

  #listen() {
    const onChange = () => this.scheduleFrame();
    new Gestures(this.stage, this.view, {
      grab: (pixel) => this.templateTools.grab(pixel) ?? this.brush.grab(pixel),
      onTap: (pixel) => this.#handleTap(pixel),
      onRightClick: (pixel) => this.canDraw && this.cursor.takeColorOf(pixel),
      onHover: (pixel) => this.cursor.hover(pixel),
      wasMeant: (event) => wasMeant(event, this.#press),
      zoomsOnTap: () => !this.templateTools.isMoving,
    });
    bindKeys(this);
    addEventListener("resize", () => (this.#revealed = null));
    for (const type of ["click", "input", "change", "resize", "pointerup"])
      addEventListener(type, onChange);
    // A button that is clicked does not take the focus, so Enter goes on placing.
    addEventListener("mousedown", (event) => {
      if (event.target instanceof Element && event.target.closest("button")) event.preventDefault();
    });
  }

  /** @param {Point} pixel */
  #handleTap(pixel) {
    const { playback } = this.timeline;
    if (playback) playback.chosen = playback.canvas?.get(pixel) === undefined ? null : pixel;
    else if (this.templateTools.isMoving) this.templateTools.moveTo(pixel);
    else if (this.canDraw) this.cursor.select(pixel);
  }

  /** @param {number} frameMs */
  #render(frameMs) {
    if (this.#board !== this.session.board) this.#handleNewBoard();
    this.cursor.dropIfOffCanvas();
    this.timeline.update();
    this.finale.update();
    const isNewMode = this.layout.update(this.timeline.playback !== null);
    if (isNewMode) this.#handleNewMode();
    this.notices.render();
    this.greeting.render();
    this.teamMenu.render();
    this.menu.render();
    this.people.render(this.layout.mode);
    this.quiz.render();
    this.templateTools.render();
    this.brush.render();
    this.sheet.render();
    this.dock.render();
    this.timeline.render();
    this.finale.render();
    this.#updateView();
    this.#keepSelectedInSight(isNewMode);
    this.toolbar.render();
    this.#back.update(
      this.menu.dialog.isOpen || this.people.isCovering || this.timeline.playback !== null,
    );
    this.stage.draw(frameMs);
    if (this.playback?.isMoving) this.scheduleFrame();
  }

  #uncover() {
    if (this.menu.dialog.isOpen) this.menu.dialog.close();
    else if (this.timeline.playback) this.timeline.toggle();
    else this.people.makeWay();
  }

  #handleNewBoard() {
    this.#board = this.session.board;
    this.session.feed.onPixel = (pixel) => this.stage.handlePixel(pixel);
    this.view.isFitted = true;
    this.cursor.handleNewBoard();
    this.sheet.handleNewBoard();
    this.templateTools.handleNewBoard();
  }

  #handleNewMode() {
    this.people.makeWay();
    const { mode } = this.layout;
    Object.assign(this.view, this.#presentView);
    this.#presentView = mode === "past" ? { ...this.view } : {};
    if (mode !== "final" && mode !== "past") return;
    this.view.isFitted = true;
    this.templateTools.close();
  }

  #updateView() {
    const canvas = this.picture;
    if (!canvas || !this.showsCanvas) return;
    this.stage.measure(canvas);
    this.navigation.update();
  }

  /**
   * The sheet that a pixel brings up may cover it. One that is panned out of sight takes the sheet away.
   * @param {boolean} isNewMode
   */
  #keepSelectedInSight(isNewMode) {
    const { selected } = this.cursor;
    if (!selected || !this.canDraw || this.#press.isDown) return;
    if (isNewMode || selected !== this.#revealed) this.view.reveal(selected, 0);
    else if (!DESKTOP.matches && !this.view.locate(selected)) this.cursor.select(null);
    this.#revealed = selected;
  }
}
