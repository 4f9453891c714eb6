// The treemap's geometry.

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/**
 * Divides a box in proportion to weights, in strips whose boxes are as square as they can be.
 * @param {number[]} weights Positive, and mostly descending.
 * @param {Box} box
 * @returns {Box[]}
 */
function squarify(weights, box) {
  const scale = box.width * box.height / weights.reduce((sum, weight) => sum + weight, 0);
  const areas = weights.map(weight => weight * scale);
  /** @type {Box[]} */
  const boxes = [];
  let {x, y, width, height} = box;
  while (boxes.length < areas.length) {
    const upright = width >= height;
    const side = upright ? height : width;
    const strip = nextStrip(areas, boxes.length, side);
    const thickness = strip.reduce((sum, area) => sum + area, 0) / side;
    let offset = 0;
    for (const area of strip) {
      const length = area / thickness;
      boxes.push(upright ? {x, y: y + offset, width: thickness, height: length} : {x: x + offset, y, width: length, height: thickness});
      offset += length;
    }
    if (upright) {
      x += thickness;
      width -= thickness;
    } else {
      y += thickness;
      height -= thickness;
    }
  }
  return boxes;
}

/**
 * Takes areas for as long as that makes the strip's most oblong box less so.
 * @param {number[]} areas
 * @param {number} start
 * @param {number} side The strip's length.
 */
function nextStrip(areas, start, side) {
  let sum = 0, least = Infinity, most = 0, best = Infinity, end = start;
  for (; end < areas.length; end++) {
    sum += areas[end];
    least = Math.min(least, areas[end]);
    most = Math.max(most, areas[end]);
    const square = (sum / side) ** 2;
    const worst = Math.max(most / square, square / least);
    if (worst > best) break;
    best = worst;
  }
  return areas.slice(start, end);
}

/**
 * Finds the element that an arrow key leads to: the nearest in its direction.
 * @param {HTMLElement} from
 * @param {HTMLElement[]} others
 * @param {[number, number]} direction A unit step.
 */
function neighbour(from, others, [dx, dy]) {
  const a = from.getBoundingClientRect();
  let nearest = from, least = Infinity;
  for (const other of others) {
    const b = other.getBoundingClientRect();
    const ahead = dx > 0 ? b.left - a.right : dx < 0 ? a.left - b.right : dy > 0 ? b.top - a.bottom : a.top - b.bottom;
    const shared = dx ? Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) : Math.min(a.right, b.right) - Math.max(a.left, b.left);
    const distance = ahead + (shared > 0 ? 0 : 1e4 - shared);
    if (other !== from && ahead > -1 && distance < least) [nearest, least] = [other, distance];
  }
  return nearest;
}
