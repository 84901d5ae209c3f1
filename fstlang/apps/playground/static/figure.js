// The picture, with pan and zoom. Until the user moves it, it fits the window, or if its text would then be too small
// to read, shows the part that matters.

import { isolateWords } from "./bidi.js";
import { $, download, element, hintOf, textSize } from "./dom.js";
import { select, zoom, zoomIdentity } from "./vendor/libraries.js";

const [SMALLEST_TEXT, LARGEST_TEXT] = [0.875, 1.6]; // rem
const LEEWAY = 0.92; // text may be that much smaller, if the whole picture then fits
const MARGIN = 4;
const CONTEXT = 40; // px that stay in sight around the part that matters most
const STEP = 60;
const KEYS = { ArrowLeft: [STEP, 0], ArrowRight: [-STEP, 0], ArrowUp: [0, STEP], ArrowDown: [0, -STEP] };

const viewport = select($("viewport"));
let source = null;
let scaleNow = 1;
let isMoved = false;
let showsAll = false;
let leastScale = 0; // what A+ has asked for; it leaves the picture less room, so fitting would shrink it
let fileName = "";

const zooming = zoom()
  .scaleExtent([0.01, 12])
  .on("zoom", ({ transform: { x, y, k }, sourceEvent }) => {
    $("picture").style.transform = `translate(${x}px, ${y}px) scale(${k})`;
    scaleNow = k;
    isMoved ||= Boolean(sourceEvent);
    if (isMoved) $("viewport").classList.remove("cropped");
  });
viewport.call(zooming);

// The picture's own coordinates of what these parts cover, as [from, to] across and down.
function extentOf(parts, svg) {
  const whole = svg.getBoundingClientRect();
  const scale = whole.width / svg.viewBox.baseVal.width;
  const boxes = parts.map((part) => part.getBoundingClientRect());
  const along = (from, to) => [Math.min(...boxes.map((box) => box[from])), Math.max(...boxes.map((box) => box[to]))].map((at) => (at - whole[from]) / scale);
  return [along("left", "right"), along("top", "bottom")];
}

// What should be in sight, and the spot that must be: where a word fails, or else where reading begins.
function partsThatMatter(svg) {
  const all = (selector) => [...svg.querySelectorAll(selector)];
  const least = (parts, measure) => parts.map((part) => [measure(part.getBoundingClientRect()), part]).sort(([a], [b]) => a - b)[0]?.[1];
  const [end, entrance] = [all(".end")[0], all(".edge.start")[0]];
  const spot = end ?? all(".start")[0] ?? least(all("text"), ({ top }) => top) ?? svg;
  const [across, down] = extentOf([spot], svg);
  if (!entrance) return [extentOf([svg], svg), [across, down]];
  // The first arrow of a path may lead far up or down.
  const { left } = entrance.getBoundingClientRect();
  const firstLabel = !end && least(all(".lit text"), (box) => Math.abs((box.left + box.right) / 2 - left));
  return [extentOf([spot, ...all(".lit, .end")], svg), [across, firstLabel ? extentOf([firstLabel], svg)[1] : down]];
}

// Along one axis, in pixels: where the picture begins.
function offsetOf(room, size, wanted, spot) {
  if (size <= room) return (room - size) / 2;
  const [from, to] = wanted[1] - wanted[0] <= room ? wanted : spot;
  const centred = (room - from - to) / 2;
  const withSpot = Math.max(Math.min(centred, room - CONTEXT - spot[1]), CONTEXT - spot[0]);
  return Math.min(Math.max(withSpot, room - size), 0);
}

function fit() {
  isMoved = false;
  const svg = $("picture").firstElementChild;
  const rooms = [$("viewport").clientWidth, $("viewport").clientHeight];
  $("viewport").classList.remove("cropped");
  if (!svg || rooms.some((room) => room <= MARGIN)) return;
  const sizes = [svg.viewBox.baseVal.width, svg.viewBox.baseVal.height];
  const fonts = [...svg.querySelectorAll("text")].map((text) => Number(text.closest("[font-size]")?.getAttribute("font-size")));
  const perRem = textSize() / Math.min(...new Set(fonts.filter(Boolean)), 14);
  const whole = Math.min(...rooms.map((room, axis) => (room - MARGIN) / sizes[axis]), LARGEST_TEXT * perRem);
  const legible = whole >= LEEWAY * SMALLEST_TEXT * perRem ? whole : SMALLEST_TEXT * perRem;
  const scale = showsAll ? whole : Math.max(legible, leastScale);
  $("viewport").classList.toggle("cropped", sizes.some((size, axis) => size * scale > rooms[axis] + 2 * MARGIN));
  const parts = partsThatMatter(svg);
  const offsets = rooms.map((room, axis) => offsetOf(room, sizes[axis] * scale, ...parts.map((part) => part[axis].map((at) => at * scale))));
  viewport.call(zooming.transform, zoomIdentity.translate(...offsets).scale(scale));
}

export function enlargePicture(factor) {
  showLitForm();
  if (isMoved) return move(zooming.scaleBy, factor);
  leastScale = factor > 1 || leastScale ? factor * scaleNow : 0;
  showsAll = false;
  fit();
}

function move(how, ...amounts) {
  isMoved = true;
  viewport.call(how, ...amounts);
}

// In the table of a paradigm, where a cell may list several forms.
function lightForm(word) {
  const cells = [...$("forms").querySelectorAll("td")].filter((cell) => cell.textContent.split(", ").includes(word));
  for (const cell of cells) cell.className = "lit";
  $("forms").scrollTo(0, 0);
  showLitForm();
}

const showLitForm = () => $("forms").querySelector(".lit")?.scrollIntoView({ block: "nearest", inline: "nearest" });

// `isNew` says that it shows something else than before, so that the old pan and zoom mean nothing.
export function showPicture(picture, isNew, name) {
  fileName = name;
  $("no-picture").hidden = !picture.error;
  $("no-picture").replaceChildren(isolateWords(element("div", {}, picture.error, hintOf(picture))));
  $("forms").hidden = !picture.html;
  $("forms").innerHTML = picture.html ?? ""; // escaped by the server
  isolateWords($("forms"));
  lightForm($("word").value.trim().normalize());
  for (const id of ["download", "fit", "zoom-in", "zoom-out"]) $(id).disabled = !picture.svg;
  if (picture.svg !== source) {
    source = picture.svg;
    const svg = source && new DOMParser().parseFromString(source, "image/svg+xml").querySelector("svg");
    if (svg) {
      for (const title of svg.querySelectorAll("title")) title.remove(); // Graphviz's own names for the nodes
      for (const part of svg.querySelectorAll("[id]")) part.removeAttribute("id");
      for (const side of ["width", "height"]) svg.setAttribute(side, svg.viewBox.baseVal[side]);
    }
    $("picture").replaceChildren(...(svg ? [svg] : []));
  }
  if (isNew) [showsAll, leastScale] = [false, 0];
  if (isNew || !isMoved) fit();
}

new ResizeObserver(() => isMoved || fit()).observe($("viewport"));
$("fit").onclick = () => {
  showsAll = true;
  fit();
};
$("zoom-in").onclick = () => move(zooming.scaleBy, 1.4);
$("zoom-out").onclick = () => move(zooming.scaleBy, 1 / 1.4);
$("download").onclick = () => download(`${fileName}.svg`, source, "image/svg+xml");
$("viewport").onkeydown = (event) => {
  if (event.key in KEYS) move(zooming.translateBy, ...KEYS[event.key]);
};
