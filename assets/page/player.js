// Replays a recording that draw/export/page.py has made. It knows no algorithm.
"use strict";

const OPENED = 1;
const byId = (id) => document.getElementById(id);

function element(name, text) {
  const made = document.createElement(name);
  made.textContent = text;
  return made;
}

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

class Pane {
  constructor(recording, index, onAnswer) {
    Object.assign(this, { recording, index, onAnswer, cells: new Map(), undo: [], shown: new Map() });
    this.root = byId("pane").content.firstElementChild.cloneNode(true);
    const [width, height] = recording.size;
    const svg = this.find("svg");
    svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
    svg.style.setProperty("--full-width", `${width}px`);
    svg.addEventListener("click", (event) => this.pick(svg, event));
    this.write(this.find(".ground"), recording.grounds[index][0]);
    this.write(this.find(".markings"), recording.grounds[index][1]);
    for (const details of this.root.querySelectorAll("details")) details.open = recording.grounds.length === 1;
  }

  find(selector) {
    return this.root.querySelector(selector);
  }

  // The texts that are written as markup were escaped when the page was made.
  write(target, number) {
    if (this.shown.get(target) !== number) target.innerHTML = this.recording.texts[number] ?? "";
    this.shown.set(target, number);
  }

  // Sets some cells, and returns the changes that would put them back.
  change(changes) {
    return changes.map(([number, ...now]) => {
      if (!this.cells.has(number)) {
        const groups = [".fills", ".labels"].map((layer) =>
          this.find(layer).appendChild(document.createElementNS(this.find("svg").namespaceURI, "g")));
        this.cells.set(number, { groups, drawn: [0, -1, -1] });
      }
      const cell = this.cells.get(number);
      const before = cell.drawn;
      cell.drawn = now;
      return [number, ...before];
    });
  }

  show(step, isQuiz) {
    const { frames, texts } = this.recording;
    while (this.undo.length <= step) this.undo.push(this.change(frames[this.undo.length].panes[this.index].cells));
    while (this.undo.length > step + 1) this.change(this.undo.pop());
    for (const { groups, drawn } of this.cells.values()) groups.forEach((group, place) => this.write(group, drawn[place + 1]));

    const frame = (this.frame = frames[step].panes[this.index]);
    this.root.querySelectorAll(".layer").forEach((layer, place) => this.write(layer, frame.layers[place]));
    this.write(this.find("h2"), frame.title);
    this.write(this.find(".sentence"), frame.sentence);
    const code = JSON.parse(texts[frame.code]).map(([number, line], place) => {
      const item = Object.assign(element("li", line), { value: number });
      if (place + 1 === frame.line) item.setAttribute("aria-current", "step");
      return item;
    });
    this.find(".pseudocode ol").replaceChildren(...code);
    this.find(".pseudocode").hidden = !code.length;
    this.find(".legend").hidden = !frame.open;
    this.find(".open-list").hidden = isQuiz || !frame.open;
    this.find(".question").hidden = !(isQuiz && frame.open);
    if (frame.open) isQuiz ? this.ask(frame.quiz) : this.list(frame.open);
  }

  list([count, ...numbers]) {
    const rows = numbers.map((number) => JSON.parse(this.recording.texts[number]));
    const some = count > rows.length - 1 ? `, of which the first ${rows.length - 1}` : "";
    this.find(".open-list summary").textContent = `Open list: ${count}${some}`;
    this.find(".open-list table").replaceChildren(...rows.map((values, place) => {
      const row = element("tr", "");
      row.append(...values.map((value) => element(place ? "td" : "th", value)));
      return row;
    }));
    const [, rank, ...others] = rows[0];
    const places = { g: "g above", h: "h below" };
    const where = this.recording.names ? `Beneath a node: ${rank}` : [`In a cell: ${rank}`, ...others.map((name) => places[name])].join(", ");
    this.find(".key-values").textContent = where;
  }

  ask(quiz) {
    const hadFocus = this.find(".choices").contains(document.activeElement);
    const open = Array.isArray(quiz) ? [...this.cells].filter(([, cell]) => cell.drawn[0] === OPENED) : [];
    this.choices = [...new Set([...open.map(([number]) => number), ...(quiz[3] ?? [])])].sort((a, b) => a - b);
    this.write(this.find(".rule"), Array.isArray(quiz) ? quiz[0] : quiz);
    this.find(".verdict").replaceChildren();
    this.find(".choices").replaceChildren(...this.choices.map((number) => {
      const { names, width } = this.recording;
      const button = element("button", names ? names[number] : `(${number % width}, ${Math.floor(number / width)})`);
      button.addEventListener("click", () => this.answer(number));
      return button;
    }));
    if (hadFocus) this.find(".choices button")?.focus();
  }

  pick(svg, event) {
    if (this.find(".question").hidden || !this.choices.length) return;
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    const gaps = this.recording.centres.map(([x, y]) => Math.hypot(x - point.x, y - point.y));
    this.answer(gaps.reduce((nearest, gap, number) => (gap < gaps[nearest] ? number : nearest), 0));
  }

  answer(number) {
    const [, hint, solution, right] = this.frame.quiz;
    const { texts } = this.recording;
    const isRight = right.includes(number);
    const score = this.onAnswer(this.index, isRight);
    const why = this.choices.includes(number) ? `another has a better key. ${texts[hint]}` : "that one is not open.";
    const words = isRight ? `<b class="open">Right.</b> ${texts[solution]}` : `<b class="trap">No:</b> ${why}`;
    this.find(".verdict").innerHTML = `${words} ${score}`;
  }
}

function play(recording) {
  const last = recording.frames.length - 1;
  const firstTries = new Map();
  const panes = recording.grounds.map((_, index) => new Pane(recording, index, onAnswer));
  let step = 0;
  let timer = 0;

  const isOn = (id) => byId(id).getAttribute("aria-pressed") === "true";
  const toggle = (id) => byId(id).setAttribute("aria-pressed", !isOn(id));

  function show(wanted) {
    step = Math.max(0, Math.min(wanted, last));
    byId("timeline").value = step;
    byId("caption").innerHTML = recording.texts[recording.frames[step].caption];
    for (const pane of panes) pane.show(step, isOn("quiz"));
  }

  function pause() {
    timer = clearInterval(timer);
    byId("play").textContent = "Play";
  }

  function go(wanted) {
    pause();
    show(wanted);
  }

  function playOrPause() {
    if (timer) return pause();
    if (step === last) show(0);
    const stride = Math.ceil(last / 600);
    timer = setInterval(() => (step < last ? show(step + stride) : pause()), Math.max(50, Math.min(600, 30000 / last)));
    byId("play").textContent = "Pause";
  }

  function onAnswer(pane, isRight) {
    const key = `${pane} ${step}`;
    if (!firstTries.has(key)) firstTries.set(key, isRight);
    if (isRight) go(step + 1);
    return `${[...firstTries.values()].filter(Boolean).length} of ${firstTries.size} right at the first try.`;
  }

  const actions = {
    first: () => go(0),
    back: () => go(step - 1),
    play: playOrPause,
    forward: () => go(step + 1),
    last: () => go(last),
    zoom: () => { toggle("zoom"); byId("panes").classList.toggle("zoomed"); },
    quiz: () => { toggle("quiz"); go(step === last ? 0 : step); },
  };
  const keys = { Home: "first", ArrowLeft: "back", PageUp: "back", " ": "play", ArrowRight: "forward", PageDown: "forward", End: "last", z: "zoom", q: "quiz" };
  for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
  document.addEventListener("keydown", (event) => {
    const id = keys[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    const pressesControl = event.key === " " && event.target.matches("button, summary");
    if (!id || byId(id).hidden || pressesControl || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    actions[id]();
  });
  byId("timeline").max = last;
  byId("timeline").addEventListener("input", (event) => go(Number(event.target.value)));
  byId("quiz").hidden = !recording.frames[0].panes.some((pane) => pane.open);
  byId("panes").classList.toggle("many", panes.length > 1);
  byId("panes").append(...panes.map((pane) => pane.root));
  show(0);
}

unpack(byId("recording").textContent).then(play);
