// The size of the text and of the panes.

import { $, recall, remember } from "./dom.js";
import { enlargePicture } from "./figure.js";

const root = document.documentElement;
const within = (value, least, most) => Math.min(Math.max(value, least), most);
let size = recall("text size") ?? 16;

function resize(change) {
  const before = size;
  size = within(size + change, 12, 32);
  root.style.fontSize = `${size}px`;
  remember("text size", size);
  if (size !== before) enlargePicture(size / before);
}

function draggable(id, shareAt) {
  $(id).onpointerdown = (event) => {
    event.preventDefault();
    $(id).setPointerCapture(event.pointerId);
  };
  $(id).onpointermove = (event) => {
    if (!$(id).hasPointerCapture(event.pointerId)) return;
    const share = shareAt(event, $(id).parentElement.getBoundingClientRect());
    root.style.setProperty(`--${id}`, `${within(100 * share, 8, 80)}%`);
  };
}

export function present(isOn) {
  document.body.classList.toggle("presenting", isOn);
  $("present").ariaPressed = isOn;
}

resize(0);
$("smaller").onclick = () => resize(-2);
$("larger").onclick = () => resize(2);
$("present").onclick = () => present($("present").ariaPressed !== "true");
draggable("columns", (event, box) => (event.clientX - box.left) / box.width);
draggable("rows", (event, box) => (box.bottom - event.clientY) / box.height);
