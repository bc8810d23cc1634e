// Justified rows. These functions take the photos' aspect ratios and return a rectangle for each.

const GAP = 4;

const sum = (values) => values.reduce((total, value) => total + value, 0);

/** Cuts `ratios` into `count` runs of about equal total. */
function evenRows(ratios, count) {
  const share = sum(ratios) / count;
  const rows = Array.from({ length: count }, () => []);
  let before = 0;
  for (const ratio of ratios) {
    rows[Math.floor((before + ratio / 2) / share)].push(ratio);
    before += ratio;
  }
  return rows.filter((row) => row.length);
}

const heightToFill = (row, width) => (width - GAP * (row.length - 1)) / sum(row);

/** Stacks the rows. Photos get their widths at `naturalHeights`, and are cropped by `stretch`. */
function place(rows, naturalHeights, stretch) {
  let top = 0;
  return rows.flatMap((row, index) => {
    const height = naturalHeights[index] * stretch;
    let left = 0;
    const rectangles = row.map((ratio) => {
      const rectangle = { left, top, width: ratio * naturalHeights[index], height };
      left += rectangle.width + GAP;
      return rectangle;
    });
    top += height + GAP;
    return rectangles;
  });
}

/** Fills exactly `width` by `height`, at the price of cropping every photo by a few percent. */
export function fillExactly(ratios, width, height) {
  const rows = evenRows(ratios, Math.max(1, Math.round(Math.sqrt((sum(ratios) * height) / width))));
  const heights = rows.map((row) => heightToFill(row, width));
  return place(rows, heights, (height - GAP * rows.length) / sum(heights));
}

/** Rows of about `rowHeight`. The last is left short instead of being blown up to fit. */
export function flow(ratios, width, rowHeight) {
  const rows = [];
  for (const ratio of ratios) {
    const row = rows.at(-1);
    if (row && (sum(row) + ratio / 2) * rowHeight < width) row.push(ratio);
    else rows.push([ratio]);
  }
  const heights = rows.map((row) => heightToFill(row, width));
  if (heights.at(-1) > 1.25 * rowHeight) heights[heights.length - 1] = rowHeight;
  return place(rows, heights, 1);
}
