"use strict";
// Text from the trace reaches the page only through textContent and fillText.

const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);

const STATES = ["drawn", "held", "idle", "evicted", "removed"]; // by their bits in a span's set
const STATE_WORDS = {
  drawn: "drawn", held: "held but not drawn", idle: "idle in the cache", evicted: "evicted", removed: "removed by the game",
};
const ROW = 20; // pixels
const PLOT = {top: 22, bottom: 232, events: 244, axis: 268, height: 278};
const REACH = 5; // how near the pointer must be to an event

// ---- Words ----

const number = (n) => n.toLocaleString("en-US");
const total = (moments) => moments.reduce((sum, moment) => sum + moment.n, 0);

function size(bytes) {
  const units = ["B", "KiB", "MiB", "GiB", "TiB"];
  const unit = Math.min(units.length - 1, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  return `${(bytes / 1024 ** unit).toFixed(unit ? 1 : 0)} ${units[unit]}`;
}

function clock(frame, decimals = 2) {
  const time = Number((frame / data.fps).toFixed(decimals));
  const minutes = Math.floor(time / 60);
  const seconds = (time % 60).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, "0");
  return minutes < 60 ? `${minutes}:${seconds}` : `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}:${seconds}`;
}

const duration = (frames) => (frames < 60 * data.fps ? `${(frames / data.fps).toFixed(frames < data.fps ? 2 : 1)} s` : clock(frames, 0));
const when = (frame) => `${clock(frame)} (frame ${number(frame)})`;

function element(tag, text, ...children) {
  const made = document.createElement(tag);
  made.textContent = text;
  made.append(...children);
  return made;
}

// ---- The data ----

// lastAt is the index of the last item at or before a frame, or -1.
function lastAt(items, frame, frameOf) {
  let low = 0, high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (frameOf(items[middle]) <= frame) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

const ofMoment = (moment) => moment.f;
const ofSample = (sample) => sample[0];
const between = (moments, from, to) => moments.slice(lastAt(moments, Math.ceil(from) - 1, ofMoment) + 1, lastAt(moments, to, ofMoment) + 1);
const peakOf = (curve) => curve.reduce((peak, sample) => Math.max(peak, sample[2]), 0);
const bytesAt = (curve, frame) => curve[lastAt(curve, frame, ofSample)]?.[1] ?? 0;
const statesIn = (set) => STATES.filter((_, bit) => set >> bit & 1);

data.lanes.forEach((lane) => {
  const pairs = lane.spans;
  lane.spans = [];
  for (let i = 0, frame = 0; i < pairs.length; i += 2) lane.spans.push({f: frame += pairs[i], set: pairs[i + 1]});
  lane.name = lane.copy > 1 ? `${lane.texture} (copy ${lane.copy})` : lane.texture;
  lane.evicted = total(lane.evictions);
  lane.reloaded = total(lane.reloads);
});
const reloads = data.lanes.flatMap((lane) => lane.reloads.map((reload) => ({...reload, t: lane.name}))).sort((a, b) => a.f - b.f);
const longestName = data.lanes.reduce((most, lane) => Math.max(most, lane.name.length), 0);
const peak = peakOf(data.memory), plainPeak = peakOf(data.plain);

// ---- The view ----

const view = {from: 0, to: data.frames, left: 0, width: 0, lanes: data.lanes, pointer: null, dragFrom: null};
const xOf = (frame) => view.left + (frame - view.from) / (view.to - view.from) * view.width;
const frameAt = (x) => view.from + (x - view.left) / view.width * (view.to - view.from);

function show(from, to) {
  const length = Math.min(data.frames, Math.max(to - from, 10));
  view.from = Math.max(0, Math.min((from + to - length) / 2, data.frames - length));
  view.to = view.from + length;
  $("tip").hidden = true;
  redraw();
}

function zoom(factor, around = (view.from + view.to) / 2) {
  show(around - (around - view.from) * factor, around + (view.to - around) * factor);
}

function pan(share) {
  const frames = (view.to - view.from) * share;
  show(view.from + frames, view.to + frames);
}

// ---- Drawing ----

let colors, queued = false;

function redraw() {
  if (!queued) requestAnimationFrame(draw);
  queued = true;
}

function draw() {
  queued = false;
  const style = getComputedStyle(document.body);
  const names = ["text", "faint", "grid", "card", "memory", "plain", "budget", "scene", "mark", "reload", "miss", ...STATES];
  colors = Object.fromEntries(names.map((name) => [name, style.getPropertyValue(`--${name}`)]));
  $("rows").style.height = `${view.lanes.length * ROW}px`;
  const width = $("scroller").clientWidth;
  view.left = Math.round(Math.min(width / 4, 260, Math.max(80, 20 + 7 * longestName)));
  view.width = width - view.left - 8;
  drawChart(prepare($("chart"), width, PLOT.height));
  drawLanes(prepare($("lanes"), width, $("scroller").clientHeight));
}

function prepare(canvas, width, height) {
  Object.assign(canvas, {width: width * devicePixelRatio, height: height * devicePixelRatio});
  Object.assign(canvas.style, {width: `${width}px`, height: `${height}px`});
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  return Object.assign(pen, {font: "12px system-ui, sans-serif", textBaseline: "middle"});
}

function box(pen, color, x, y, width, height) {
  pen.fillStyle = colors[color];
  pen.fillRect(x, y, width, height);
}

function write(pen, color, text, x, y, textAlign) {
  Object.assign(pen, {fillStyle: colors[color], textAlign}).fillText(text, x, y);
}

function clipToPlot(pen, height) {
  pen.beginPath();
  pen.rect(view.left - REACH, 0, view.width + 2 * REACH, height);
  pen.clip();
}

// eachColumn calls paint for the visible moments, but once for those within `gap` pixels.
function eachColumn(moments, gap, paint) {
  let next = -Infinity;
  for (const moment of between(moments, view.from, view.to)) {
    const x = Math.round(xOf(moment.f));
    if (x < next) continue;
    paint(x, moment);
    next = x + gap;
  }
}

function diamonds(pen, color, moments, y) {
  pen.beginPath();
  eachColumn(moments, 9, (x) => {
    pen.moveTo(x - 5, y);
    for (const [dx, dy] of [[0, -5], [5, 0], [0, 5], [-5, 0]]) pen.lineTo(x + dx, y + dy);
  });
  Object.assign(pen, {fillStyle: colors[color], strokeStyle: colors.card, lineWidth: 1}).fill();
  pen.stroke();
}

function drawChart(pen) {
  const used = Math.max(peak, plainPeak, 1024);
  const highest = data.budget.reduce((most, [, bytes]) => (bytes <= 3 * used ? Math.max(most, bytes) : most), used); // a far budget would flatten the curves
  const step = 2 ** Math.ceil(Math.log2(highest / 6)), top = highest * 1.05;
  const yOf = (bytes) => PLOT.bottom - bytes / top * (PLOT.bottom - PLOT.top);
  for (let bytes = 0; bytes <= top; bytes += step) {
    box(pen, "grid", view.left, Math.round(yOf(bytes)), view.width, 1);
    write(pen, "faint", size(bytes).replace(".0", ""), view.left - 10, yOf(bytes), "right");
  }
  drawTimeAxis(pen);
  clipToPlot(pen, PLOT.height);
  eachColumn(data.sceneChanges, 3, (x) => box(pen, "scene", x, PLOT.events - 6, 2, 12));
  drawMarks(pen);
  drawCurve(pen, "plain", data.plain, yOf);
  drawCurve(pen, "memory", data.memory, yOf);
  drawBudget(pen, yOf);
  diamonds(pen, "reload", reloads, PLOT.events);
  diamonds(pen, "miss", data.misses, PLOT.events);
}

function drawTimeAxis(pen) {
  const least = (view.to - view.from) / data.fps * 90 / view.width; // seconds between labels
  const step = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800].find((s) => s >= least) ??
    3600 * Math.ceil(least / 3600);
  for (let i = Math.ceil(view.from / data.fps / step); i * step * data.fps <= view.to; i++) {
    const frame = i * step * data.fps, x = Math.round(xOf(frame));
    box(pen, "grid", x, PLOT.top, 1, PLOT.axis - PLOT.top - 9);
    write(pen, "faint", clock(frame, step < 1 ? 2 : 0), x, PLOT.axis, x > view.left + view.width - 20 ? "right" : "center");
  }
}

function drawMarks(pen) {
  let free = -Infinity;
  eachColumn(data.marks, 3, (x, mark) => {
    const labelled = x >= free;
    pen.globalAlpha = 0.5;
    box(pen, "mark", x, labelled ? 3 : PLOT.top - 4, 1, labelled ? PLOT.bottom - 3 : 8);
    pen.globalAlpha = 1;
    if (!labelled) return;
    const text = fit(pen, mark.t, Math.min(220, view.left + view.width - x), (kept) => `${mark.t.slice(0, kept)}…`);
    write(pen, "mark", text, x + 4, 10, "left");
    free = x + pen.measureText(text).width + 10;
  });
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

// drawCurve draws steps. A sample's peak stands at its left edge, since it may have lasted an instant.
function drawCurve(pen, color, curve, yOf) {
  const first = lastAt(curve, view.from, ofSample), right = view.left + view.width;
  let y = yOf(curve[first]?.[1] ?? 0);
  const line = new Path2D();
  line.moveTo(view.left, y);
  for (let i = Math.max(first, 0); i < curve.length && curve[i][0] < view.to;) {
    const x = Math.round(xOf(curve[i][0]));
    let high = y, low = y, end = y;
    for (; i < curve.length && Math.round(xOf(curve[i][0])) === x; i++) {
      end = yOf(curve[i][1]);
      high = Math.min(high, yOf(curve[i][2]));
      low = Math.max(low, end);
    }
    if (x >= view.left) for (const at of [y, low, high, end]) line.lineTo(x, at);
    y = end;
  }
  line.lineTo(right, y);
  Object.assign(pen, {strokeStyle: colors[color], fillStyle: colors[color], lineWidth: 1.5, lineJoin: "bevel"}).stroke(line);
  line.lineTo(right, PLOT.bottom);
  line.lineTo(view.left, PLOT.bottom);
  pen.globalAlpha = 0.12;
  pen.fill(line);
  pen.globalAlpha = 1;
}

function drawBudget(pen, yOf) {
  data.budget.forEach(([frame, bytes], i) => {
    const from = xOf(Math.max(frame, view.from)), to = xOf(Math.min(data.budget[i + 1]?.[0] ?? Infinity, view.to));
    if (bytes > 0 && to > from && yOf(bytes) >= PLOT.top) box(pen, "budget", from, Math.round(yOf(bytes)) - 1, to - from, 2);
  });
}

// drawLanes draws only the rows that are scrolled into view.
function drawLanes(pen) {
  const {scrollTop, clientHeight} = $("scroller");
  const first = Math.floor(scrollTop / ROW);
  view.lanes.slice(first, first + Math.ceil(clientHeight / ROW) + 1).forEach((lane, i) => {
    const y = (first + i) * ROW - scrollTop;
    write(pen, "text", fit(pen, lane.name, view.left - 12, (kept) => `…${lane.name.slice(-kept)}`), view.left - 10, y + ROW / 2, "right");
    drawSpans(pen, lane.spans, y);
    diamonds(pen, "reload", lane.reloads, y + ROW / 2);
  });
}

// STRIPES says how to draw each set of states: they share the lane's height.
const STRIPES = Array.from({length: 1 << STATES.length}, (_, set) => statesIn(set).filter((state) => state !== "removed").map((state, i, all) => {
  const height = (ROW - 6) / all.length, top = 3 + i * height;
  return state === "evicted" ? {state, top: top + height / 2 - 1, height: 2} : {state, top, height};
}));

// drawSpans gives a span at least a pixel, which it may have to share.
function drawSpans(pen, spans, y) {
  const column = (i) => Math.round(xOf(Math.max(view.from, Math.min(spans[i]?.f ?? data.frames, view.to))));
  const paint = (set, x, width) => {
    for (const {state, top, height} of width > 0 ? STRIPES[set] : []) box(pen, state, x, y + top, width, height);
  };
  for (let i = Math.max(0, lastAt(spans, view.from, ofMoment)); i < spans.length && spans[i].f < view.to;) {
    const x = column(i);
    let set = spans[i++].set;
    while (i < spans.length && spans[i].f < view.to && column(i) === x) set |= spans[i++].set;
    paint(set, x, 1);
    paint(spans[i - 1].set, x + 1, column(i) - x - 1);
  }
}

// ---- Hovering ----

function near(moments, x, describe) {
  const found = between(moments, frameAt(x - REACH), frameAt(x + REACH));
  const lines = found.slice(0, 3).map((moment) => describe(moment) + (moment.l ? ` (line ${moment.l})` : ""));
  const more = total(found) - lines.length;
  return more > 0 ? [...lines, `… and ${number(more)} more`] : lines;
}

function peakNear(curve, x) {
  const first = lastAt(curve, Math.ceil(frameAt(x - REACH)) - 1, ofSample) + 1;
  return peakOf(curve.slice(first, lastAt(curve, frameAt(x + REACH), ofSample) + 1));
}

function describeChart(frame, x) {
  const amount = (curve) => {
    const now = bytesAt(curve, frame), most = peakNear(curve, x);
    return most > now ? `${size(now)} (up to ${size(most)} nearby)` : size(now);
  };
  const budget = bytesAt(data.budget, frame);
  return [
    when(frame),
    `This run: ${amount(data.memory)}`,
    `Plain engine: ${amount(data.plain)}`,
    ...(budget ? [`Budget: ${size(budget)}`] : []),
    ...near(data.marks, x, (mark) => `Mark: ${mark.t}`),
    ...near(data.sceneChanges, x, (change) => `Scene change at frame ${number(change.f)}`),
    ...near(reloads, x, (reload) => `Reload: ${reload.t}`),
    ...near(data.misses, x, (miss) => `Miss: ${miss.t}`),
  ];
}

function describeLane(frame, x, y) {
  const lane = view.lanes[Math.floor((y + $("scroller").scrollTop) / ROW)];
  if (!lane) return null;
  const lines = [lane.name, [size(lane.bytes), ...lane.plists].join(" · ")];
  if (x < view.left - REACH) return lines;
  const i = lastAt(lane.spans, frame, ofMoment), span = lane.spans[i];
  if (!span) return [...lines, "Not loaded yet"];
  const states = statesIn(span.set).map((state) => STATE_WORDS[state]);
  const length = duration((lane.spans[i + 1]?.f ?? data.frames) - span.f);
  lines.push(`From ${when(span.f)}, for ${length}: ${states.length > 1 ? "in turn " : ""}${states.join(", ")}`);
  const [eviction] = between(lane.evictions, span.f, span.f);
  if (eviction) lines.push(`Reason: ${eviction.t}; last used at ${when(eviction.s ?? 0)}`);
  return [...lines, ...near(lane.reloads, x, (reload) => `Reloaded ${duration(reload.f - (reload.s ?? 0))} after its eviction`)];
}

function showTip(lines, {clientX, clientY}) {
  const tip = $("tip");
  tip.hidden = !lines;
  if (!lines) return;
  tip.replaceChildren(element("b", lines[0]), lines.slice(1).join("\n"));
  tip.style.left = "0"; // so that it is measured unsqueezed
  const beside = (at, extent, room) => `${Math.max(0, at + 16 + extent < room ? at + 16 : at - 16 - extent)}px`;
  Object.assign(tip.style, {left: beside(clientX, tip.offsetWidth, innerWidth), top: beside(clientY, tip.offsetHeight, innerHeight)});
}

// The cursor is an element of its own, so that hovering redraws nothing.
function showCursor() {
  const from = view.dragFrom ?? view.pointer;
  $("cursor").hidden = view.pointer === null;
  Object.assign($("cursor").style, {left: `${Math.min(from, view.pointer)}px`, width: `${Math.abs(from - view.pointer)}px`});
}

function watchPointer(canvas, describe) {
  const inPlot = (x) => Math.max(view.left, Math.min(x, view.left + view.width));
  canvas.onpointermove = (event) => {
    view.pointer = inPlot(event.offsetX);
    const frame = Math.min(Math.floor(frameAt(view.pointer)), data.frames - 1);
    showTip(view.dragFrom === null ? describe(frame, event.offsetX, event.offsetY) : null, event);
    showCursor();
  };
  canvas.onpointerdown = (event) => {
    if (event.button !== 0) return;
    view.pointer = view.dragFrom = inPlot(event.offsetX);
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointerup = () => {
    const from = view.dragFrom ?? view.pointer;
    view.dragFrom = null;
    showCursor();
    if (Math.abs(from - view.pointer) > REACH) show(frameAt(Math.min(from, view.pointer)), frameAt(Math.max(from, view.pointer)));
  };
  canvas.onpointerleave = () => {
    view.pointer = view.dragFrom = null;
    $("tip").hidden = true;
    showCursor();
  };
  canvas.ondblclick = showAll;
  canvas.addEventListener("wheel", (event) => {
    if (event.ctrlKey || event.metaKey) zoom(Math.exp(event.deltaY / 300), frameAt(inPlot(event.offsetX)));
    else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) pan(event.deltaX / view.width);
    else return;
    event.preventDefault();
  }, {passive: false});
}

// ---- The table, which also orders and filters the lanes ----

const timeIn = (state) => (lane) => lane.frames[state] ?? 0;
const COLUMNS = [
  {title: "Texture", value: (lane) => lane.name, ascending: true},
  {title: "First loaded", value: (lane) => lane.spans[0]?.f ?? 0, text: clock, ascending: true},
  {title: "Size", value: (lane) => lane.bytes, text: size},
  {title: "Drawn", value: timeIn("drawn"), text: duration},
  {title: "Held", value: timeIn("held"), text: duration},
  {title: "Idle", value: timeIn("idle"), text: duration},
  {title: "Evictions", value: (lane) => lane.evicted, text: number},
  {title: "Reloads", value: (lane) => lane.reloaded, text: number},
  {title: "Reloaded", value: (lane) => lane.reloaded * lane.bytes, text: size},
];
const order = {column: COLUMNS[1], ascending: true};

function tableRow(lane) {
  const cell = ({value, text, ascending}) => element("td", value(lane) || ascending ? text(value(lane)) : "–");
  return element("tr", "", element("td", lane.name, element("small", lane.plists.join(", "))), ...COLUMNS.slice(1).map(cell));
}

function arrange() {
  const wanted = $("filter").value.trim().toLowerCase();
  const {value} = order.column, byName = new Intl.Collator("en", {numeric: true}).compare;
  const compare = (a, b) => (typeof a === "string" ? byName(a, b) : a - b) * (order.ascending ? 1 : -1);
  view.lanes = data.lanes
    .filter((lane) => [lane.name, ...lane.plists].some((name) => name.toLowerCase().includes(wanted)))
    .sort((a, b) => compare(value(a), value(b)));
  $("textures").replaceChildren();
  for (const lane of view.lanes) $("textures").append(lane.row ??= tableRow(lane));
  for (const column of COLUMNS) column.header.ariaSort = column !== order.column ? null : order.ascending ? "ascending" : "descending";
  redraw();
}

for (const column of COLUMNS) {
  column.header = $("columns").appendChild(element("th", "", element("button", column.title)));
  column.header.onclick = () => {
    order.ascending = column === order.column ? !order.ascending : Boolean(column.ascending);
    order.column = column;
    arrange();
  };
}

// ---- The start ----

function showAll() { show(0, data.frames); }

function addTotal(title, text, bad = false) {
  $("totals").append(element("div", "", element("dt", title), Object.assign(element("dd", text), {className: bad ? "bad" : ""})));
}

const sumOfLanes = (value) => data.lanes.reduce((sum, lane) => sum + value(lane), 0);
addTotal("Peak", size(peak));
addTotal("Plain engine", size(plainPeak));
addTotal("Evictions", number(sumOfLanes((lane) => lane.evicted)));
addTotal("Reloads", number(total(reloads)));
addTotal("Reloaded", size(sumOfLanes((lane) => lane.reloaded * lane.bytes)));
addTotal("Misses", number(total(data.misses)), data.misses.length > 0);
$("length").textContent = `${duration(data.frames)} at ${data.fps} fps`;
$("budget-key").hidden = peakOf(data.budget) === 0;

const zoomIn = () => zoom(1 / 2), zoomOut = () => zoom(2);
const KEYS = {"+": zoomIn, "=": zoomIn, "-": zoomOut, "0": showAll, "ArrowLeft": () => pan(-0.2), "ArrowRight": () => pan(0.2)};
onkeydown = (event) => {
  if (event.target !== $("filter") && !event.ctrlKey && !event.metaKey && !event.altKey) KEYS[event.key]?.();
};
$("zoom-in").onclick = zoomIn;
$("zoom-out").onclick = zoomOut;
$("zoom-all").onclick = showAll;
$("filter").oninput = arrange;
$("scroller").onscroll = onresize = matchMedia("(prefers-color-scheme: dark)").onchange = redraw;
watchPointer($("chart"), describeChart);
watchPointer($("lanes"), describeLane);
arrange();
draw();
