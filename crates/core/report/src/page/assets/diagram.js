// One system's diagram. Its layout comes with the data.

const [TILE_WIDTH, TILE_HEIGHT] = data.tile;
const TEXT_INSET = 11;
const topics = [...new Set(data.systems.flatMap(({ tiles }) => tiles.map((tile) => tile[2])))].sort();
const ruler = document.createElement("canvas").getContext("2d");

/** Steps of the golden angle keep neighbours in the alphabet far apart in colour. */
const hueOf = (topic) => (topics.indexOf(topic) * 137.5 + 210) % 360;

/** Cut in the middle, since names differ at both ends. */
function fitted(text, font) {
  ruler.font = `${font} system-ui, sans-serif`;
  const signs = [...text];
  const cut = (length) => [...signs.slice(0, length >> 1), "\u2026", ...signs.slice(-((length + 1) >> 1))].join("");
  let [shown, length] = signs.length > 60 ? [cut(60), 60] : [text, signs.length];
  while (ruler.measureText(shown).width > TILE_WIDTH - TEXT_INSET - 5) shown = cut(--length);
  return shown;
}

function drawTile(system, at, [x, y]) {
  const [title, caption, topic, members, , isGuest] = data.systems[system].tiles[at];
  const href = members.length === 1 ? `#resource=${members[0]}` : `#box=${system},${at}`;
  const isUnproven = !isGuest && members.some((member) => data.rows[member].status === "unproven");
  const tile = shape(
    "a",
    { href, class: `tile${isGuest ? " guest" : ""}${isUnproven ? " unproven" : ""}`, "data-tile": at },
    shape("title", {}, `${title}\n${caption}\n${counted(members.length, "resource")}`),
    shape("rect", { x, y, width: TILE_WIDTH, height: TILE_HEIGHT, rx: 6 }),
    shape("text", { x: x + TEXT_INSET, y: y + 17, class: "title" }, fitted(title, "600 12px")),
    shape("text", { x: x + TEXT_INSET, y: y + 32 }, fitted(caption, "11px")),
  );
  tile.style.setProperty("--hue", hueOf(topic));
  return tile;
}

/** From the side of one box to the side of the other, and straight past each column between them. */
function route(from, passes, to) {
  const reach = Math.sign(to[0] - from[0]) * (TILE_WIDTH / 2);
  const centre = ([x, y]) => [x + TILE_WIDTH / 2, y + TILE_HEIGHT / 2];
  const side = ([x, y], outwards, [, nextY]) => [x + outwards, y + Math.max(-13, Math.min(13, (nextY - y) / 10))];
  const [start, end] = [centre(from), centre(to)];
  const between = passes.flatMap(([x, y]) => [[x - reach, y], [x + reach, y]]);
  const points = [side(start, reach, passes[0] ?? end), ...between, side(end, -reach, passes.at(-1) ?? start)];
  const bend = ([x, y], at) => {
    const [lastX, lastY] = points[at];
    return `C${(lastX + x) / 2} ${lastY} ${(lastX + x) / 2} ${y} ${x} ${y}`;
  };
  return `M${points[0].join(" ")}${points.slice(1).map(bend).join("")}`;
}

function drawPiece(system, [layout, tiles, arrows]) {
  const { size, corners, passes } = data.layouts[layout];
  const path = (arrow, at) => {
    const [from, to, reasons] = data.systems[system].arrows[arrow];
    const d = route(corners[tiles.indexOf(from)], passes[at], corners[tiles.indexOf(to)]);
    const kind = reasons.length > 0 ? "ordering" : "reference";
    return shape("path", { d, class: `arrow ${kind}`, "data-ends": `${from} ${to}` }, shape("title", {}, reasons.join("\n")));
  };
  const picture = shape(
    "svg",
    { viewBox: `0 0 ${size.join(" ")}` },
    arrows.map(path),
    tiles.map((tile, at) => drawTile(system, tile, corners[at])),
  );
  picture.style.setProperty("--width", size[0]);
  return picture;
}

/** The pieces of the ground, or the others. They share one scale, which fits the widest. */
function drawBand(system, isGround) {
  const { tiles, pieces } = data.systems[system];
  const own = pieces.filter(([, [first]]) => tiles[first][4] === isGround);
  const widest = Math.max(...pieces.map(([layout]) => data.layouts[layout].size[0]));
  const band = element("div", { class: "band" }, own.map((piece) => drawPiece(system, piece)));
  band.style.setProperty("--widest", widest);
  const isBeneath = isGround && own.length < pieces.length;
  const heading = isBeneath && element("p", { class: "quiet" }, "What it stands on. Point at a box to see what it uses here.");
  return own.length > 0 && element("div", { class: "canvas" }, heading, band);
}

/** Dims all but the box under the pointer or the focus, and its neighbours. */
function light(event) {
  const at = event.type.endsWith("out") ? undefined : event.target.closest(".tile")?.dataset.tile;
  const { arrows, undrawn } = data.systems[byId("system").value];
  const near = [...arrows, ...undrawn].map((edge) => edge.slice(0, 2).map(String)).filter((ends) => ends.includes(at)).flat();
  byId("diagram").classList.toggle("lit", at !== undefined);
  for (const { dataset, classList } of byId("diagram").querySelectorAll(".tile, .arrow")) {
    classList.toggle("near", dataset.ends?.split(" ").includes(at) ?? [at, ...near].includes(dataset.tile));
  }
}

function arrowHeads() {
  const place = { viewBox: "0 0 8 8", refX: 8, refY: 4, orient: "auto" };
  const size = { markerUnits: "userSpaceOnUse", markerWidth: 8, markerHeight: 8 };
  const head = (kind) => shape("marker", { id: `${kind}-head`, ...place, ...size }, shape("path", { d: "M0 0L8 4L0 8z" }));
  return shape("svg", { width: 0, height: 0, class: "heads", "aria-hidden": true }, head("reference"), head("ordering"));
}

function listOrderings(system) {
  const waits = data.rows.flatMap((row, at) => (row.system === system ? (row.waits ?? []) : []).map((wait) => [at, ...wait]));
  const line = ([at, awaited, because]) => [linkTo(at), " waits for ", linkTo(awaited), element("div", { class: "quiet" }, because)];
  const summary = element("summary", {}, `${counted(waits.length, "hidden ordering")}, which no reference implies`);
  return waits.length > 0 && element("details", { id: "orderings" }, summary, pagedList(waits, line));
}

function showSystem(system) {
  const { explanation } = data.systems[system];
  const rules = "A dotted box has its own place elsewhere. An arrow is left out where others lead the same way.";
  const remark = element("p", { class: "quiet" }, `${explanation} ${rules}`);
  const parts = [arrowHeads(), drawBand(system, false), drawBand(system, true), remark, listOrderings(system)];
  byId("system").value = system;
  byId("diagram").replaceChildren(...parts.filter(Boolean));
}

/** Those that have resources: the largest first, and what they share last. */
function systemOptions() {
  const places = [...data.systems.keys()].filter((at) => data.systems[at].size > 0);
  places.sort((one, other) => (one === 0) - (other === 0) || data.systems[other].size - data.systems[one].size);
  return places.map((at) => element("option", { value: at }, `${data.systems[at].name} (${data.systems[at].size})`));
}

function startDiagrams() {
  const options = systemOptions();
  byId("systems").hidden = options.length === 0;
  byId("system").append(...options);
  byId("system").onchange = ({ target }) => showSystem(Number(target.value));
  byId("zoom").onclick = ({ target }) => target.setAttribute("aria-pressed", byId("diagram").classList.toggle("full"));
  for (const event of ["pointerover", "pointerout", "focusin", "focusout"]) byId("diagram").addEventListener(event, light);
  if (options.length > 0) showSystem(Number(options[0].value));
}
