const GAIN = 8, ZOOMS = [1, 2, 4, 8, 16];
const textures = data.textures, pictured = textures.filter((t) => t.pictures), spared = new Set();
const decibels = (dB) => `${tenths(Math.floor(10 * dB) / 10)} dB`;
const partName = (part) => (part.frame ? `frame ${part.frame}` : `area at ${part.x},${part.y}`);
const keepLine = (list) => `keep = [${list.map((t) => JSON.stringify(t.pattern)).join(", ")}]`;
let zoom = 2, current = null;

// ---- Summary ----

function showSummary() {
  const card = (title, figure, about) => element("section", {className: "card"},
    element("h2", {}, title), element("p", {className: "figure"}, figure), element("p", {className: "faint"}, about));
  const change = (title, before, after) => card(title, size(after), `It was ${size(before)}, and ${tenths(100 * after / Math.max(before, 1))}% is left.`);
  const lossy = textures.filter((t) => t.worst), kept = textures.filter((t) => t.kept).length;
  const lowest = lossy.reduce((dB, t) => Math.min(dB, t.psnr), Infinity);
  $("summary").append(
    change("Texture memory", data.beforeBytes, data.afterBytes), change("Download", data.beforeFileBytes, data.afterFileBytes),
    card("Lowest quality", lossy.length ? decibels(lowest) : "exact",
      `${count(lossy.length, "texture")} with loss, ${number(textures.length - lossy.length - kept)} without, ${number(kept)} unchanged`));
}

// ---- Sparing ----

const boxes = new Map(textures.map((t) => [t, []]));

function spareBox(t) {
  const box = element("input", {type: "checkbox", checked: spared.has(t), ariaLabel: `Spare ${t.path}`, onchange: () => toggleSpared(t)});
  boxes.get(t).push(box);
  return box;
}

function toggleSpared(t) {
  if (!spared.delete(t)) spared.add(t);
  for (const box of boxes.get(t)) box.checked = spared.has(t);
  showSpared();
}

function showSpared() {
  const list = [...spared], back = sum(list, (t) => t.beforeBytes - t.afterBytes);
  $("spared-count").textContent = `${number(list.length)} to spare`;
  $("settings").replaceChildren(list.length
    ? code(`Add this to atlas.toml, or add the names to the list that it has, and shrink again. It takes ${size(back)} more memory.`, `[shrink]\n${keepLine(list)}`)
    : element("p", {className: "faint"}, "None yet. Tick Spare on a texture, and its line for atlas.toml appears here."));
}

// ---- Comparisons ----

const source = (png) => `data:image/png;base64,${png}`;

async function paint(canvas, png) {
  const image = element("img", {src: source(png)}), context = canvas.getContext("2d", {willReadFrequently: true});
  await image.decode();
  context.clearRect(0, 0, canvas.width, canvas.height);
  context.drawImage(image, 0, 0);
  return context.getImageData(0, 0, canvas.width, canvas.height).data;
}

// paintDifference shows the larger of the errors on black and on white.
function paintDifference(canvas, before, after) {
  const shown = new ImageData(canvas.width, canvas.height);
  for (let i = 0; i < before.length; i += 4) {
    const alpha = after[i + 3] - before[i + 3];
    for (let c = i; c < i + 3; c++) {
      const onBlack = (after[c] * after[i + 3] - before[c] * before[i + 3]) / 255;
      shown.data[c] = GAIN * Math.max(Math.abs(onBlack), Math.abs(onBlack - alpha));
    }
    shown.data[i + 3] = 255;
  }
  canvas.getContext("2d").putImageData(shown, 0, 0);
}

function overview({size: whole, area, overview: png}) {
  const mark = element("div"), share = (part, of) => `${100 * part / of}%`;
  Object.assign(mark.style, {
    left: share(area.Min.X, whole.X), top: share(area.Min.Y, whole.Y),
    width: share(area.Max.X - area.Min.X, whole.X), height: share(area.Max.Y - area.Min.Y, whole.Y),
  });
  return element("figure", {}, element("figcaption", {}, `All, ${whole.X} × ${whole.Y}`),
    element("div", {className: "overview backdrop"}, element("img", {src: source(png), alt: "The whole texture, with the piece that is shown marked"}), mark));
}

// A comparison's three panes move together, and are painted when they come near the screen.
function comparison(t, rank) {
  const {area} = t.pictures, width = area.Max.X - area.Min.X, height = area.Max.Y - area.Min.Y;
  const captions = ["Before", "After", `Difference, ${GAIN} times brighter`].map((text) => element("span", {}, text));
  const flipper = element("button", {ariaPressed: "false", ariaLabel: "Flip: show Before in the place of After"}, "Flip");
  const canvases = captions.map(({textContent}) => element("canvas", {width, height, role: "img", ariaLabel: textContent}));
  const panes = canvases.map((canvas) => element("div", {className: "pane backdrop"}, canvas));
  for (const pane of panes) {
    pane.style.setProperty("--width", width);
    pane.onscroll = () => panes.forEach((other) => other.scrollTo(pane.scrollLeft, pane.scrollTop));
    pane.onpointermove = (event) => event.buttons === 1 && event.pointerType === "mouse" && pane.scrollBy(-event.movementX, -event.movementY);
  }
  const how = [t.change, t.repacked && "repacked", t.dithered && "dithered"].filter(Boolean).join(", ");
  const card = element("section", {className: "card comparison", tabIndex: -1},
    element("div", {className: "bar"},
      element("h2", {}, `${rank + 1}. `, element("a", {href: address.of({texture: t.path})}, t.path)),
      element("label", {}, spareBox(t), " Spare: ", element("code", {}, keepLine([t])))),
    element("p", {className: "faint"},
      `Quality ${decibels(t.psnr)}, and ${decibels(t.worst.psnr)} in the ${partName(t.worst)} · ${how} · memory ${size(t.beforeBytes)} → ${size(t.afterBytes)}`),
    element("div", {className: "panes"}, overview(t.pictures), panes.map((pane, i) => element("figure", {}, element("figcaption", {}, captions[i], i === 1 && flipper), pane))));
  card.addEventListener("focusin", () => current = t);
  let flipped = false;
  const show = async () => {
    captions[1].textContent = flipped ? "Before" : "After";
    flipper.ariaPressed = flipped;
    const [before, after] = await Promise.all([paint(canvases[0], t.pictures.before), paint(canvases[1], flipped ? t.pictures.before : t.pictures.after)]);
    if (!flipped) paintDifference(canvases[2], before, after);
    card.dataset.painted = "";
  };
  flipper.onclick = () => (flipped = !flipped, show());
  // A pane may be smaller than its piece, so it starts on the worst part.
  const middle = (from, extent, min, max) => ((Math.max(from, min) + Math.min(from + extent, max)) / 2 - min) * zoom;
  new IntersectionObserver((entries) => {
    if (!entries.at(-1).isIntersecting) return;
    if (!("painted" in card.dataset)) show();
    const [pane] = panes, {worst} = t;
    pane.scrollTo(middle(worst.x, worst.width, area.Min.X, area.Max.X) - pane.clientWidth / 2, middle(worst.y, worst.height, area.Min.Y, area.Max.Y) - pane.clientHeight / 2);
  }, {rootMargin: "1000px"}).observe(card);
  return {card, pane: panes[0], flip: flipper.onclick};
}

const views = new Map(pictured.map((t, rank) => [t, comparison(t, rank)]));

function go(t) {
  if (!views.has(t)) return;
  current = t;
  views.get(t).card.focus({preventScroll: true});
  views.get(t).card.scrollIntoView();
  address.replace({texture: t.path});
}

function step(by) {
  const shown = pictured.filter(matches);
  go(shown[Math.max(0, shown.indexOf(current) + by)]);
}

// setZoom keeps the middle of each pane in its middle.
function setZoom(by) {
  const was = zoom, panes = [...views.values()].map((view) => view.pane);
  const middles = panes.map((pane) => [pane.scrollLeft + pane.clientWidth / 2, pane.scrollTop + pane.clientHeight / 2]);
  zoom = ZOOMS[ZOOMS.indexOf(zoom) + by] ?? zoom;
  $("zoom").value = `${zoom}×`;
  $("comparisons").style.setProperty("--zoom", zoom);
  if (zoom === was) return;
  panes.forEach((pane, i) => pane.scrollTo(middles[i][0] * zoom / was - pane.clientWidth / 2, middles[i][1] * zoom / was - pane.clientHeight / 2));
  if (current) views.get(current).card.scrollIntoView();
}

// ---- The table and the filter ----

const bytes = (title, key) => ({title, value: (t) => t[key], cell: (t) => size(t[key])});
const columns = [
  {title: "Spare", cell: (t) => !t.kept && spareBox(t)},
  {title: "Texture", text: true, value: (t) => t.path, cell: (t) => (t.pictures ? element("a", {href: address.of({texture: t.path})}, t.path) : t.path)},
  {title: "Now", text: true, value: (t) => t.change, cell: (t) => (t.kept ? `kept: ${t.kept}` : t.change)},
  {title: "Quality", value: (t) => t.psnr, cell: (t) => (t.worst ? decibels(t.psnr) : "exact")},
  {title: "Worst part", value: (t) => t.worst?.psnr ?? t.psnr, cell: (t) => t.worst && element("span", {title: partName(t.worst)}, decibels(t.worst.psnr))},
  bytes("Memory before", "beforeBytes"), bytes("Memory", "afterBytes"), bytes("Files before", "beforeFileBytes"), bytes("Files", "afterFileBytes"),
];
const list = table($("textures"), columns, applyFilter);

function matches(t) {
  return fold([t.path, t.change, t.worst?.frame].join("\n")).includes(fold($("filter").value.trim()));
}

function applyFilter() {
  const shown = textures.filter(matches), unpictured = shown.filter((t) => t.worst && !t.pictures);
  for (const [t, {card}] of views) card.hidden = !matches(t);
  list.show(shown);
  $("more").hidden = shown.length > 0;
  $("more").textContent = "No texture matches the filter.";
  $("rest").textContent = unpictured.length
    ? `The table has ${count(unpictured.length, "more texture")} with some loss. None has a part below ${decibels(Math.min(unpictured[0].psnr, unpictured[0].worst.psnr))}.`
    : shown.some((t) => t.pictures) ? "No other texture has lost anything." : shown.length ? "No pixel has changed in these textures." : $("more").textContent;
}

showSummary();
showSpared();
$("comparisons").append(...[...views.values()].map((view) => view.card));
setZoom(0);
applyFilter();
$("filter").oninput = applyFilter;
$("zoom-in").onclick = () => setZoom(1);
$("zoom-out").onclick = () => setZoom(-1);
offerBackgrounds($("background"));
$("filter").onkeydown = (event) => event.key === "Enter" && !event.isComposing && go(pictured.find(matches));
onKeys({
  "j": () => step(1), "k": () => step(-1), "s": () => current && toggleSpared(current), "f": () => views.get(current)?.flip(),
  "+": () => setZoom(1), "=": () => setZoom(1), "-": () => setZoom(-1), "/": () => $("filter").focus(),
});
address.follow(({texture}) => go(pictured.find((t) => t.path === texture)));
