// ---- The art ----

// An item is an atlas, an image, a frame or a series. All have kind, name, path (the file's),
// bytes, the text that a search looks in, and whether they are unused, duplicated and faulty.
const files = data.files, frames = [], allSeries = [];
const findingsOf = (item) => (item.findings ?? []).map((i) => data.findings[i]);
const isFault = ({severity}) => severity !== "note";
const dimensions = ([width, height]) => `${width} × ${height}`;
const upright = ({rect: [, , width, height], rotated}) => rotated ? [height, width] : [width, height];

for (const file of files) {
  const {texture} = file, perPixel = texture.bytes / (texture.size[0] * texture.size[1]) || 0;
  Object.assign(file, {kind: file.atlas ? "atlas" : "image", name: baseName(file.path), file, frames: file.frames ?? []});
  file.text = fold(file.atlas ? `${file.path}\n${baseName(texture.path)}` : file.path);
  // An image is drawn as a frame that fills its texture.
  if (!file.atlas) Object.assign(file, {rect: [0, 0, ...texture.size], source: texture.size, corner: [0, 0]});
  for (const frame of file.frames) {
    Object.assign(frame, {kind: "frame", path: file.path, file, text: fold([frame.name, ...frame.aliases ?? []].join("\n"))});
    frame.unused ||= file.unused;
    frame.bytes = Math.round(Math.max(0, Math.min(texture.bytes, frame.rect[2] * frame.rect[3] * perPixel)));
    frames.push(frame);
  }
}
const art = files.concat(frames);
for (const item of art) Object.assign(item, {duplicated: Boolean(item.copies), faulty: findingsOf(item).some(isFault)});
const copies = Map.groupBy(art.filter((item) => item.copies), (item) => item.copies);
const fileAt = new Map(files.map((file) => [file.path, file]));
const artAt = (path, frame) => fileAt.get(path)?.frames.find(({name}) => name === frame) ?? fileAt.get(path);

// A series is the frames of an atlas, or the images of a folder, whose names differ only in their last number.
// Any series can be played. One that has three pictures, all of about one size, is also listed as an item.
const LAST_NUMBER = /\d+(?=\D*$)/;
const stemOf = (name) => name.replace(/(\.9)?\.[a-z][a-z\d]*(\.ccz|\.gz)?$/i, "");
for (const siblings of [...files.map((file) => file.frames), ...Map.groupBy(files.filter((file) => !file.atlas), (file) => folderOf(file.path)).values()]) {
  const numbered = siblings.filter(({name}) => /\d/.test(stemOf(name)));
  const pattern = ({name}) => stemOf(name).replace(LAST_NUMBER, "#") + name.slice(stemOf(name).length);
  for (const [name, series] of Map.groupBy(numbered, pattern)) {
    if (series.length < 2) continue;
    for (const item of series) item.series = series;
    const [first] = series, alike = ({source}) => source.every((side, i) => Math.abs(side - first.source[i]) <= first.source[i] / 4);
    if (series.length < 3 || !series.every(alike)) continue;
    const some = (mark) => series.some((item) => item[mark]);
    allSeries.push({
      kind: "series", name, path: first.path, file: first.file, series, bytes: sum(series, (item) => item.bytes),
      text: series.map((item) => item.text).join("\n"), unused: some("unused"), duplicated: some("duplicated"), faulty: some("faulty"),
    });
  }
}
allSeries.sort((a, b) => byName(a.path, b.path));

// placeOf is where an item's pixels lie when its untrimmed picture is centred on the origin, as a sprite's is.
const placeOf = (item) => [item.corner[0] - item.source[0] / 2, item.corner[1] - item.source[1] / 2, ...upright(item)];
const sourceOf = ({source: [width, height]}) => [-width / 2, -height / 2, width, height];

function union(boxes) {
  const edge = (pick, of) => boxes.reduce((best, box) => pick(best, of(box)), of(boxes[0]));
  const left = edge(Math.min, (box) => box[0]), top = edge(Math.min, (box) => box[1]);
  return [left, top, Math.max(1, edge(Math.max, (box) => box[0] + box[2]) - left), Math.max(1, edge(Math.max, (box) => box[1] + box[3]) - top)];
}

function addressOf(item) {
  if (item.kind === "series") return `${addressOf(item.series[0])}&play=1`;
  return address.of(item.kind === "frame" ? {file: item.path, frame: item.name} : {file: item.path});
}

const FILTERS = {
  unused: "None of the game's screens, data or code names these. Ask a programmer before you delete one.",
  duplicated: "These pixels are stored more than once. The copies of a picture stand side by side.",
  faulty: "The game fails to load these, or probably draws them wrongly. Open one to read why, and how to mend it.",
};
const marksOf = (item) => Object.keys(FILTERS).filter((mark) => item[mark]);
const wordFor = (mark) => mark === "unused" && data.doubts.length ? "unused?" : mark;
const badges = (item) => marksOf(item).map((mark) => element("span", {className: `badge ${mark}`}, wordFor(mark)));
const link = (item, text = item.name) => element("a", {href: addressOf(item)}, text);

function caption(item) {
  if (item.texture && !item.texture.bytes) return item.frames.length ? `${count(item.frames.length, "frame")} · no texture` : "cannot be read";
  switch (item.kind) {
    case "atlas": return `${count(item.frames.length, "frame")} · ${size(item.texture.bytes)}`;
    case "image": return `${dimensions(item.source)} · ${size(item.texture.bytes)}`;
    case "frame": return `${dimensions(item.source)} · ${view.file ? size(item.bytes) : item.file.name}`;
    default: return `▶ ${count(item.series.length, "picture")} · ${item.file.atlas ? item.file.name : dimensions(item.file.source)}`;
  }
}

const describe = (item) => [item.name, `${{atlas: "Atlas", image: "Loose image", frame: "Frame", series: "Series"}[item.kind]}: ${caption(item)}`, item.path, marksOf(item).map(wordFor).join(", ")];

// ---- Pictures ----

const urlOf = (picture) => `${encodeURIComponent(data.pictureFolder)}/${picture}`;
const image = (picture) => element("img", {src: urlOf(picture), alt: "", decoding: "async", draggable: false, onerror: () => $("lost").hidden = false});
const put = (target, [left, top, width, height]) => (Object.assign(target.style, {left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px`}), target);

// thumbnail shows an item where it lies within bounds, which are scaled to fit the room. Small art is doubled.
function thumbnail(item, place, bounds, [roomX, roomY]) {
  const {picture, box: [x, y, width, height]} = item.thumbnail;
  const fit = Math.min((roomX - 12) / bounds[2], (roomY - 12) / bounds[3]), scale = fit >= 2 ? 2 : Math.min(1, fit);
  const shown = image(picture), zoom = [place[2] * scale / width, place[3] * scale / height];
  Object.assign(shown.style, {transformOrigin: "0 0", transform: `scale(${zoom}) translate(${-x}px, ${-y}px)`});
  shown.classList.toggle("enlarged", scale > 1);
  const at = (i, room) => Math.round(room / 2 + (place[i] - bounds[i] - bounds[i + 2] / 2) * scale);
  return put(element("span", {className: "thumbnail"}, shown), [at(0, roomX), at(1, roomY), Math.max(1, place[2] * scale), Math.max(1, place[3] * scale)]);
}

// ---- The grid, which holds only the rows in view ----

const GAP = 10, CAPTION = 46, DELAY = 120;
const grid = {items: [], tiles: new Map(), current: null, width: 0, columns: 1, room: [0, 0], pitch: 1};

function newTile(item) {
  const ENDING = 10; // a long name loses its middle, since names differ most at their ends
  const backdrop = element("span", {className: "backdrop"}), letters = [...item.name];
  const tile = element("a", {className: `tile ${item.kind}`, href: addressOf(item), ariaLabel: describe(item).join(". "), ariaCurrent: item === grid.current ? "true" : null},
    backdrop, element("b", {}, element("span", {}, letters.slice(0, -ENDING).join("")), element("span", {}, letters.slice(-ENDING).join(""))),
    element("small", {}, view.only === "duplicated" && item.kind === "image" ? `${size(item.bytes)} · ${baseName(folderOf(item.path).slice(0, -1)) || data.name}` : caption(item)), element("span", {className: "marks"}, badges(item)));
  if (item.kind === "series") {
    const bounds = union(item.series.map(placeOf)), made = [];
    let step = item.series.length >> 1, shown; // an effect often starts from nothing
    // The last picture stays until the next has loaded.
    tile.advance = () => {
      const i = step % item.series.length, member = item.series[i];
      if (!member.thumbnail) return step++;
      const next = made[i] ??= backdrop.appendChild(thumbnail(member, placeOf(member), bounds, grid.room));
      if ((next.hidden = Boolean(shown) && !next.firstChild.complete)) return;
      if (shown && shown !== next) shown.hidden = true;
      shown = next;
      step++;
    };
    tile.advance();
  } else if (item.thumbnail) {
    const whole = [0, 0, ...item.atlas ? item.texture.size : upright(item)];
    backdrop.append(thumbnail(item, whole, whole, grid.room));
  } else {
    backdrop.append(element("small", {}, "no picture"));
  }
  return tip(tile, () => describe(item));
}

function layOutGrid() {
  const width = $("grid").clientWidth;
  grid.columns = Math.max(1, Math.floor((width + GAP) / ((width < 600 ? 130 : 160) + GAP)));
  const side = (width + GAP) / grid.columns - GAP, height = Math.round(side * 0.85) + CAPTION;
  Object.assign(grid, {width, room: [side - 2, height - CAPTION - 2], pitch: height + GAP, tiles: new Map()});
  $("grid").style.height = `${Math.ceil(grid.items.length / grid.columns) * grid.pitch}px`;
  $("grid").replaceChildren();
  fillGrid();
}

// fillGrid keeps a row beyond each edge of the window, so that Tab always has a next tile. It never moves one, which would lose the focus.
function fillGrid() {
  const {items, tiles, columns, pitch, width} = grid, top = $("grid").getBoundingClientRect().top;
  const firstRow = Math.max(0, Math.min(Math.floor(-top / pitch) - 1, Math.ceil(items.length / columns) - 1));
  const from = firstRow * columns, to = Math.min(items.length, Math.max(1, Math.ceil((innerHeight - top) / pitch) + 1) * columns);
  for (const [i, tile] of tiles) if (i < from || i >= to) tile.remove(), tiles.delete(i);
  let after = null;
  for (let i = to - 1; i >= from; i--) {
    if (!tiles.has(i)) {
      const across = (width + GAP) / columns, box = [i % columns * across, Math.floor(i / columns) * pitch, across - GAP, pitch - GAP];
      tiles.set(i, Object.assign($("grid").insertBefore(put(newTile(items[i]), box), after), {index: i}));
    }
    after = tiles.get(i);
  }
}

function focusTile(index) {
  if (!grid.items[index]) return;
  if (!grid.tiles.has(index)) {
    scrollBy(0, $("grid").getBoundingClientRect().top + Math.floor(index / grid.columns) * grid.pitch - innerHeight / 2);
    fillGrid();
  }
  grid.tiles.get(index).focus();
}

$("grid").onkeydown = (event) => {
  const at = event.target.index, {columns, items} = grid;
  const next = {ArrowLeft: at - 1, ArrowRight: at + 1, ArrowUp: at - columns, ArrowDown: at + columns, Home: 0, End: items.length - 1}[event.key];
  if (next === undefined || event.altKey || event.metaKey) return;
  event.preventDefault();
  event.stopPropagation();
  focusTile(next);
};
addEventListener("scroll", fillGrid, {passive: true});
setInterval(() => grid.tiles.forEach((tile) => (settings.playAll || tile.matches(":hover, :focus")) && tile.advance?.()), DELAY);

// ---- The treemap ----

// nodesOf sums items by file, or with a folder by what lies directly in it, the largest first.
// A folder that holds only one other is passed through. A node has bytes, items, and a file or a folder's path.
function nodesOf(items, folder) {
  const keyOf = ({path}) => folder !== undefined && path.slice(0, path.indexOf("/", folder.length) + 1) || path;
  return [...Map.groupBy(items, keyOf)].map(([path, items]) => {
    const bytes = sum(items, (item) => item.bytes), {file} = items[0];
    if (path === file.path) return {name: file.name, file, bytes};
    for (path = folderOf(file.path); !items.every((item) => item.path.startsWith(path));) path = folderOf(path.slice(0, -1));
    return {name: path.slice(folder.length, -1), path, items, bytes};
  }).sort((a, b) => b.bytes - a.bytes);
}

// lumped replaces the nodes below a share of all by one, which leads to their folder.
function lumped(nodes, share, path) {
  const least = Math.max(1, share * sum(nodes, (node) => node.bytes));
  const {true: large = [], false: small = []} = Object.groupBy(nodes, (node) => node.bytes >= least);
  const bytes = sum(small, (node) => node.bytes);
  return bytes ? [...large, {name: count(small.length, "small file or folder", "small files and folders"), path, bytes, rest: true}] : large;
}

// squarify gives each node a box, in rows whose boxes are as square as can be (Bruls, Huizing and van Wijk).
function squarify(nodes, [x, y, width, height], place) {
  const perByte = width * height / sum(nodes, (node) => node.bytes);
  for (let from = 0, to; from < nodes.length; from = to) {
    const side = Math.min(width, height), area = (i) => nodes[i].bytes * perByte;
    const worst = (total, last) => Math.max(side * side * area(from) / total ** 2, total ** 2 / (side * side * area(last)));
    let total = area(from);
    for (to = from + 1; to < nodes.length && worst(total + area(to), to) <= worst(total, to - 1); to++) total += area(to);
    const depth = total / side, column = width >= height;
    for (let i = from, along = 0; i < to; along += area(i++) / depth) {
      place(nodes[i], column ? [x, y + along, depth, area(i) / depth] : [x + along, y, area(i) / depth, depth], i);
    }
    if (column) x += depth, width -= depth; else y += depth, height -= depth;
  }
}

// A large box of the treemap shows its folders, and a small one all the files below it.
function drawTreemap(items) {
  const TITLE = 20, LEAST_AREA = 50, LEAST_PICTURE = 16, LARGE_AREA = 50000;
  const total = sum(items, (item) => item.bytes), top = nodesOf(items, view.folder ?? ""), boxes = document.createDocumentFragment(), pictures = [];
  if (($("memory").hidden = !total)) return;
  $("memory-title").textContent = `Where the memory goes: ${size(total)}${view.only ? ` of ${view.only} art` : ""}`;
  const fill = (nodes, room, depth, parentHue, folder) => squarify(lumped(nodes, LEAST_AREA / (room[2] * room[3]), folder), room, (node, box, i) => {
    const [x, y, width, height] = box, hue = parentHue ?? (node.items ? 200 + i * 47 : 215), {file, rest} = node;
    if (!(width > 0 && height > 0)) return;
    const share = `${size(node.bytes)}, ${tenths(100 * node.bytes / total)}% of this map`, pictured = file?.thumbnail && Math.min(width, height) >= LEAST_PICTURE;
    const titled = !pictured && !rest && width > 40 && height >= TITLE;
    const shown = boxes.appendChild(put(element("a", {
      href: file ? addressOf(file) : changed({folder: node.path}), className: `${file ? "file" : rest ? "rest" : "folder"} ${depth ? "inner" : "outer"}`,
      tabIndex: -1, ariaLabel: `${node.name}: ${share}`, // by keyboard, the list of folders and the grid lead to the same places
    }, titled && element("span", {}, node.name), titled && !file && element("span", {}, size(node.bytes))), box));
    shown.style.setProperty("--hue", hue);
    if (pictured) pictures.push([shown, file.thumbnail.picture]);
    tip(shown, () => [file?.path ?? (rest ? node.name : node.path), share, file && caption(file)]);
    if (titled && !file && height > TITLE + 8) fill(nodesOf(node.items, width * height < LARGE_AREA ? undefined : node.path), [x + 2, y + TITLE, width - 4, height - TITLE - 2], depth + 1, hue, node.path);
  });
  fill(top, [0, 0, $("treemap").clientWidth, $("treemap").clientHeight], 0, undefined, view.folder);
  $("treemap").replaceChildren(boxes);
  // There may be hundreds, so they wait until the rest of the view is drawn.
  requestAnimationFrame(() => setTimeout(() => pictures.forEach(([shown, picture]) => shown.style.backgroundImage = `url("${urlOf(picture)}")`)));

  const folders = top.filter((node) => node.path);
  $("folders").hidden = !folders.length;
  $("folders").firstChild.textContent = `List the ${count(folders.length, "folder")}`;
  $("folders").lastChild.replaceChildren(...folders.map(({name, path, bytes}) => element("a", {href: changed({folder: path})}, name, element("small", {}, size(bytes)))));
}

// ---- One atlas, frame or image ----

const settings = {zoom: "fit", outlines: true, playAll: false, fps: Math.round(1000 / DELAY)};
// stage is what the open view offers to the keys and the window.
let stage = {};

const facts = (rows) => element("dl", {className: "facts"},
  rows.filter((row) => row[1]).flatMap(([name, ...value]) => [element("dt", {}, name), element("dd", {}, ...value)]));

function textureFacts({texture}) {
  if (!texture.bytes) return [["File", texture.path]];
  const converted = texture.stored !== texture.format ? `, converted from ${texture.stored}` : "";
  return [
    ["Size", `${dimensions(texture.size)} pixels`], ["Memory", `${size(texture.bytes)} as ${texture.format}${converted}`],
    ["File", `${texture.path} (${texture.container}, ${size(texture.fileBytes)}${texture.twin ? " with its alpha file" : ""})`],
  ];
}

function frameFacts(frame) {
  const [width, height] = upright(frame), trimmed = width !== frame.source[0] || height !== frame.source[1];
  return [
    ["Size", `${dimensions(frame.source)} pixels`],
    ["Trimmed", trimmed ? `to ${dimensions([width, height])}, at ${frame.corner.join(", ")} from the top left` : "no"],
    ["Offset", frame.offset.some(Boolean) && `${frame.offset.join(", ")} from the centre, y up`],
    ["Anchor", frame.anchor && `${frame.anchor.join(", ")} from the bottom left`],
    ["Polygon", frame.triangles && count(frame.triangles.length / 6, "triangle")],
    ["Aliases", frame.aliases?.join(", ")],
    ["Atlas", link(frame.file, frame.path), frame.line && `, line ${frame.line}`],
    ["On the texture", element("a", {href: address.of({file: frame.path, at: frame.name})}, `at ${frame.rect[0]}, ${frame.rect[1]}`), frame.rotated && ", rotated"],
    ["Memory", frame.bytes && `${size(frame.bytes)} of the atlas's ${size(frame.file.texture.bytes)}, as ${frame.file.texture.format}`],
  ];
}

function atlasFacts(atlas) {
  const sharers = files.filter((file) => file !== atlas && file.texture.path && file.texture.path === atlas.texture.path);
  const cover = atlas.occupancy ? `, which cover ${Math.round(atlas.occupancy * 100)}% of the texture` : "";
  return [["Frames", number(atlas.frames.length) + cover], ...textureFacts(atlas), ["Shared with", sharers.length && list(sharers, (file) => link(file, file.path))]];
}

function list(items, show, unlisted = 0) {
  const MOST = 50, more = unlisted + Math.max(0, items.length - MOST);
  return element("ul", {}, items.slice(0, MOST).map((item) => element("li", {}, show(item))), more && element("li", {className: "faint"}, `and ${number(more)} more`));
}

function showUse({from, line, name, as, certainty}) {
  const how = {certain: as === "code" ? "names it" : `as ${as}`, pattern: `builds a name like ${name}`, possible: `may mean it by "${name}"`}[certainty];
  return [element("code", {}, line ? `${from}:${line}` : from), element("small", {}, how)];
}

const doubts = () => data.doubts.length && element("details", {className: "notice warning"},
  element("summary", {}, "Unused art may be in use after all: some of the game's code or screens could not be read."), list(data.doubts, String));

function usersOf(item) {
  const remark = (text) => element("p", {className: "faint"}, text);
  if (item.uses) return list(item.uses.map((i) => data.uses[i]), showUse, item.moreUses);
  if (item.unused) return element("div", {}, remark("None of the game's screens, data or code names it."), doubts());
  return remark(item.atlas ? "Nothing names the atlas itself. Open a frame to see what uses that." : "No place names it outright. The game may put its name together as it runs.");
}

function about(item) {
  const section = (title, content) => content ? [element("h3", {}, title), content] : [];
  const found = [item, ...item.atlas ? item.frames : []].flatMap(findingsOf).sort(bySeverity);
  const ofAtlas = item.kind === "frame" ? findingsOf(item.file).filter(isFault) : [];
  const others = copies.get(item.copies)?.filter((other) => other !== item);
  return element("section", {className: "card about", tabIndex: 0, ariaLabel: "Details"}, element("h2", {}, item.name), badges(item),
    facts({atlas: atlasFacts, frame: frameFacts, image: textureFacts}[item.kind](item)),
    section("Findings", found.length && list(found, (each) => item.atlas && each.frame ? placedFinding(each) : finding(each))),
    section("Findings of its atlas", ofAtlas.length && list(ofAtlas, (each) => finding(each))),
    section("Used by", usersOf(item)),
    section("The same pixels are also in", others && list(others, (other) => [link(other), element("small", {}, other.path)])));
}

// These two controls change a setting.
const choice = (label, name, options, redraw) =>
  element("select", {id: name, ariaLabel: label, onchange: ({target}) => { settings[name] = target.value; redraw(); }},
    options.map(([value, text]) => element("option", {value, selected: String(value) === String(settings[name])}, text)));
const checkbox = (name, redraw) =>
  element("input", {id: name, type: "checkbox", checked: settings[name], onchange: ({target}) => { settings[name] = target.checked; redraw(); }});

// viewer is the card around a stage. draw(scale) is called whenever the zoom, the outlines or the window change.
function viewer(content, extent, draw, keys, ...controls) {
  const room = element("div", {id: "stage", className: "stage", tabIndex: 0, role: "group", ariaLabel: "The picture"}, content);
  (content.id === "page" ? content : room).classList.add("backdrop"); // a texture's edge should show
  stage.draw = () => {
    const fit = Math.min((room.offsetWidth - 24) / extent[0], (room.offsetHeight - 24) / extent[1], 8);
    room.classList.toggle("plain", !settings.outlines);
    const scale = Number(settings.zoom) || (fit >= 1 ? Math.floor(fit) : fit);
    const label = settings.zoom === "fit" ? `Fit (${Math.round(scale * 100)}%)` : "Fit";
    if (zoom.options[0].text !== label) zoom.options[0].text = label; // a change would disturb the open list
    draw(scale);
  };
  const zoom = choice("Zoom", "zoom", [["fit", "Fit"], ...[1, 2, 4, 8].map((n) => [n, `${n * 100}%`])], stage.draw);
  const legend = element("small", {}, Object.entries(keys).filter((key) => key[1]).map(([className, text]) => element("span", {className: `key ${className}`}, text)));
  return element("section", {className: "card"},
    element("div", {className: "bar"}, element("span", {className: "controls"}, zoom, element("label", {}, checkbox("outlines", stage.draw), " Outlines"), legend), element("span", {className: "controls"}, ...controls)), room);
}

const rectPath = ({rect: [x, y, width, height]}) => `M${x} ${y}h${width}v${height}h${-width}z`;
const meshPath = ({triangles = []}) => triangles.map((n, i) => `${i % 6 ? " " : "M"}${n}${i % 6 === 5 ? "z" : ""}`).join("");

function atlasViewer(atlas) {
  const {texture} = atlas, extent = union([[0, 0, ...texture.size], ...texture.picture ? [] : atlas.frames.map((frame) => frame.rect)]).slice(2);
  const path = (className, some, of = rectPath) => svg("path", {class: className, d: some.map(of).join("")});
  const marked = (mark) => atlas.frames.filter((frame) => frame[mark]), chosen = atlas.frames.filter((frame) => frame.name === view.at);
  const pointed = path("pointed", chosen);
  const page = element("a", {id: "page", tabIndex: -1}, texture.picture && image(texture.picture),
    svg("svg", {viewBox: `0 0 ${extent.join(" ")}`}, path("mesh", atlas.frames, meshPath), path("", atlas.frames), ...Object.keys(FILTERS).map((mark) => path(`marked ${mark}`, marked(mark))), pointed));
  const frameAt = (...point) => {
    const [x, y] = point.map((n) => n * extent[0] / page.offsetWidth);
    const under = atlas.frames.filter(({rect}) => x >= rect[0] && y >= rect[1] && x < rect[0] + rect[2] && y < rect[1] + rect[3]);
    return under.find((frame) => frame.triangles && probe.isPointInPath(new Path2D(meshPath(frame)), x, y)) ?? under[0];
  };
  const probe = element("canvas").getContext("2d");
  const point = (frame) => {
    pointed.setAttribute("d", (frame ? [frame] : chosen).map(rectPath).join(""));
    if (frame) page.href = addressOf(frame); else page.removeAttribute("href");
    return frame;
  };
  tip(page, (x, y) => (point(frameAt(x, y)) ?? null) && describe(frameAt(x, y)));
  page.onpointerleave = (event) => event.pointerType === "mouse" && point();
  page.onpointerdown = ({clientX, clientY}) => point(frameAt(clientX - page.getBoundingClientRect().x, clientY - page.getBoundingClientRect().y));
  const keys = {frame: "frame", mesh: atlas.frames.some((frame) => frame.triangles) && "polygon", ...Object.fromEntries(Object.keys(FILTERS).map((mark) => [mark, marked(mark).length && wordFor(mark)]))};
  return viewer(page, extent, (scale) => {
    put(page, [0, 0, extent[0] * scale, extent[1] * scale]).classList.toggle("enlarged", scale > 1);
  }, keys);
}

// paint draws a frame or an image from its texture, upright and in its place.
function paint(context, item, texture) {
  const [x, y, width, height] = placeOf(item), [u, v, across, down] = item.rect, pixel = 1 / context.getTransform().a * devicePixelRatio;
  const mesh = item.triangles && new Path2D(meshPath(item));
  const onTexture = (draw) => {
    context.save();
    context.translate(x, y);
    if (item.rotated) context.transform(0, -1, 1, 0, 0, height);
    context.translate(-u, -v);
    draw();
    context.restore();
  };
  if (texture?.naturalWidth) onTexture(() => {
    if (mesh) context.clip(mesh);
    context.drawImage(texture, u, v, across, down, u, v, across, down);
  });
  if (!settings.outlines) return;
  Object.assign(context, {lineWidth: pixel, strokeStyle: "#2ecc5a"});
  if (mesh) onTexture(() => context.stroke(mesh));
  context.strokeStyle = "#00b7ff";
  if (item.kind === "frame") context.strokeRect(x, y, width, height);
  context.strokeStyle = "#8d95a5";
  context.setLineDash([4 * pixel, 4 * pixel]);
  context.strokeRect(...sourceOf(item));
  context.setLineDash([]);
  if (!item.anchor) return;
  Object.assign(context, {lineWidth: 2 * pixel, strokeStyle: "#ff3d71"});
  context.stroke(new Path2D(`M${(item.anchor[0] - 0.5) * item.source[0]} ${(0.5 - item.anchor[1]) * item.source[1]}m${-6 * pixel} 0h${12 * pixel}m${-6 * pixel} ${-6 * pixel}v${12 * pixel}`));
}

function spriteViewer(item) {
  const series = item.series ?? [item], bounds = union(series.flatMap((each) => [sourceOf(each), placeOf(each)]));
  const canvas = element("canvas", {id: "sprite", role: "img", ariaLabel: item.name}), textures = new Map();
  let at = series.indexOf(item), timer;
  const textureOf = ({file: {texture: {picture}}}) => {
    if (picture && !textures.has(picture)) textures.set(picture, Object.assign(image(picture), {onload: () => canvas.isConnected && stage.draw()}));
    return textures.get(picture);
  };
  const draw = (scale) => {
    const MARGIN = 8, MOST_SIDE = 4096, extent = bounds.slice(2).map((side) => Math.ceil(side * scale) + 2 * MARGIN);
    const density = Math.min(devicePixelRatio, MOST_SIDE / Math.max(...extent)), context = canvas.getContext("2d");
    Object.assign(put(canvas, [0, 0, ...extent]), {width: extent[0] * density, height: extent[1] * density});
    context.setTransform(scale * density, 0, 0, scale * density, (MARGIN - bounds[0] * scale) * density, (MARGIN - bounds[1] * scale) * density);
    Object.assign(context, {imageSmoothingEnabled: scale < 1, imageSmoothingQuality: "high"});
    paint(context, series[at], textureOf(series[at]));
    step.value = at;
    position.textContent = `${at + 1} of ${series.length}`;
  };
  const tick = () => {
    const next = (at + 1) % series.length;
    if (textureOf(series[next])?.complete !== false) at = next;
    stage.draw();
    timer = setTimeout(tick, 1000 / settings.fps);
  };
  // While it plays or is dragged only the picture changes. The rest of the page follows when it stops.
  const settle = () => replaceView(addressOf(series[at]));
  const play = element("button", {id: "play", onclick: () => timer ? settle() : replaceView(`${addressOf(item)}&play=1`)}, view.play ? "Pause" : "Play");
  const step = element("input", {id: "step", type: "range", max: series.length - 1, ariaLabel: "Picture", onchange: settle, oninput: () => {
    clearTimeout(timer);
    at = step.valueAsNumber;
    stage.draw();
  }});
  const position = element("small", {id: "position"});
  if (view.play && item.series) timer = setTimeout(tick, 1000 / settings.fps);
  Object.assign(stage, {stop: () => clearTimeout(timer), toggle: item.series && play.onclick});
  const controls = item.series ? [play, step, position, choice("Speed", "fps", [2, 4, 8, 12, 15, 24, 30, 60].map((n) => [n, `${n} a second`]), () => {})] : [];
  const keys = {source: item.kind === "frame" && "full size", frame: item.kind === "frame" && "stored", mesh: item.triangles && "polygon", faulty: item.anchor && "anchor"};
  return viewer(canvas, bounds.slice(2), draw, keys, ...controls);
}

// ---- Findings ----

const bySeverity = (a, b) => ["error", "warning", "note"].indexOf(a.severity) - ["error", "warning", "note"].indexOf(b.severity);
const allFindings = data.findings.toSorted(bySeverity).map((each) => Object.assign(each, {
  kind: "finding", text: fold(`${each.path}\n${each.rule}\n${each.message}`), faulty: isFault(each), duplicated: each.rule === "duplicate-art",
}));

function placedFinding(each) {
  const item = artAt(each.path, each.frame), place = each.line ? `${each.path}:${each.line}` : each.path;
  return finding(each, element("p", {className: "faint"}, item ? link(item, item.kind === "frame" ? `${item.name} in ${place}` : place) : place));
}

function showFindings(found) {
  const AT_ONCE = 100, more = element("button", {onclick: () => showFindings(found.slice(AT_ONCE))}, `Show more of the other ${number(found.length - AT_ONCE)}`);
  $("findings").querySelector(":scope > p")?.remove();
  $("findings").append(...found.slice(0, AT_ONCE).map(placedFinding), ...found.length > AT_ONCE ? [element("p", {className: "empty"}, more)] : []);
}

// ---- Views ----

// A view has file, and perhaps frame, play or at; or else any of folder, q, show, only and order.
let view = {}, lastList = {};
const changed = (changes) => address.of(Object.entries({...view, ...changes}).filter((entry) => entry[1]));

const everything = [...art, ...allSeries, ...allFindings];
const KINDS = {
  "": ["All", ["atlas", "image", "frame"]], atlases: ["Atlases", ["atlas"]], images: ["Loose images", ["image"]],
  frames: ["Frames", ["frame"]], series: ["Series", ["series"]], findings: ["Findings", ["finding"]],
};

// belongs says whether a list of some kind shows an item under a filter.
function belongs(item, kind, mark) {
  if (!KINDS[kind][1].includes(item.kind)) return false;
  if (kind === "atlases" && mark) return item[mark] || item.frames.some((frame) => frame[mark]);
  // Among all the art, an atlas stands for its frames until the list is narrowed, and so does an unused one.
  if (kind === "" && item.kind === "frame" && (mark ? mark === "unused" && item.file.unused : !view.q)) return false;
  return !mark || item[mark];
}

const chip = (text, n, href, current, className = "") =>
  element("a", {href, id: `chip-${className || text.toLowerCase().replace(" ", "-")}`, className, ariaCurrent: current ? "true" : null}, text, element("small", {}, number(n)));

function showCrumbs(path, ...last) {
  const folders = [...path.matchAll(/[^/]*\//g)].map((match) => [match[0].slice(0, -1), path.slice(0, match.index + match[0].length)]);
  const inList = (folder) => view.file ? address.of(folder ? {folder} : {}) : changed({folder});
  const links = [...[[data.name, ""], ...folders].map(([name, folder]) => element("a", {href: inList(folder)}, name)), ...last];
  $("crumbs").replaceChildren(...links.slice(0, -1), element("b", {}, links.at(-1).textContent));
  return links.at(-2)?.hash;
}

function showList() {
  const {folder = "", q = "", only, order = ""} = lastList = view, kind = view.show ?? "", words = fold(q).split(/\s+/).filter(Boolean);
  const found = everything.filter((item) => item.path.startsWith(folder) && words.every((word) => item.text.includes(word)));
  const listed = (kind, mark) => found.filter((item) => belongs(item, kind, mark)), items = listed(kind, only);
  $("kinds").replaceChildren(...Object.entries(KINDS).map(([show, [title]]) => chip(title, listed(show, only).length, changed({show}), show === kind)));
  $("filters").replaceChildren(...Object.keys(FILTERS).map((mark) =>
    chip(mark[0].toUpperCase() + mark.slice(1), listed(kind, mark).length, changed({only: mark !== only && mark}), mark === only, mark)));
  Object.assign($("order"), {value: order, disabled: kind === "findings"});
  stage.up = showCrumbs(folder);

  // A frame's memory is a part of its atlas's, so the map never has both.
  const mapped = q || !["", "atlases", "images"].includes(kind) ? [] : items.filter((item) => item === item.file || !item.file[only]);
  stage.draw = () => drawTreemap(mapped);
  stage.draw();

  const wider = folder && element("a", {href: changed({folder: ""})}, "Look in the whole game.");
  $("explanation").replaceChildren(...[
    only && kind !== "findings" && element("p", {className: "faint"}, FILTERS[only]),
    only === "unused" && doubts(),
    kind === "series" && element("p", {className: "faint"}, "Numbered pictures of about one size. Point at a series to play it. The game may use another order and speed. ",
      element("label", {}, checkbox("playAll", () => {}), " Play them all")),
    !items.length && element("p", {className: "empty"}, q ? `Nothing here matches "${q}". ` : `There is nothing ${only ?? "of this kind"} here. `, wider),
  ].filter(Boolean));
  if (kind === "findings") return showFindings(items);
  if (only === "duplicated") items.sort((a, b) => (a.copies ?? 0) - (b.copies ?? 0));
  if (order) items.sort((a, b) => b.bytes - a.bytes);
  // A match in a name comes before one in a folder's.
  const {true: named = [], false: others = []} = Object.groupBy(items, ({kind, text}) => !q || Boolean(order || only) || kind === "frame" || baseName(text).includes(words[0]));
  grid.items = named.concat(others);
}

function showItem(item) {
  const siblings = item.kind === "frame" ? item.file.frames : files.filter((file) => folderOf(file.path) === folderOf(item.path));
  const folder = showCrumbs(folderOf(item.path), link(item.file), ...item.kind === "frame" ? [link(item)] : []);
  stage.up = item.kind === "frame" && !lastList.q && !lastList.only && !lastList.show ? folder : address.of(lastList);
  stage.step = (by) => replaceView(addressOf(siblings.at((siblings.indexOf(item) + by) % siblings.length)));
  $("detail").append(element("div", {className: "detail"}, item.atlas ? atlasViewer(item) : spriteViewer(item), about(item)));
  stage.draw();
  const own = item.atlas ? allSeries.filter((each) => each.file === item) : [];
  const title = item.atlas ? `${count(item.frames.length, "frame")}${own.length ? `, and ${count(own.length, "series", "series")} to play` : ""}`
    : item.series ? "The pictures that are numbered with it" : item.kind === "frame" ? `All the frames of ${item.file.name}` : "All in its folder";
  $("explanation").replaceChildren(element("h3", {}, title));
  Object.assign(grid, {items: item.atlas ? own.concat(item.frames) : item.series ?? siblings, current: item});
}

function show(next) {
  const focused = document.activeElement.id || "stage";
  stage.stop?.();
  [view, stage, grid.items, grid.current] = [next, {}, [], null];
  if (!Object.hasOwn(KINDS, view.show)) delete view.show;
  if (!Object.hasOwn(FILTERS, view.only)) delete view.only;
  $("detail").replaceChildren();
  $("findings").replaceChildren();
  const item = artAt(view.file, view.frame), lacking = view.file && !item ? view.file : view.frame !== undefined && item?.kind !== "frame" && view.frame;
  if (lacking) $("detail").append(element("p", {className: "notice warning"}, `This page has no "${lacking}". The address may be from another version of the game.`));
  if (!item) for (const key of ["file", "frame", "play", "at"]) delete view[key];
  $("choices").hidden = $("memory").hidden = Boolean(item);
  if ($("search").value !== (view.q ?? "")) $("search").value = view.q ?? "";
  if (item) showItem(item); else showList();
  document.title = `${item ? `${item.name}: the` : "The"} art of ${data.name}`;
  layOutGrid();
  // A control that was made anew keeps the focus. Otherwise the picture gets it, so that Tab goes on from there.
  if (focused !== "stage" && $(focused)) $(focused).focus({preventScroll: true});
  else $("stage")?.focus({preventScroll: true, focusVisible: false});
  refreshTip();
}

// replaceView shows a view without adding a step to the browser's history.
function replaceView(hash) {
  history.replaceState(null, "", hash);
  show(address.read());
}

$("search").oninput = () => {
  const q = $("search").value;
  if (view.file) history.pushState(null, "", "#");
  replaceView(view.file ? address.of({q}) : changed({q}));
  scrollTo(0, Math.min(scrollY, $("toolbar").previousElementSibling.offsetHeight));
};
$("search").onkeydown = (event) => {
  if (event.isComposing || event.key !== "Enter" && event.key !== "ArrowDown") return;
  event.preventDefault();
  focusTile(0);
};
$("order").onchange = () => replaceView(changed({order: $("order").value}));
offerBackgrounds($("background"));

onKeys({
  "/": () => ($("search").focus(), $("search").select()),
  ArrowLeft: () => stage.step?.(-1), ArrowRight: () => stage.step?.(1),
  Escape: () => { if (stage.up !== undefined) location.hash = stage.up; },
});
// Space keeps its usual meaning where nothing plays, and on a control.
addEventListener("keydown", (event) => {
  if (event.key !== " " || !stage.toggle || event.target.matches("button, input, select, summary")) return;
  event.preventDefault();
  stage.toggle();
});
addEventListener("resize", () => {
  stage.draw?.();
  if (grid.width === $("grid").clientWidth) fillGrid(); else layOutGrid();
});

const atlasCount = files.filter((file) => file.atlas).length;
$("totals").textContent = `${count(atlasCount, "atlas", "atlases")} with ${count(frames.length, "frame")}, and ${count(files.length - atlasCount, "loose image")}. ` +
  `Loaded all at once, they would take ${size(data.bytes)} of memory.`;

// A list opens where it was left. The browser cannot do that, since the rows are made after it has scrolled.
const scrolled = new Map();
history.scrollRestoration = "manual";
addEventListener("hashchange", (event) => scrolled.set(new URL(event.oldURL).hash, scrollY));
address.follow((next) => {
  const sameList = !next.file && !view.file && next.folder === view.folder, was = scrollY, left = grid.current;
  show(next);
  scrollTo(0, sameList ? was : next.frame === undefined && scrolled.get(location.hash) || 0);
  fillGrid();
  if (left !== grid.current && !view.frame) grid.tiles.get(grid.items.indexOf(left))?.focus({preventScroll: true});
});
