// Three views of a run, which follow one time slider: the arena from above, a lane for each cast, and health. A run that
// takes no time, as a turn-based game's does, has a table of its units instead.
const WIDTH = 1100;
const LEFT = 170;
const RIGHT = 20;
const ROW = 16;
const MOST_LANES = 300;
const MOST_ROWS_OF_THINGS = 12;
const MOST_UNITS_MOVED_ASIDE = 60;
const SERIES = ["#3e63dd", "#e5484d", "#30a46c", "#f5a524", "#8e4ec6", "#12a594", "#d6409f", "#978365"];
const OUTCOMES = {finished: "#30a46c", cancelled: "#f5a524", stopped: "#8e4ec6", failed: "#e5484d", open: "#8b93a5"};
const MARKS = {op: "#3e63dd", log: "#12a594", error: "#e5484d", refused: "#f5a524"};
const [TIME, X, Y, HEALTH, ALIVE] = [0, 1, 2, 3, 4];

const span = data.end || 1 / data.fps;
const timeX = (time) => LEFT + (Math.min(time, span) / span) * (WIDTH - LEFT - RIGHT);
const units = data.entities.filter((entity) => entity.team !== undefined);
const objects = new Map(data.entities.filter((entity) => entity.team === undefined).map((e) => [e.name, e]));
const followers = [];  // Each is called with the slider's time.

function shortened(text, length) {
  const characters = [...text];
  return characters.length > length ? characters.slice(0, length - 1).join("") + "…" : text;
}

function show(value) {
  if (Array.isArray(value)) return `[${value.map(show).join(", ")}]`;
  return typeof value === "number" ? rounded(value) : String(value ?? "none");
}

function describe(line) {
  if (line.type === "op") {
    const words = [line.op, ...Object.entries(line.args).map(([name, value]) => `${name}=${show(value)}`)];
    return words.join(" ") + ("result" in line ? ` -> ${show(line.result)}` : "");
  }
  if (line.type === "log") return ["log", line.text ?? "", "value" in line ? show(line.value) : ""].join(" ");
  if (line.type === "error") return `error: ${line.message} (${line.file}:${line.line})`;
  if (line.type === "release") return `release ${line.thing} (${line.op}): ${line.reason}`;
  if (line.type === "end") return `end: ${line.outcome}`;
  if (line.type !== "refused") return line.type;
  return [`${line.spell} refused`, line.reason, line.why ?? line.message].filter(Boolean).join(": ");
}

// ---- From the timeline's lines to casts and their things ----

// Until its release is heard, a thing ends when the arena ended it, or else with the run.
function thingOf(line) {
  const last = objects.get(line.thing)?.track.at(-1);
  let end = last && !last[ALIVE] ? last[TIME] : data.end;
  if (line.op === "play_sfx") end = Math.min(line.time + 1, data.end);
  return {line, start: line.time, end, reason: "open"};
}

function readCasts() {
  const casts = new Map();
  const things = new Map();
  for (const line of data.lines) {
    if (line.type === "start") {
      casts.set(line.cast, {line, end: data.end, outcome: "open", marks: [], things: [], moments: new Set()});
    }
    const cast = casts.get(line.cast);
    if (!cast) continue;
    cast.moments.add(line.time);
    if (line.type in MARKS) cast.marks.push(line);
    if (line.type === "op" && line.thing) cast.things.push(things.set(line.thing, thingOf(line)).get(line.thing));
    if (line.type === "release") Object.assign(things.get(line.thing) ?? {}, {end: line.time, reason: line.reason});
    if (line.type === "end") Object.assign(cast, {end: line.time, outcome: line.outcome});
  }
  return {casts: [...casts.values()], things};
}

const {casts, things} = readCasts();

// ---- Charts over time ----

function addTimeAxis(chart, height) {
  chart.setAttribute("viewBox", `0 0 ${WIDTH} ${height}`);
  for (const time of roundNumbers(0, span, 10)) {
    chart.prepend(svg(chart, "line", {x1: timeX(time), x2: timeX(time), y1: 18, y2: height, class: "rule"}));
    svg(chart, "text", {x: timeX(time), y: 12, class: "faint", "text-anchor": "middle"}, `${rounded(time)} s`);
  }
  const cursor = svg(chart, "line", {y1: 18, y2: height, class: "cursor"});
  followers.push((time) => ["x1", "x2"].forEach((name) => cursor.setAttribute(name, timeX(time))));
}

function addLegend(entries) {
  const legend = html(document.body, "p", {class: "legend"});
  for (const [label, colour] of entries) {
    const entry = html(legend, "span");
    html(entry, "b", {style: `color: ${colour}`}, "■ ");
    entry.append(label);
  }
}

function drawBar(chart, start, end, y, colour, label, tip) {
  const width = Math.max(timeX(end) - timeX(start), 2);
  const bar = withTip(svg(chart, "g"), tip);
  svg(bar, "rect", {x: timeX(start), y: y + 1, width, height: ROW - 2, rx: 3, fill: colour, opacity: 0.3});
  const room = Math.floor((width - 14) / 6);
  if (room >= 4) svg(bar, "text", {x: timeX(start) + 9, y: y + ROW - 4, class: "faint"}, shortened(label, room));
}

// Lines that fall on the same spot share a mark, whose tip lists them.
function drawMarks(chart, lines, y) {
  const spots = new Map();
  for (const line of lines) {
    const x = Math.round(timeX(line.time));
    if (!spots.has(x)) spots.set(x, []);
    spots.get(x).push(line);
  }
  for (const [x, group] of spots) {
    const type = ["error", "op", "log", "refused"].find((kind) => group.some((line) => line.type === kind));
    const tips = group.slice(0, 20).map((line) => `${rounded(line.time)} s: ${describe(line)}`);
    const mark = svg(chart, "circle", {cx: x, cy: y + ROW / 2, r: 4.5, fill: MARKS[type]});
    withTip(mark, tips.join("\n") + (group.length > tips.length ? "\n…" : ""));
  }
}

// Steps take no time, so all that lies between two moments of a cast is waiting.
function drawWaits(chart, cast, y) {
  const colour = OUTCOMES[cast.outcome];
  const ending = cast.outcome === "open" ? "still running" : cast.outcome;
  drawBar(chart, cast.line.time, cast.end, y, colour, "", `${cast.line.spell}: ${ending} at ${rounded(cast.end)} s`);
  const moments = [...cast.moments.add(cast.end)];
  moments.slice(1).forEach((end, index) => {
    const wait = `waits ${rounded(end - moments[index])} s`;
    if (timeX(end) - timeX(moments[index]) < 6 * wait.length + 14) return;
    const x = timeX((moments[index] + end) / 2);
    svg(chart, "text", {x, y: y + ROW - 4, class: "faint", "text-anchor": "middle"}, wait);
  });
}

// Returns how many rows they took.
function drawThings(chart, cast, y) {
  const freeFrom = [];
  for (const thing of cast.things) {
    let row = freeFrom.findIndex((x) => x <= timeX(thing.start));
    if (row < 0) row = Math.min(freeFrom.length, MOST_ROWS_OF_THINGS - 1);
    freeFrom[row] = Math.max(freeFrom[row] ?? 0, timeX(thing.end) + 3);
    const label = `${thing.line.thing} ${describe(thing.line)}`;
    const ending = thing.reason === "open" ? "not released" : `released as ${thing.reason}`;
    const tip = `${label}\n${rounded(thing.start)} to ${rounded(thing.end)} s, ${ending}`;
    drawBar(chart, thing.start, thing.end, y + row * ROW, OUTCOMES[thing.reason], label, tip);
  }
  return freeFrom.length;
}

function drawLanes() {
  html(document.body, "h2", {}, "Casts");
  html(document.body, "p", {}, "Each cast, with its things below it. Point at a mark or a bar for its details.");
  const {open, ...ended} = OUTCOMES;
  addLegend([...Object.entries(MARKS).slice(0, 2), ...Object.entries(ended), ["not released", open]]);
  const chart = svg(document.body, "svg", {id: "lanes"});
  let y = 24;
  const addLabel = (text) => withTip(svg(chart, "text", {x: 0, y: y + ROW - 4}, shortened(text, 24)), text);
  for (const cast of casts.slice(0, MOST_LANES)) {
    addLabel(`${cast.line.cast} ${cast.line.spell}`);
    drawWaits(chart, cast, y);
    drawMarks(chart, cast.marks, y);
    y += ROW * (1 + drawThings(chart, cast, y + ROW)) + 10;
    svg(chart, "line", {x1: 0, x2: WIDTH, y1: y - 5, y2: y - 5, class: "rule"});
  }
  const refusals = data.lines.filter((line) => line.type === "refused");
  if (refusals.length > 0) {
    addLabel("refused");
    drawMarks(chart, refusals, y);
    y += ROW;
  }
  addTimeAxis(chart, y);
  if (casts.length > MOST_LANES) {
    html(document.body, "p", {class: "notice"}, `These are the first ${MOST_LANES} of ${casts.length} casts.`);
  }
}

function drawHealth() {
  const HEIGHT = 220;
  html(document.body, "h2", {}, "Health");
  addLegend(units.slice(0, 40).map((unit, index) => [shortened(unit.name, 40), SERIES[index % SERIES.length]]));
  const chart = svg(document.body, "svg", {id: "health"});
  const most = units.reduce((high, unit) => Math.max(high, unit.maxHealth, unit.health), 1);
  const healthY = (health) => HEIGHT - 8 - (health / most) * (HEIGHT - 40);
  for (const health of roundNumbers(0, most, 5)) {
    const y = healthY(health);
    svg(chart, "line", {x1: LEFT, x2: WIDTH - RIGHT, y1: y, y2: y, class: "rule"});
    svg(chart, "text", {x: LEFT - 8, y: y + 4, class: "faint", "text-anchor": "end"}, rounded(health));
  }
  units.forEach((unit, index) => {
    const steps = unit.track.map((sample) => `H${timeX(sample[TIME])}V${healthY(sample[HEALTH])}`).join("");
    const d = `M${LEFT},${healthY(unit.health)}${steps}${unit.track.at(-1)[ALIVE] ? `H${timeX(span)}` : ""}`;
    const line = svg(chart, "path", {d, fill: "none", stroke: SERIES[index % SERIES.length], "stroke-width": 2});
    withTip(line, `${unit.name}: ${rounded(unit.health)} to ${rounded(unit.track.at(-1)[HEALTH])}`);
  });
  addTimeAxis(chart, HEIGHT);
}

// ---- The arena from above ----

// It holds every place of a unit, and as much of the objects' flight as leaves the units easy to see.
function frameOfArena(height) {
  const extent = (entities, axis) => entities.flatMap((entity) => entity.track).reduce(
      ([low, high], sample) => [Math.min(low, sample[axis]), Math.max(high, sample[axis])], [Infinity, -Infinity]);
  const [[left, right], [bottom, top]] = [X, Y].map((axis) => {
    const [low, high] = units.length > 0 ? extent(units, axis) : [0, 0];
    const [farLow, farHigh] = extent(data.entities, axis);
    const slack = Math.max((high - low) / 2, 6);
    return [Math.max(Math.min(low, farLow), low - slack) - 2, Math.min(Math.max(high, farHigh), high + slack) + 2];
  });
  const scale = Math.min(WIDTH / (right - left), height / (top - bottom));
  const [midX, midY] = [(left + right) / 2, (bottom + top) / 2];
  return {
    scale,
    x: (value) => WIDTH / 2 + (value - midX) * scale,
    y: (value) => height / 2 - (value - midY) * scale,
    xs: roundNumbers(midX - WIDTH / 2 / scale, midX + WIDTH / 2 / scale, 18),
    ys: roundNumbers(midY - height / 2 / scale, midY + height / 2 / scale, (18 * height) / WIDTH),
  };
}

function teamColours() {
  const colours = new Map([["blue", SERIES[0]], ["red", SERIES[1]]]);
  for (const {team} of units) if (!colours.has(team)) colours.set(team, SERIES[colours.size % SERIES.length]);
  return colours;
}

function drawUnit(layer, unit, sample, [x, y], colour) {
  const shape = svg(layer, "g", {transform: `translate(${x},${y})`, opacity: sample[ALIVE] ? 1 : 0.3});
  withTip(shape, `${unit.name} (${unit.team}): ${rounded(sample[HEALTH])} of ${rounded(unit.maxHealth)}`);
  svg(shape, "circle", {r: 8, fill: colour});
  svg(shape, "rect", {x: -16, y: -17, width: 32, height: 4, fill: OUTCOMES.open, opacity: 0.4});
  const share = Math.min(sample[HEALTH] / unit.maxHealth || 0, 1);
  svg(shape, "rect", {x: -16, y: -17, width: 32 * share, height: 4, fill: OUTCOMES.finished});
  svg(shape, "text", {y: 23, "text-anchor": "middle"}, shortened(unit.name, 16));
}

// Moves a unit aside until its name is clear of those that are drawn already.
function freePlace([x, y], name, taken) {
  const half = Math.max([...shortened(name, 16)].length * 4.5, 18) + 3;
  const isFree = (atX, atY) => taken.every((o) => Math.abs(o.x - atX) >= o.half + half || Math.abs(o.y - atY) >= 46);
  for (const row of [0, 1, -1, 2, -2, 3, -3]) {
    for (let tries = 0; tries < 80; ++tries) {
      const [atX, atY] = [x + Math.ceil(tries / 2) * (tries % 2 ? 12 : -12), y + row * 46];
      if ((tries > 0 && (atX < half || atX > WIDTH - half)) || !isFree(atX, atY)) continue;
      taken.push({x: atX, y: atY, half});
      return [atX, atY];
    }
  }
  return [x, y];
}

function drawObject(layer, object, [x, y], scale) {
  const made = things.get(object.name)?.line;
  const r = Math.max((Number(made?.args.radius) || 0) * scale, 3);
  const shape = svg(layer, "circle", {cx: x, cy: y, r, fill: SERIES[3], "fill-opacity": 0.35, stroke: SERIES[3]});
  withTip(shape, `${object.name} ${made ? describe(made) : ""}`);
}

function drawArena() {
  const HEIGHT = 340;
  html(document.body, "h2", {}, "From above");
  const chart = svg(document.body, "svg", {id: "arena", viewBox: `0 0 ${WIDTH} ${HEIGHT}`});
  const frame = frameOfArena(HEIGHT);
  svg(chart, "rect", {width: WIDTH, height: HEIGHT, class: "band"});
  for (const x of frame.xs) {
    svg(chart, "line", {x1: frame.x(x), x2: frame.x(x), y1: 0, y2: HEIGHT, class: "rule"});
    svg(chart, "text", {x: frame.x(x) + 3, y: HEIGHT - 4, class: "faint"}, rounded(x));
  }
  for (const y of frame.ys) {
    svg(chart, "line", {x1: 0, x2: WIDTH, y1: frame.y(y), y2: frame.y(y), class: "rule"});
    svg(chart, "text", {x: 3, y: frame.y(y) - 3, class: "faint"}, rounded(y));
  }

  const layer = svg(chart, "g");
  const colours = teamColours();
  followers.push((time) => {
    layer.replaceChildren();
    const taken = [];
    for (const entity of [...objects.values(), ...units]) {
      const sample = entity.track.findLast((candidate) => candidate[TIME] <= time + 0.25 / data.fps);
      if (!sample) continue;
      const place = [frame.x(sample[X]), frame.y(sample[Y])];
      if (entity.team !== undefined) {
        const [x, y] = taken.length < MOST_UNITS_MOVED_ASIDE ? freePlace(place, entity.name, taken) : place;
        layer.prepend(svg(layer, "line", {x1: place[0], y1: place[1], x2: x, y2: y, stroke: OUTCOMES.open}));
        drawUnit(layer, entity, sample, [x, y], colours.get(entity.team));
      } else if (sample[ALIVE]) {
        drawObject(layer, entity, place, frame.scale);
      }
    }
  });
}

function drawUnitTable() {
  html(document.body, "h2", {}, "Units");
  const table = html(document.body, "table", {id: "units"});
  const addRow = (tag, cells) => {
    const row = html(table, "tr");
    cells.forEach((text, column) => html(row, tag, column < 2 ? {class: "words"} : {}, text));
  };
  addRow("th", ["unit", "team", "health before", "after"]);
  for (const unit of units) {
    const last = unit.track.at(-1);
    addRow("td", [unit.name, unit.team, rounded(unit.health), last[ALIVE] ? rounded(last[HEALTH]) : "gone"]);
  }
}

// ---- The slider ----

// Returns the function that moves the slider to the tick of a time.
function addControls() {
  const lastTick = Math.round(data.end * data.fps);
  const controls = html(document.body, "div", {class: "controls"});
  const button = html(controls, "button", {}, "Play");
  const slider = html(controls, "input", {type: "range", min: 0, max: lastTick, value: 0, "aria-label": "Time"});
  const readout = html(controls, "output");
  let timer = null;

  function update() {
    const time = lastTick > 0 ? (slider.value / lastTick) * data.end : 0;
    readout.textContent = `${time.toFixed(3)} s, tick ${slider.value}`;
    for (const follow of followers) follow(time);
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    button.textContent = "Play";
  }

  function play() {
    const firstTick = Number(slider.value) % lastTick || 0;
    const began = performance.now();
    button.textContent = "Pause";
    timer = setInterval(() => {
      slider.value = firstTick + ((performance.now() - began) / 1000) * data.fps;
      update();
      if (Number(slider.value) === lastTick) pause();
    }, 16);
  }

  button.addEventListener("click", () => (timer === null ? play() : pause()));
  slider.addEventListener("input", () => {
    pause();
    update();
  });
  return (time) => {
    pause();
    slider.value = Math.ceil(time * data.fps - 1e-6);
    update();
  };
}

html(document.body, "p", {}, `${rounded(data.end)} s at ${data.fps} ticks a second, with seed ${data.seed}.`);
if (data.cutShort) html(document.body, "p", {class: "notice"}, "The run is too big for one page. This is its start.");
if (data.end === 0) {
  drawUnitTable();
  drawLines(() => {});
} else {
  const showTime = addControls();
  drawArena();
  if (data.trace) drawLines(showTime);
  drawLanes();
  drawHealth();
  if (!data.trace) drawLines(showTime);
  showTime(0);
}
