// Draws the report and answers the user. Names reach the page only as text nodes and attribute values.

/** Smaller tiles, in square pixels, are drawn as one. That bounds the work by the window's size. */
const LEAST_AREA = 150;
const TITLE_HEIGHT = 20;
const ROW_NAME_WIDTH = 230;
const ROWS_AT_ONCE = 100;
/** @type {Record<Measure, string>} */
const MEASURES = {size: 'All', code: 'Code', heap: 'Image heap', resources: 'Resources', other: 'Other'};
const BADGES = new Map([['own', 'yours'], ['generated', 'generated']]);
/** @type {Record<string, [number, number]>} */
const ARROWS = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]};

/** @param {string} id */
const byId = id => /** @type {HTMLElement} */ (document.getElementById(id));
/** @type {ImageReport} */
const report = JSON.parse(byId('report').textContent ?? '');
const image = new Item(report);
const map = byId('map'), list = byId('list'), search = /** @type {HTMLInputElement} */ (byId('search'));
/** @type {WeakMap<Element, Item>} */
const itemOf = new WeakMap();
/** @type {Measure} */
let measure = 'size';
let zoomed = image;

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** @param {number} size */
const bytes = size => size < 1000 ? `${size} B` : size < 999950 ? `${(size / 1e3).toFixed(1)} kB` : `${(size / 1e6).toFixed(2)} MB`;
/** @type {(part: number, whole?: number) => string} */
const percent = (part, whole = report.size || 1) => part > 0 && part / whole < 0.0005 ? '<0.1%' : `${(100 * part / whole).toFixed(1)}%`;
/** @type {(count: number, one: string, many: string) => string} */
const counted = (count, one, many) => `${count.toLocaleString('en')} ${count === 1 ? one : many}`;

/** @type {(column: Column, share: number) => HTMLElement} */
function segment(column, share) {
  const made = element('span', column);
  made.style.width = `${100 * share}%`;
  return made;
}

/** @param {Item} item */
function describe(item) {
  const jar = item.trail[1]?.part;
  const columns = COLUMNS.flatMap((column, index) => item.columns[index] ? `${MEASURES[column].toLowerCase()} ${bytes(item.columns[index])}` : []);
  const where = item.level > 1 ? ` in ${jar.name}` : jar?.coordinates ? ` (${jar.coordinates})` : '';
  const whole = item.weight < (item.part.size ?? 0) ? ` shown of ${bytes(item.part.size ?? 0)}` : '';
  return `${item.fullName}${where}: ${bytes(item.weight)}${whole}, ${percent(item.weight)} of the file · ${columns.join(', ')}`;
}

/**
 * @param {Item} parent
 * @param {Box} box
 * @returns {HTMLElement[]} The tiles of its children, with theirs inside where there is room.
 */
function tiles(parent, box) {
  const shown = parent.shown();
  const large = shown.filter(item => item.weight / parent.weight * box.width * box.height >= LEAST_AREA);
  const weights = large.map(item => item.weight);
  if (large.length < shown.length) weights.push(weights.reduce((left, weight) => left - weight, parent.weight));
  return squarify(weights, box).map((place, index) => {
    const tile = index < large.length ? itemTile(large[index], place) : restTile(shown.length - index, weights[index], place);
    const left = Math.round(place.x), top = Math.round(place.y);
    Object.assign(tile.style, {left: `${left}px`, top: `${top}px`, width: `${Math.round(place.x + place.width) - left}px`, height: `${Math.round(place.y + place.height) - top}px`});
    return tile;
  });
}

/** @type {(count: number, weight: number, box: Box) => HTMLElement} */
function restTile(count, weight, {width, height}) {
  const label = `${count.toLocaleString('en')} more`;
  const tile = element('span', 'tile small', fits(label, width) && height > TITLE_HEIGHT ? element('span', 'title muted', label) : '');
  tile.title = `${label}, ${bytes(weight)}`;
  return tile;
}

/** @type {(item: Item, box: Box) => HTMLElement} */
function itemTile(item, {width, height}) {
  const outer = item.parent === zoomed;
  const framed = item.children.length > 0 && Math.min(width, height) > (outer ? 64 : 130);
  const tile = element(outer ? 'button' : 'span', `tile ${framed ? 'frame' : item.column}${outer && !item.children.length ? ' leaf' : ''}`);
  itemOf.set(tile, item);
  if (outer) tile.ariaLabel = describe(item);
  if (framed) {
    // Bold letters are wider.
    const name = shortName(item, width * 0.88), size = ` ${bytes(item.weight)}`;
    tile.append(element('span', 'title', name, element('span', 'muted', fits(name + size, width * 0.92) ? size : '')),
      ...tiles(item, {x: 2, y: TITLE_HEIGHT, width: width - 5, height: height - TITLE_HEIGHT - 3}));
  } else if (width > 38 && height > TITLE_HEIGHT) {
    tile.append(element('span', 'title', shortName(item, width)));
    if (height > 1.9 * TITLE_HEIGHT && fits(bytes(item.weight), width - 4)) tile.append(element('span', 'title', bytes(item.weight)));
  }
  return tile;
}

/**
 * Guesses, since measuring each label would take longer than all the rest.
 * @type {(text: string, width: number) => boolean}
 */
const fits = (text, width) => (text.length + (text.startsWith('…') ? 1 : 0)) * 6.8 <= width - 8;

/**
 * Drops the start of a package's name, which its neighbours share, until it is likely to fit.
 * @type {(item: Item, width: number) => string}
 */
function shortName(item, width) {
  let name = item.part.name;
  if (item.level !== 2 || !item.children.length) return name;
  while (!fits(name, width) && /^…?[^./]+[./]./.test(name)) name = name.replace(/^…?[^./]+[./]/, '…');
  return fits(name, width) ? name : name.replace(/^…/, '');
}

/** @type {(item: Item, heaviest: number) => HTMLElement} */
function row(item, heaviest) {
  const name = element('span', 'name', shortName(item, ROW_NAME_WIDTH)), badge = BADGES.get(item.part.kind ?? '');
  if (badge) name.append(element('span', 'badge', badge));
  const made = element('button', 'row', name, element('span', '', bytes(item.weight)), element('span', 'share', percent(item.weight)));
  const between = item.trail.slice(zoomed.level + 1, -1).map(outer => outer.part.name).reverse();
  if (between.length) made.append(element('span', 'where name', between.join(' in ')));
  made.append(element('span', 'bar', ...COLUMNS.map((column, index) => segment(column, item.columns[index] / heaviest))));
  made.tabIndex = -1;
  itemOf.set(made, item);
  return made;
}

/** @type {(items: Item[], start: number) => void} */
function appendRows(items, start) {
  const end = start + ROWS_AT_ONCE;
  list.append(...items.slice(start, end).map(item => row(item, items[0].weight)));
  if (end >= items.length) return;
  const more = element('button', 'row more', `Show more of the ${counted(items.length - end, 'smaller part', 'smaller parts')}`);
  more.tabIndex = -1;
  more.onclick = () => {
    more.remove();
    appendRows(items, end);
    buttons(list)[end].focus();
  };
  list.append(more);
}

/** @param {HTMLElement} group */
const buttons = group => /** @type {HTMLElement[]} */ ([...group.querySelectorAll(':scope > button')]);

/**
 * Makes one button the group's only stop for the Tab key.
 * @type {(group: HTMLElement, stop?: EventTarget | null) => void}
 */
function setTabStop(group, stop = buttons(group)[0]) {
  for (const button of buttons(group)) button.tabIndex = button === stop ? 0 : -1;
}

function drawMap() {
  const focused = map.contains(document.activeElement) && itemOf.get(document.activeElement ?? map);
  map.replaceChildren(...tiles(zoomed, {x: 0, y: 0, width: map.clientWidth, height: map.clientHeight}));
  if (zoomed.weight === 0) map.append(element('p', 'empty', 'Nothing here matches.'));
  setTabStop(map);
  if (focused) buttons(map).find(button => itemOf.get(button) === focused)?.focus();
}

function draw() {
  const searching = search.value.trim() !== '' && !zoomed.trail.some(item => item.matches);
  const items = searching ? byWeight(zoomed.found()) : zoomed.shown();
  const count = searching ? counted(items.length, 'match', 'matches') : counted(items.length, 'part', 'parts');
  byId('status').textContent = `${count}, ${bytes(zoomed.weight)}, ${percent(zoomed.weight)} of the file`;
  byId('trail').replaceChildren(...zoomed.trail.map(item => {
    const step = element('button', '', item.part.name);
    if (item === zoomed) step.ariaCurrent = 'location';
    step.onclick = () => zoom(item, map);
    return step;
  }));
  drawMap();
  list.replaceChildren();
  appendRows(items, 0);
  list.scrollTop = 0;
  setTabStop(list);
  point(zoomed);
}

function weighAndDraw() {
  image.weigh(measure, search.value.trim().toLowerCase());
  draw();
}

/**
 * Tells about an item, and marks it in both views.
 * @param {Item} item
 */
function point(item) {
  byId('detail').textContent = item.weight ? describe(item) : '';
  const trail = item.trail;
  for (const button of [...buttons(map), ...buttons(list)]) button.classList.toggle('marked', trail.some(step => step === itemOf.get(button)));
}

/**
 * Shows an item's parts, or a leaf among its siblings. The address keeps the place for the Back button.
 * @param {Item} item
 * @param {HTMLElement} group Where the focus goes on.
 */
function zoom(item, group) {
  const left = zoomed.trail;
  const target = item.children.length ? item : item.parent ?? image;
  if (target !== zoomed) {
    zoomed = target;
    location.hash = new URLSearchParams(zoomed.trail.slice(1).map(step => ['in', step.part.name])).toString();
    draw();
  }
  const all = buttons(group).length ? buttons(group) : buttons(list);
  (all.find(button => [item, ...left].some(wanted => wanted === itemOf.get(button))) ?? all[0])?.focus();
}

function addressedItem() {
  return new URLSearchParams(location.hash.slice(1)).getAll('in')
    .reduce((item, name) => item.children.find(child => child.part.name === name && child.children.length) ?? item, image);
}

/** @param {HTMLElement} group */
function listen(group) {
  /** @type {(event: Event, selector: string) => Item | undefined} */
  const itemAt = (event, selector) => itemOf.get(/** @type {Element} */ (event.target).closest(selector) ?? group);
  group.addEventListener('click', event => {
    const item = itemAt(event, 'button');
    if (item) zoom(item, group);
  });
  group.addEventListener('mousemove', event => point(itemAt(event, '.tile:not(.small), .row') ?? zoomed));
  group.addEventListener('mouseleave', () => point(itemOf.get(document.activeElement ?? group) ?? zoomed));
  group.addEventListener('focusin', event => {
    setTabStop(group, event.target);
    point(itemAt(event, 'button') ?? zoomed);
  });
  group.addEventListener('keydown', event => {
    if (!ARROWS[event.key] || event.altKey || event.metaKey) return;
    event.preventDefault();
    neighbour(/** @type {HTMLElement} */ (event.target), buttons(group), ARROWS[event.key]).focus();
  });
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const typing = event.target === search;
  if (event.ctrlKey || event.metaKey || event.isComposing) return;
  if (event.key === '/' && !typing) search.focus();
  else if (typing && (event.key === 'ArrowDown' || event.key === 'Enter')) buttons(list)[0]?.focus();
  else if (event.key !== 'Escape') return;
  else if (search.value && (typing || !zoomed.parent)) {
    search.value = '';
    weighAndDraw();
    search.focus();
  } else if (zoomed.parent) zoom(zoomed.parent, list.contains(document.activeElement) ? list : map);
  event.preventDefault();
}

function drawMeasures() {
  for (const name of /** @type {Measure[]} */ (['size', ...COLUMNS.filter(column => report[column])])) {
    const radio = Object.assign(document.createElement('input'), {type: 'radio', name: 'measure', value: name, checked: name === measure});
    radio.onchange = () => {
      measure = name;
      weighAndDraw();
    };
    const swatch = name === 'size' ? '' : element('span', `swatch ${name}`);
    byId('measures').append(element('label', '', radio, swatch, MEASURES[name] + ' ', element('span', 'muted', bytes(report[name] ?? 0))));
  }
}

function drawFacts() {
  const phases = report.phases ?? [];
  const total = phases.reduce((sum, phase) => sum + phase.seconds, 0);
  const longest = Math.max(...phases.map(phase => phase.seconds));
  document.title = `${report.name}: ${bytes(report.size ?? 0)}`;
  byId('name').textContent = report.name;
  byId('size').textContent = bytes(report.size ?? 0);
  byId('facts').textContent = [
    report.graalvm,
    total && `built in ${total.toFixed(0)} s`,
    report.peakMemory && `peak memory ${(report.peakMemory / 1e9).toFixed(1)}\u00a0GB`,
  ].filter(Boolean).join(' · ');
  byId('notes').append(...(report.notes ?? []).map(note => element('li', '', note)));
  byId('time').hidden = phases.length === 0;
  byId('phases').append(...phases.map(({name, seconds}) => element('tr', '',
    element('th', '', name),
    element('td', '', `${seconds.toFixed(1)} s`),
    element('td', 'muted', percent(seconds, total)),
    element('td', '', element('span', 'bar', segment('other', seconds / longest))))));
}

drawFacts();
drawMeasures();
listen(map);
listen(list);
document.addEventListener('keydown', onKey);
search.addEventListener('input', () => {
  // A search is of the whole image.
  zoomed = image;
  if (location.hash) location.hash = '';
  weighAndDraw();
});
window.addEventListener('hashchange', () => {
  if (zoomed === addressedItem()) return;
  zoomed = addressedItem();
  draw();
});
window.addEventListener('resize', drawMap);
zoomed = addressedItem();
weighAndDraw();
