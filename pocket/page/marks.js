// The overlay on the live picture. Python says what to mark; this only draws it.

import { redraw, svg } from "/static/dom.js";

/** `marks` are in the pixels of a picture of `size`, which is the `crop` of what the video shows. */
export function showMarks(node, marks, size, crop) {
  const [width, height] = [size.width / crop.width, size.height / crop.height];
  const letter = Math.max(size.width, size.height) / 20;
  const mark = ({ outline, anchor: [x, y], colour, word, name }) =>
    svg(
      "g",
      { color: colour, "font-size": letter, "stroke-width": letter / 6 },
      svg("polygon", { points: outline.join(" ") }),
      svg("text", { x, y: y - letter / 6 }, word),
      svg("text", { x, y: y + letter * (word ? 0.9 : 0.35) }, name),
    );
  node.setAttribute("viewBox", [-crop.x * width, -crop.y * height, width, height].join(" "));
  const isPart = crop.width * crop.height < 1;
  node.setAttribute("preserveAspectRatio", `xMidYMid ${isPart ? "meet" : "slice"}`);
  redraw(node, [marks, size, crop], () => [isPart && svg("rect", size), marks.map(mark)]);
}
