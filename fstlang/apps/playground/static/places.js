// Files' names, and the links that lead to their lines.

import { element, textsIn } from "./dom.js";

export const pathOf = (name) => name.replace(/^(shipped|new):/, "");
export const lastPartOf = (name) => pathOf(name).split("/").pop();

export function linkTo(place, text, onPick) {
  const onclick = (event) => {
    event.stopPropagation();
    onPick(place);
  };
  return element("button", { className: "link", dir: "ltr", title: pathOf(place.file), onclick }, text);
}

// A message may cite a file by its name alone, by its path from the folder, or by its whole path.
function fileCitedAs(path, files) {
  const parts = path.split(/[/\\]/).reverse();
  const fitOf = (name) => {
    const own = pathOf(name).split("/").reverse();
    const shared = own.findIndex((part, at) => part !== parts[at]);
    return shared < 0 ? own.length + 0.5 : shared;
  };
  return files.reduce((best, name) => (fitOf(name) > fitOf(best) ? name : best));
}

// Turns each `file:line` of one of `files` into a way there.
export function linkPlaces(root, files, onPick) {
  const names = files.flatMap((name) => [pathOf(name), lastPartOf(name)]).map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const cited = new RegExp(`(?<![^\\s(])((?:[^\\s(]*[/\\\\])?(?:${names.join("|")})):(\\d+)`);
  for (const text of textsIn(root).filter((text) => files.length && !text.parentElement.closest("button"))) {
    const parts = text.data.split(cited);
    const link = (path, line) => {
      const file = fileCitedAs(path, files);
      return linkTo({ file, line: Number(line), length: Infinity }, `${lastPartOf(file)}:${line}`, onPick);
    };
    if (parts.length > 1) text.replaceWith(...parts.flatMap((part, at) => [[part], [], [at % 3 === 2 && link(parts[at - 1], part)]][at % 3]));
  }
  return root;
}
