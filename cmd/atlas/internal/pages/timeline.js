// ---- Time ----

const frames = data.lastFrame + 1;

// clock cuts to tenths, as the command does.
function clock(frame) {
  const all = Math.floor(frame * 10 / data.fps), minutes = Math.floor(all / 600), seconds = (all % 600 / 10).toFixed(1).padStart(4, "0");
  return minutes < 60 ? `${minutes}:${seconds}` : `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}:${seconds}`;
}

const duration = (length) => (length < data.fps ? count(length, "frame") : clock(length));

function when(frame) {
  const mark = at(marks, frame);
  return `${clock(frame)} (frame ${frame}${mark ? `, ${mark.t}` : ""})`;
}

// ---- The data. Every list of samples, spans or events is in order of f, the frame. ----

// lastAt is the index of the last item at or before a frame, or -1.
function lastAt(items, frame) {
  let low = 0, high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (items[middle].f <= frame) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

const at = (items, frame) => items[lastAt(items, frame)];
const between = (items, from, to) => items.slice(lastAt(items, Math.ceil(from) - 1) + 1, lastAt(items, to) + 1);
const total = (events) => sum(events, (event) => 1 + (event.n ?? 0));
const bytesAt = (curve, frame) => at(curve, frame)?.bytes ?? 0;
const statesIn = (span) => data.states.filter((_, bit) => span.states >> bit & 1);

function unpack(numbers, stride, make) {
  const items = [];
  for (let i = 0, f = 0; i < numbers.length; i += stride) items.push(make(f += numbers[i], numbers[i + 1], numbers[i + 2]));
  return items;
}

function readRun(id, title) {
  const track = data.timeline[id];
  if (!track) return null;
  const curve = (numbers) => unpack(numbers, 3, (f, bytes, more) => ({f, bytes, peak: bytes + more}));
  const formats = new Map();
  for (const {texture, format} of track.lanes) formats.set(texture, (formats.get(texture) ?? new Set()).add(format));
  const lanes = track.lanes.map((lane) => {
    const kinds = [formats.get(lane.texture).size > 1 && lane.format, lane.copy > 1 && `copy ${lane.copy}`].filter(Boolean).join(", ");
    const spans = unpack(lane.spans, 2, (f, states) => ({f, states}));
    return {evictions: [], reloads: [], holders: [], ...lane, spans, name: kinds ? `${lane.texture} (${kinds})` : lane.texture};
  }).sort((a, b) => b.bytes - a.bytes);
  const reloads = lanes.flatMap((lane) => lane.reloads.map((reload) => ({...reload, t: lane.name}))).sort((a, b) => a.f - b.f);
  return {...data[id], id, title, lanes, reloads, memory: curve(track.memory), budget: curve(track.budget), misses: track.misses};
}

const recorded = readRun("recorded", "As recorded"), simulated = readRun("simulated", "With the simulated collector");
const runs = [recorded, simulated].filter(Boolean), reported = runs.at(-1);
const {marks, sceneChanges, cell} = data.timeline;
const STATE_WORDS = {drawn: "drawn", held: "held but not drawn", idle: "only cached", evicted: "freed by the collector", removed: "freed by the game"};
const REASONS = {idle: "it had been idle too long", budget: "memory was over the budget", unload: "the game unloaded it"};

// holder is the chain that keeps a lane's texture in memory, undrawn, in a frame.
function holder(lane, frame) {
  const span = at(lane.spans, frame), seen = at(lane.holders, frame);
  return span && statesIn(span).includes("held") && seen?.f >= span.f && seen.t;
}

const linksOf = (chain) => chain.split(" <- ").map((link, i) => `${i ? "which is held" : "Held"} by ${link}`);
const holders = (chain) => element("details", {className: "holders"}, element("summary", {}, "Who holds it?"), linksOf(chain).map((link) => element("div", {}, link)));

// ---- The view ----

const view = {from: 0, to: frames, left: 0, width: 0, run: data.collectorChosen ? reported : recorded, lanes: [], frame: 0, peak: false, dragFrom: null};
const xOf = (frame) => view.left + (frame - view.from) / (view.to - view.from) * view.width;
const frameAt = (x) => view.from + (x - view.left) / view.width * (view.to - view.from);
const inPlot = (x) => Math.max(view.left, Math.min(x, view.left + view.width));

function show(from, to) {
  const length = Math.min(frames, Math.max(to - from, 10));
  view.from = Math.max(0, Math.min((from + to - length) / 2, frames - length));
  view.to = view.from + length;
  redraw();
}

const inView = (frame) => frame >= view.from && frame < view.to;

function zoom(factor, around = inView(view.frame) ? view.frame : (view.from + view.to) / 2) {
  show(around - (around - view.from) * factor, around + (view.to - around) * factor);
}

const pan = (by) => show(view.from + by, view.to + by);

// select lists what is in memory in one run: at its peak, or when a frame has ended.
function select(run, frame) {
  Object.assign(view, {peak: frame === "peak", frame: frame === "peak" ? run.peakFrame : frame});
  if (run !== view.run) {
    view.run = run;
    arrange();
  }
  if (!inView(view.frame)) pan(view.frame - (view.from + view.to) / 2);
  listMoment();
  redraw();
}

function choose(run, frame) {
  select(run, frame);
  address.replace({run: run.id, frame});
}

function visit({run, frame}) {
  const wanted = runs.find(({id}) => id === run);
  if (!wanted || !(frame === "peak" || /^\d+$/.test(frame) && frame < frames)) return;
  select(wanted, frame === "peak" ? frame : Number(frame));
  if (frame !== "peak") show(view.frame - 15 * data.fps, view.frame + 15 * data.fps);
  $("chart").focus({preventScroll: true});
  $(frame === "peak" ? "moment" : "explorer").scrollIntoView({block: frame === "peak" ? "nearest" : "start"});
}

// link leads to a moment, even if the address names it already.
const link = (run, frame, text) => element("a", {href: address.of({run: run.id, frame}), onclick: () => visit({run: run.id, frame: String(frame)})}, text);

function step(direction) {
  const changes = [view.run.memory, view.run.misses, marks, sceneChanges]
    .map((items) => (direction > 0 ? items[lastAt(items, view.frame) + 1]?.f ?? frames - 1 : at(items, view.frame - 1)?.f ?? 0));
  choose(view.run, direction > 0 ? Math.min(...changes) : Math.max(...changes));
}

// ---- What is in memory ----

const OWN = "a label's or a render target's own texture";

function peakRows(run) {
  const rows = run.peakTextures.map(({texture, bytes, pixelFormat, own, line}) => {
    const lane = run.lanes.find((each) => each.texture === texture && each.format === pixelFormat && at(each.spans, run.peakFrame));
    const state = lane && statesIn(at(lane.spans, run.peakFrame))[0], live = ["drawn", "held", "idle"].includes(state);
    const about = own ? OWN : live ? STATE_WORDS[state] : "freed later in this frame";
    return {name: texture, bytes, state: live ? state : "scene", about: `${about} · ${pixelFormat} · line ${line}`, holder: lane && holder(lane, run.peakFrame)};
  });
  return {rows, rest: "smaller textures"};
}

function frameRows(run, frame) {
  const rows = run.lanes.flatMap((lane) => {
    const span = at(lane.spans, frame), states = span ? statesIn(span) : [];
    if (!states.some((state) => state !== "evicted" && state !== "removed")) return [];
    return {name: lane.name, bytes: lane.bytes, state: states[0], about: `${states.map((state) => STATE_WORDS[state]).join(", ")} · ${lane.format}`, holder: holder(lane, frame)};
  });
  return {rows: rows.sort((a, b) => b.bytes - a.bytes), rest: !cell && "labels and render targets"};
}

// amount is a run's memory in a frame, with any peak inside the frame.
function amount(run, frame) {
  const sample = at(run.memory, frame) ?? {bytes: 0};
  return sample.f === frame && sample.peak > sample.bytes ? `${size(sample.peak)} during this frame, ${size(sample.bytes)} at its end` : size(sample.bytes);
}

const bytesIn = (rows, state) => sum(rows, (row) => (row.state === state ? row.bytes : 0));

function listMoment() {
  const {run, frame, peak} = view, bytes = peak ? run.peakBytes : bytesAt(run.memory, frame);
  const {rows, rest} = peak ? peakRows(run) : frameRows(run, frame);
  const left = bytes - sum(rows, (row) => row.bytes);
  if (rest && left > 0) rows.push({name: rest, bytes: left, state: "scene"});
  $("moment-title").textContent = peak ? `The peak of ${size(bytes)}` : `In memory: ${amount(run, frame)}`;
  $("moment-about").replaceChildren(`${run.title}, at ${when(frame)}. `, peak ? "" : link(run, "peak", "Back to the peak"));
  $("moment-states").replaceChildren(...["drawn", "held", "idle"].filter((state) => bytesIn(rows, state) > 0)
    .map((state) => element("li", {className: state}, element("b", {}, size(bytesIn(rows, state))), ` ${STATE_WORDS[state]}`)));
  const largest = rows.reduce((most, row) => Math.max(most, row.bytes), 1);
  $("moment-list").replaceChildren(...rows.map((row) => {
    const bar = element("i", {className: row.state});
    bar.style.width = `${100 * row.bytes / largest}%`;
    return element("li", {}, element("span", {}, row.name), element("b", {}, size(row.bytes)), bar,
      row.about && element("small", {}, row.about), row.holder && holders(row.holder));
  }));
}

// ---- Drawing ----

const ROW = 20; // pixels
const REACH = 5; // how near the pointer must be to an event
const STRIPS = [
  {title: "scenes", color: "scene", events: sceneChanges},
  {title: "reloads", color: "reload", events: simulated?.reloads ?? []},
  {title: "misses", color: "miss", events: reported.misses},
].filter(({events}) => events.length > 0);
const PLOT = {top: 54, bottom: 214, axis: 226 + 14 * STRIPS.length};
let colors, queued = false;

function redraw() {
  if (!queued) requestAnimationFrame(draw);
  queued = true;
}

function draw() {
  queued = false;
  const style = getComputedStyle(document.body);
  const names = ["text", "faint", "grid", "card", "font", "recorded", "simulated", "budget", "limit", "scene", "mark", "reload", "miss", ...data.states];
  colors = Object.fromEntries(names.map((name) => [name, style.getPropertyValue(`--${name}`)]));
  $("rows").style.height = `${view.lanes.length * ROW}px`;
  const width = $("scroller").clientWidth, longestName = reported.lanes.reduce((most, lane) => Math.max(most, lane.name.length), 0);
  view.left = Math.round(Math.max(70, Math.min(width / 4, 20 + 7 * longestName)));
  view.width = width - view.left - 8;
  drawChart(prepare($("chart"), width, PLOT.axis + 10));
  drawLanes(prepare($("lanes"), width, $("scroller").clientHeight));
  refreshTip();
}

function prepare(canvas, width, height) {
  Object.assign(canvas, {width: width * devicePixelRatio, height: height * devicePixelRatio});
  Object.assign(canvas.style, {width: `${width}px`, height: `${height}px`});
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  return Object.assign(pen, {font: `12px ${colors.font}`, textBaseline: "middle"});
}

function box(pen, color, x, y, width, height, globalAlpha = 1) {
  Object.assign(pen, {fillStyle: colors[color], globalAlpha}).fillRect(x, y, width, height);
  pen.globalAlpha = 1;
}

function write(pen, color, text, x, y, textAlign) {
  Object.assign(pen, {fillStyle: colors[color], textAlign}).fillText(text, x, y);
}

// fit shortens a text until it is no wider than width.
function fit(pen, text, width, shorten) {
  let shown = text;
  for (let kept = text.length, extent; kept > 0 && (extent = pen.measureText(shown).width) > width;) {
    kept = Math.min(kept - 1, Math.floor(kept * width / extent));
    shown = kept > 0 ? shorten(kept) : "";
  }
  return shown;
}

// eachColumn calls paint for the visible events, but once for those within `gap` pixels.
function eachColumn(events, gap, paint) {
  let next = -Infinity;
  for (const event of between(events, view.from, view.to)) {
    const x = Math.round(xOf(event.f));
    if (x < next) continue;
    paint(x, event);
    next = x + gap;
  }
}

function diamonds(pen, color, events, y) {
  pen.beginPath();
  eachColumn(events, 5, (x) => {
    pen.moveTo(x - 5, y);
    for (const [dx, dy] of [[0, -5], [5, 0], [0, 5], [-5, 0]]) pen.lineTo(x + dx, y + dy);
  });
  Object.assign(pen, {fillStyle: colors[color], strokeStyle: colors.card, lineWidth: 1}).fill();
  pen.stroke();
}

// drawGuides draws the lines that run through both canvases.
function drawGuides(pen, top, bottom) {
  eachColumn(sceneChanges, 8, (x) => box(pen, "scene", x, top, 1, bottom - top, 0.35));
  if (inView(view.frame)) box(pen, "text", Math.round(xOf(view.frame)), top, 1, bottom - top);
}

function drawChart(pen) {
  const used = Math.max(...runs.map((run) => run.peakBytes), 1024);
  const ceilings = [...reported.budget.map(({bytes}) => bytes), data.maxPeak ?? 0];
  const highest = ceilings.reduce((most, bytes) => (bytes <= 3 * used ? Math.max(most, bytes) : most), used); // a far one would flatten the curves
  const yOf = (bytes) => PLOT.bottom - bytes / highest * (PLOT.bottom - PLOT.top);
  for (let bytes = 0; bytes <= highest; bytes += 2 ** Math.ceil(Math.log2(highest / 6))) {
    box(pen, "grid", view.left, Math.round(yOf(bytes)), view.width, 1);
    write(pen, "faint", size(bytes).replace(".0", ""), view.left - 10, yOf(bytes), "right");
  }
  drawTimeAxis(pen);
  drawMarks(pen);
  for (const run of runs) drawCurve(pen, run, yOf);
  drawGuides(pen, PLOT.top - 8, PLOT.bottom);
  drawCeiling(pen, "budget", reported.budget, yOf);
  drawCeiling(pen, "limit", [{f: 0, bytes: data.maxPeak}], yOf);
  STRIPS.forEach(({title, color, events}, i) => {
    const y = PLOT.bottom + 13 + 14 * i;
    write(pen, "faint", title, view.left - 10, y, "right");
    if (color === "scene") eachColumn(events, 3, (x) => box(pen, color, x, y - 5, 2, 10));
    else diamonds(pen, color, events, y);
  });
  placePeaks(pen, yOf);
}

function drawTimeAxis(pen) {
  const least = (view.to - view.from) / data.fps * 80 / view.width; // seconds between labels
  const seconds = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800].find((s) => s >= least) ?? 3600 * Math.ceil(least / 3600);
  for (let i = Math.ceil(view.from / data.fps / seconds); i * seconds * data.fps <= view.to; i++) {
    const frame = i * seconds * data.fps, x = Math.round(xOf(frame)), time = clock(frame + 0.001);
    write(pen, "faint", seconds < 1 ? time : time.slice(0, -2), x, PLOT.axis + 2, x > view.left + view.width - 20 ? "right" : "center");
  }
}

// drawMarks gives every mark a line, and a label on one of two rows if there is room.
// A mark names the time until the next, so the one before the view is labelled at its edge.
function drawMarks(pen) {
  const free = [-Infinity, -Infinity];
  const label = (x, text) => {
    if (x < free[1]) return 30; // a longer line would cross the label of the lower row
    const row = x < free[0] ? 1 : 0, shown = fit(pen, text, 160, (kept) => `${text.slice(0, kept)}…`), {width} = pen.measureText(shown);
    const from = x + width <= view.left + view.width + 4 ? x + 3 : x - 3 - width; // at the right edge, it goes before its line
    if (from < free[row]) return 30;
    write(pen, "mark", shown, from, 7 + 14 * row, "left");
    free[row] = Math.max(x, from + width) + 5;
    return 1 + 14 * row;
  };
  const earlier = at(marks, Math.ceil(view.from) - 1);
  if (earlier) label(view.left - 3, `… ${earlier.t}`);
  eachColumn(marks, 2, (x, mark) => {
    const top = label(x, mark.t);
    box(pen, "mark", x, top, 1, 42 - top, 0.8);
  });
}

// drawCurve draws steps. A sample's peak stands at its left edge, since it may have lasted an instant.
function drawCurve(pen, {id, memory}, yOf) {
  const first = lastAt(memory, view.from), right = view.left + view.width;
  let y = yOf(memory[first]?.bytes ?? 0);
  const line = new Path2D();
  line.moveTo(view.left, y);
  for (let i = Math.max(first, 0); i < memory.length && memory[i].f < view.to;) {
    const x = Math.round(xOf(memory[i].f));
    let high = y, low = y, end = y;
    for (; i < memory.length && Math.round(xOf(memory[i].f)) === x; i++) {
      end = yOf(memory[i].bytes);
      high = Math.min(high, yOf(memory[i].peak));
      low = Math.max(low, end);
    }
    if (x >= view.left) for (const corner of [y, low, high, end]) line.lineTo(x, corner);
    y = end;
  }
  line.lineTo(right, y);
  Object.assign(pen, {strokeStyle: colors[id], fillStyle: colors[id], lineWidth: id === "recorded" ? 2.5 : 1.5, lineJoin: "bevel"}).stroke(line);
  line.lineTo(right, PLOT.bottom);
  line.lineTo(view.left, PLOT.bottom);
  Object.assign(pen, {globalAlpha: id === "recorded" ? 0.05 : 0.12}).fill(line);
  pen.globalAlpha = 1;
}

function drawCeiling(pen, color, curve, yOf) {
  pen.beginPath();
  curve.forEach(({f, bytes}, i) => {
    const from = xOf(Math.max(f, view.from)), to = xOf(Math.min(curve[i + 1]?.f ?? Infinity, view.to));
    if (!(bytes > 0 && to > from && yOf(bytes) >= PLOT.top - 1)) return;
    pen.moveTo(from, yOf(bytes));
    pen.lineTo(to, yOf(bytes));
  });
  pen.setLineDash([6, 4]);
  Object.assign(pen, {strokeStyle: colors[color], lineWidth: 1.5}).stroke();
  pen.setLineDash([]);
}

// placePeaks puts a button at each run's peak: above it, or below where the two would meet.
function placePeaks(pen, yOf) {
  let taken = null;
  for (const run of runs) {
    const {button} = run, x = xOf(run.peakFrame), y = yOf(run.peakBytes);
    button.hidden = !inView(run.peakFrame) || run.peakBytes === 0;
    if (button.hidden) continue;
    button.ariaPressed = view.peak && view.run === run;
    const left = Math.max(view.left, Math.min(x - button.offsetWidth / 2, view.left + view.width - button.offsetWidth));
    const meets = taken && Math.abs(taken.left - left) < button.offsetWidth && Math.abs(taken.y - y) < 30;
    Object.assign(button.style, {left: `${left}px`, top: `${meets ? y + 7 : y - 25}px`});
    taken = {left, y};
    pen.beginPath();
    pen.arc(x, y, 4, 0, 2 * Math.PI);
    Object.assign(pen, {fillStyle: colors[run.id]}).fill();
  }
}

// shortName drops the folders first, and then the end of the name, which most files share.
const shortName = (name, kept) => (kept >= baseName(name).length ? `…${name.slice(-kept)}` : `${baseName(name).slice(0, kept)}…`);

// drawLanes draws only the rows that are scrolled into view.
function drawLanes(pen) {
  const {scrollTop, clientHeight} = $("scroller");
  const first = Math.floor(scrollTop / ROW);
  view.lanes.slice(first, first + Math.ceil(clientHeight / ROW) + 1).forEach((lane, i) => {
    const y = (first + i) * ROW - scrollTop;
    write(pen, "text", fit(pen, lane.name, view.left - 12, (kept) => shortName(lane.name, kept)), view.left - 10, y + ROW / 2, "right");
    drawSpans(pen, lane.spans, y);
    diamonds(pen, "reload", lane.reloads, y + ROW / 2);
  });
  drawGuides(pen, 0, clientHeight);
}

// STRIPES says how to draw each set of states: they share the lane's height.
const STRIPES = Array.from({length: 1 << data.states.length}, (_, states) => statesIn({states}).filter((state) => state !== "removed").map((state, i, all) => {
  const height = (ROW - 6) / all.length, top = 3 + i * height;
  return state === "evicted" ? {state, top: top + height / 2 - 1, height: 2} : {state, top, height};
}));

// drawSpans gives a span at least a pixel, which it may have to share.
function drawSpans(pen, spans, y) {
  const column = (i) => Math.round(xOf(Math.max(view.from, Math.min(spans[i]?.f ?? frames, view.to))));
  const paint = (states, x, width) => {
    for (const {state, top, height} of width > 0 ? STRIPES[states] : []) box(pen, state, x, y + top, width, height);
  };
  for (let i = Math.max(0, lastAt(spans, view.from)); i < spans.length && spans[i].f < view.to;) {
    const x = column(i);
    let {states} = spans[i++];
    while (i < spans.length && spans[i].f < view.to && column(i) === x) states |= spans[i++].states;
    paint(states, x, 1);
    paint(spans[i - 1].states, x + 1, column(i) - x - 1);
  }
}

// ---- Pointing ----

// frameNear is the frame under x, or that of a spike within reach, which may be too narrow to hit.
function frameNear(x) {
  const under = Math.min(Math.floor(frameAt(inPlot(x))), frames - 1);
  let best = {frame: under, rise: 0};
  for (const {memory} of runs) {
    for (const sample of between(memory, frameAt(x - REACH), frameAt(x + REACH))) {
      const rise = sample.peak - Math.max(sample.bytes, bytesAt(memory, sample.f - 1));
      if (rise > best.rise) best = {frame: sample.f, rise};
    }
  }
  return best.frame;
}

function near(events, x, describe) {
  const found = between(events, frameAt(x - REACH), frameAt(x + REACH));
  const lines = found.slice(0, 3).map(describe), more = total(found) - lines.length;
  return more > 0 ? [...lines, `… and ${number(more)} more`] : lines;
}

function describeChart(x) {
  if (view.dragFrom !== null || x < view.left - REACH) return null;
  const frame = frameNear(x), budget = bytesAt(reported.budget, frame);
  return [
    when(frame),
    ...runs.map((run) => `${run.title}: ${amount(run, frame)}`),
    budget > 0 && `Budget: ${size(budget)}`,
    ...near(marks, x, (mark) => `"${mark.t}" begins at frame ${mark.f} (line ${mark.l})`),
    ...near(sceneChanges, x, (change) => `Scene change at frame ${change.f} (line ${change.l})`),
    ...near(reported.reloads, x, (reload) => `Reload of ${reload.t} (line ${reload.l})`),
    ...near(reported.misses, x, (miss) => `Miss at line ${miss.l}, of ${miss.t}`),
  ];
}

function describeLane(x, y) {
  const lane = view.lanes[Math.floor((y + $("scroller").scrollTop) / ROW)];
  if (!lane || view.dragFrom !== null) return null;
  const lines = [lane.name, [size(lane.bytes), lane.format, ...lane.plists].join(" · ")];
  if (x < view.left - REACH) return lines;
  const frame = Math.min(Math.floor(frameAt(inPlot(x))), frames - 1), i = lastAt(lane.spans, frame), span = lane.spans[i];
  if (!span) return [...lines, "Not loaded yet"];
  const states = statesIn(span).map((state) => STATE_WORDS[state]), [eviction] = between(lane.evictions, span.f, span.f), chain = holder(lane, frame);
  return [
    ...lines,
    `From ${when(span.f)}, for ${duration((lane.spans[i + 1]?.f ?? frames) - span.f)}: ${states.length > 1 ? "in turn " : ""}${states.join(", ")}`,
    eviction && `Why: ${REASONS[eviction.t]}; last used at frame ${eviction.s ?? 0}`,
    ...chain ? linksOf(chain) : [],
    ...near(lane.reloads, x, (reload) => `Reloaded ${duration(reload.f - (reload.s ?? 0))} after it was freed (line ${reload.l})`),
  ];
}

function watchPointer(canvas) {
  canvas.onpointerdown = (event) => {
    if (event.button !== 0) return;
    view.dragFrom = inPlot(event.offsetX);
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    const x = inPlot(event.offsetX);
    $("band").hidden = view.dragFrom === null;
    Object.assign($("band").style, {left: `${Math.min(view.dragFrom, x)}px`, width: `${Math.abs(view.dragFrom - x)}px`});
  };
  canvas.onpointerup = (event) => {
    const from = view.dragFrom, x = inPlot(event.offsetX);
    if (from === null) return;
    if (Math.abs(from - x) > REACH) show(frameAt(Math.min(from, x)), frameAt(Math.max(from, x)));
    else choose(view.run, Math.abs(x - xOf(view.run.peakFrame)) <= REACH ? "peak" : frameNear(x));
  };
  canvas.onlostpointercapture = () => {
    view.dragFrom = null;
    $("band").hidden = true;
  };
  canvas.ondblclick = () => show(0, frames);
  canvas.addEventListener("wheel", (event) => {
    if (event.ctrlKey || event.metaKey) zoom(Math.exp(event.deltaY / 300), frameAt(inPlot(event.offsetX)));
    else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) pan(event.deltaX / view.width * (view.to - view.from));
    else return;
    event.preventDefault();
  }, {passive: false});
}

// ---- The table of textures, which also orders the lanes ----

const figure = (title, value, words) => ({title, value, cell: (lane) => (value(lane) ? words(value(lane)) : "–")});
const timeIn = (state) => (lane) => lane.frames[state] ?? 0;
const plistsOf = (lane) => lane.plists.map((plist) => (folderOf(plist) === folderOf(lane.texture) ? baseName(plist) : plist)).join(", ");
const textures = table($("textures"), [
  {title: "Texture", text: true, value: (lane) => lane.name, cell: (lane) => [lane.name, " ", element("small", {}, plistsOf(lane))]},
  figure("Size", (lane) => lane.bytes, size),
  {title: "Format", cell: (lane) => lane.format},
  {title: "First loaded", value: (lane) => lane.spans[0].f, cell: (lane) => clock(lane.spans[0].f)},
  figure("Drawn for", timeIn("drawn"), duration),
  figure("Held for", timeIn("held"), duration),
  figure("Only cached for", timeIn("idle"), duration),
  ...simulated ? [figure("Evictions", (lane) => total(lane.evictions), number), figure("Reloads", (lane) => total(lane.reloads), number)] : [],
], arrange);

function arrange() {
  const typed = $("filter").value.trim(), wanted = fold(typed);
  view.lanes = view.run.lanes.filter((lane) => [lane.name, ...lane.plists].some((name) => fold(name).includes(wanted)));
  textures.show(view.lanes);
  for (const id of ["no-lanes", "no-textures"]) {
    Object.assign($(id), {hidden: view.lanes.length > 0, textContent: typed ? `No texture or plist has "${typed}" in its name.` : "The game loaded no texture file."});
  }
  $("textures-title").textContent = `Every texture, ${view.run.title.toLowerCase()}${typed ? `, that matches "${typed}"` : ""}`;
  $(`run-${view.run.id}`).checked = true;
  $("textures").classList.toggle("no-evictions", Boolean(simulated) && view.run === recorded);
  redraw();
}

// ---- What to change ----

const paragraph = (...children) => element("p", {}, ...children);
const reloadsText = (reloads, bytes) => (reloads > 0 ? `${count(reloads, "reload")} of ${size(bytes)}` : "no reloads");
const runOf = ({about}) => (about === "collector" ? simulated : recorded);
const placed = (found) => finding(found, ...found.holders ? [holders(found.holders)] : [], element("p", {className: "faint"},
  link(runOf(found), found.rule === "max-peak" ? "peak" : found.atFrame, `Show ${when(found.atFrame)}`), found.line > 0 && ` · line ${found.line} of the trace`));

// listFindings folds all but the first few of each rule.
function listFindings(list, few) {
  return [...Map.groupBy(list, ({rule}) => rule)].flatMap(([rule, alike]) => [
    ...alike.slice(0, few).map(placed),
    ...alike.length > few ? [element("details", {}, element("summary", {}, `${count(alike.length - few, few ? "more finding" : "finding")} of ${rule}`), alike.slice(few).map(placed))] : [],
  ]);
}

function showFindings() {
  const about = (subject) => data.findings.filter((found) => found.about === subject);
  const none = (list) => (list.length > 0 ? list : [element("p", {className: "faint"}, "No findings.")]);
  $("findings").append(
    element("h3", {}, "In the game as it is"),
    finding({severity: data.purgeHelps ? "good" : "note", rule: "cache call", message: data.purgeAdvice}),
    ...none(listFindings(about("game"), 3)),
    ...simulated ? [element("h3", {}, `In the simulated collector (${data.settings}), which the game may not have`), ...none(listFindings(about("collector"), data.collectorChosen ? 3 : 0))] : [],
    ...data.sweep ? [] : [paragraph("To find the collector that suits this game, and the call that starts it, run gc-report with --sweep.")],
    ...data.omissions.map((text) => element("p", {className: "faint"}, `${text}.`)));
}

function showNotices() {
  const failures = [...Map.groupBy(data.findings.filter(({severity}) => severity === "error"), ({rule}) => rule).values()];
  $("notices").append(
    ...failures.map(([first]) => placed(first)),
    ...data.limitsKept ? [finding({severity: "good", rule: "passed", message: data.limitsKept})] : [],
    ...data.warnings.map((message) => finding({severity: "warning", message})),
    ...cell > 0 ? [finding({severity: "note", message: `To keep this page small, what happens within ${count(cell, "frame")} is summed up. Peaks and counts are exact.`})] : []);
}

function showSummary() {
  const card = (key, title, ...children) => element("section", {className: `card ${key}`}, element("h2", {}, title), ...children);
  const peak = (run) => paragraph(element("span", {className: "figure"}, size(run.peakBytes)), ` peak at ${clock(run.peakFrame)}`, at(marks, run.peakFrame) && `, in ${at(marks, run.peakFrame).t}`);
  const ends = (run, more) => paragraph(`It ends with ${size(run.finalBytes)}${more}.`);
  const makeup = (run) => {
    const {rows} = peakRows(run), cached = bytesIn(rows, "idle");
    const words = cached > 0 ? `${size(cached)} of that is only cached. ` : rows.length > 0 && `The largest part is ${rows[0].name}, ${size(rows[0].bytes)}. `;
    return paragraph(words, link(run, "peak", "What made the peak?"));
  };
  const game = data.findings.filter(({about}) => about === "game");
  const gains = [
    data.purgeHelps && [element("a", {href: "#changes"}, "One call at each scene change"), ` lowers the peak to ${size(data.purgePeak)}.`],
    data.sweep?.recommended.peakBytes < recorded.peakBytes && [element("a", {href: "#sweep"}, "The recommended collector"), ` lowers the peak to ${size(data.sweep.recommended.peakBytes)}.`],
    game.length > 0 ? [element("a", {href: "#changes"}, count(game.length, "finding")), `: ${[...new Set(game.map(({rule}) => rule))].join(", ")}.`] : "Nothing was found to mend in the game itself.",
  ];
  $("summary").append(...[
    card("recorded", "The game as recorded", peak(recorded), makeup(recorded), ends(recorded, "")),
    simulated && card("simulated", "If a collector freed unused textures", peak(simulated), makeup(simulated),
      ends(simulated, `, after ${reloadsText(total(simulated.reloads), data.reloadedBytes)}`)),
    card("chosen", "What to change", ...gains.filter(Boolean).map((gain) => paragraph(gain))),
  ].filter(Boolean));
}

function showMisses() {
  const most = 500, {misses} = reported, seen = new Map();
  for (const miss of misses) seen.set(miss.t, {...seen.get(miss.t) ?? miss, times: (seen.get(miss.t)?.times ?? 0) + total([miss])});
  $("misses").hidden = $("miss-key").hidden = misses.length === 0;
  $("misses-about").textContent = `${count(total(misses), "lookup")} found no frame. The engine returns null for each, and most games then crash.` +
    (seen.size > most ? ` These are the first ${most}.` : "");
  table($("miss-list"), [
    {title: "Frame, and why it is missing", text: true, cell: (miss) => miss.t},
    {title: "First looked up", cell: (miss) => link(reported, miss.f, clock(miss.f))},
    {title: "At line", cell: (miss) => String(miss.l)},
    {title: "Times", cell: (miss) => number(miss.times)},
  ]).show([...seen.values()].slice(0, most));
}

// ---- The sweep ----

function drawTradeOff() {
  const {settings, choices, recommended, plain} = data.sweep, all = [...settings, ...choices, ...plain];
  const {clientWidth: width, clientHeight: height} = $("trade-off"), left = 62, bottom = height - 40, top = 24;
  if (width <= left) return; // as in a pane that is folded away
  const peaks = all.map((trial) => trial.peakBytes), margin = Math.max((Math.max(...peaks) - Math.min(...peaks)) / 12, 1024);
  const low = Math.max(0, Math.min(...peaks) - margin), high = Math.max(...peaks) + margin, most = Math.max(...all.map((trial) => trial.reloadedBytes), 1024);
  const x = (bytes) => left + (bytes - low) / (high - low) * (width - left - 30), y = (bytes) => bottom - bytes / most * (bottom - top);
  const ticks = (from, to, n) => {
    const apart = 2 ** Math.ceil(Math.log2((to - from) / n)), first = Math.ceil(from / apart);
    return Array.from({length: Math.floor(to / apart) - first + 1}, (_, i) => (first + i) * apart);
  };
  const label = (bytes) => size(bytes).replace(".0", "");
  const dot = (kind, r) => (trial) => tip(svg("circle", {class: trial.overBudget ? "overrun" : kind, r, cx: x(trial.peakBytes), cy: y(trial.reloadedBytes)}),
    () => [trial.name, `Peak: ${size(trial.peakBytes)}`, reloadsText(trial.reloads, trial.reloadedBytes), trial.overBudget && "Memory goes over this budget."]);
  const name = (text, trial) => {
    const at = x(trial.peakBytes), onLeft = at > width / 2;
    return svg("text", {class: "name", x: at + (onLeft ? 6 : 10), y: y(trial.reloadedBytes) - (trial === recommended ? 8 : 22), "text-anchor": onLeft ? "end" : "start"}, text);
  };
  $("trade-off").replaceChildren(
    ...ticks(0, most, 6).flatMap((bytes) => [svg("line", {x1: left, x2: x(high), y1: y(bytes), y2: y(bytes)}), svg("text", {x: left - 6, y: y(bytes) + 4, "text-anchor": "end"}, label(bytes))]),
    ...ticks(low, high, width / 90).flatMap((bytes) => [svg("line", {x1: x(bytes), x2: x(bytes), y1: top, y2: bottom}), svg("text", {x: x(bytes), y: bottom + 20, "text-anchor": "middle"}, label(bytes))]),
    svg("text", {x: 0, y: 11}, "↑ reloaded in all"), svg("text", {x: x(high), y: height - 3, "text-anchor": "end"}, "peak memory →"),
    svg("polyline", {points: choices.map((trial) => `${x(trial.peakBytes)},${y(trial.reloadedBytes)}`).join(" ")}),
    ...settings.map(dot("idle", 4)), ...plain.map(dot("recorded", 7)), ...choices.map(dot("simulated", 5)), dot("chosen", 8)(recommended),
    name("recommended", recommended), name("as recorded", plain.at(-1)));
}

function showSweep() {
  const {choices, recommended, plain, forecast, flags, call} = data.sweep;
  $("sweep").hidden = false;
  table($("choices"), [
    {title: "Setting", text: true, cell: ({name}) => (name === recommended.name ? element("b", {}, name) : name)},
    {title: "Peak", cell: (trial) => size(trial.peakBytes)},
    {title: "Reloads", cell: (trial) => number(trial.reloads)},
    {title: "Reloaded", cell: (trial) => size(trial.reloadedBytes)},
  ]).show([...choices, ...plain]);
  $("recommended").append(...[
    element("h3", {}, `Recommended: ${recommended.name}`), paragraph(forecast),
    call.cpp && code("C++: include the file from \"atlas collector cpp\", and paste before the first load", call.cpp),
    call.lua && code("Lua: add the file from \"atlas collector lua\", and paste before the first load", call.lua),
    flags !== data.settings && code("To draw this collector in the chart above, run gc-report with", flags),
  ].filter(Boolean));
  new ResizeObserver(drawTradeOff).observe($("sweep"));
}

// ---- The start ----

$("length").textContent = `${clock(data.lastFrame)} of play, frames 0 to ${data.lastFrame} at ${data.fps} a second`;
$("settings").textContent = data.settings;
for (const part of document.querySelectorAll("[data-simulated]")) part.hidden = !simulated;
$("budget-key").hidden = reported.budget.length === 0;
$("limit-key").hidden = !data.maxPeak;
for (const run of runs) {
  run.button = element("button", {className: `peak ${run.id}`, id: `peak-${run.id}`, onclick: () => choose(run, "peak")}, `Peak ${size(run.peakBytes)}`);
  run.button.ariaLabel = `${run.title}: what made the peak of ${size(run.peakBytes)}`;
  $("chart").after(run.button);
  $(`run-${run.id}`).onchange = () => choose(run, view.peak ? "peak" : view.frame);
}
const arrow = (direction) => (event) => (event.shiftKey ? pan(direction * (view.to - view.from) / 5) : step(direction));
$("zoom-in").onclick = () => zoom(1 / 2);
$("zoom-out").onclick = () => zoom(2);
$("zoom-all").onclick = () => show(0, frames);
onKeys({"+": $("zoom-in").onclick, "=": $("zoom-in").onclick, "-": $("zoom-out").onclick, "0": $("zoom-all").onclick, "ArrowLeft": arrow(-1), "ArrowRight": arrow(1)});
$("filter").oninput = arrange;
$("scroller").onscroll = onresize = matchMedia("(prefers-color-scheme: dark)").onchange = redraw;
watchPointer(tip($("chart"), describeChart));
watchPointer(tip($("lanes"), describeLane));

showNotices();
showSummary();
showFindings();
showMisses();
if (data.sweep) showSweep();
arrange();
select(view.run, "peak");
address.follow(visit);
draw();
