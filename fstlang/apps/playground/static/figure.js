// The picture, with pan and zoom. It fits itself to the window until the user moves it.

import { $, download, element, hintOf, isolateWords } from "./dom.js";
import { select, zoom, zoomIdentity } from "./vendor/libraries.js";

const LARGEST_FIT = 2; // at the usual size of text
const SMALLEST_STRIP = 0.8; // a long path stays legible, and is read by dragging
const STEP = 60;
const KEYS = { ArrowLeft: [STEP, 0], ArrowRight: [-STEP, 0], ArrowUp: [0, STEP], ArrowDown: [0, -STEP] };

const viewport = select($("viewport"));
let source = null;
let isMoved = false;
let showsAll = false;

const zooming = zoom()
  .scaleExtent([0.01, 12])
  .on("zoom", ({ transform: { x, y, k }, sourceEvent }) => {
    $("picture").style.transform = `translate(${x}px, ${y}px) scale(${k})`;
    isMoved ||= Boolean(sourceEvent);
    if (isMoved) $("viewport").classList.remove("cropped");
  });
viewport.call(zooming);

function fit() {
  isMoved = false;
  const svg = $("picture").firstElementChild;
  if (!svg) return;
  const { width, height } = svg.viewBox.baseVal;
  const { clientWidth, clientHeight } = $("viewport");
  const textSize = parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
  const [across, down] = [(clientWidth - 16) / width, (clientHeight - 16) / height];
  const isStrip = !showsAll && down >= SMALLEST_STRIP;
  const scale = Math.max(isStrip ? SMALLEST_STRIP : 0.01, Math.min(across, down, LARGEST_FIT * textSize));
  $("viewport").classList.toggle("cropped", scale > across);
  const left = Math.max(8, (clientWidth - scale * width) / 2);
  const centred = zoomIdentity.translate(left, (clientHeight - scale * height) / 2);
  viewport.call(zooming.transform, centred.scale(scale));
}

function move(how, ...amounts) {
  isMoved = true;
  viewport.call(how, ...amounts);
}

// `isNew` says that it shows something else than before, so that the old pan and zoom mean nothing.
export function showPicture(picture, isNew) {
  $("no-picture").hidden = !picture.error;
  $("no-picture").replaceChildren(isolateWords(element("div", {}, picture.error, hintOf(picture))));
  $("forms").hidden = !picture.html;
  $("forms").innerHTML = picture.html ?? ""; // escaped by the server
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
  showsAll &&= !isNew;
  if (isNew || !isMoved) fit();
}

new ResizeObserver(() => isMoved || fit()).observe($("viewport"));
$("fit").onclick = () => {
  showsAll = true;
  fit();
};
$("zoom-in").onclick = () => move(zooming.scaleBy, 1.4);
$("zoom-out").onclick = () => move(zooming.scaleBy, 1 / 1.4);
$("download").onclick = () => download(`${$("use").selectedOptions[0]?.text ?? "picture"}.svg`, source, "image/svg+xml");
$("viewport").onkeydown = (event) => {
  if (event.key in KEYS) move(zooming.translateBy, ...KEYS[event.key]);
};
