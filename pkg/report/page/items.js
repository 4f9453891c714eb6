// The report's parts, and which of them a search and a measure leave.

/** @typedef {'code' | 'heap' | 'resources' | 'other'} Column */
/** @typedef {Column | 'size'} Measure */
/** @typedef {{name: string, kind?: string, coordinates?: string, parts?: Part[]} & Partial<Record<Measure, number>>} Part */
/** @typedef {Part & {graalvm?: string, peakMemory?: number, notes?: string[], phases?: {name: string, seconds: number}[]}} ImageReport */

/** @type {Column[]} */
const COLUMNS = ['code', 'heap', 'resources', 'other'];

/** A part in its place. */
class Item {
  level = 0;

  /**
   * @param {Part} part
   * @param {Item} [parent]
   */
  constructor(part, parent) {
    this.part = part;
    this.parent = parent;
    if (parent) this.level = parent.level + 1;
    /** @type {Item[]} */
    this.children = (part.parts ?? []).map(child => new Item(child, this));
    /** The bytes of each column that are left, and their sum. */
    this.columns = [0, 0, 0, 0];
    this.weight = 0;
    this.matches = false;
    /** @type {string | undefined} */
    this.searchText = undefined;
  }

  /** The name with its package or directory. */
  get fullName() {
    const outer = this.level === 3 && this.parent ? this.parent.part.name : '/';
    if (outer === '/' || outer.startsWith('(')) return this.part.name;
    return outer + (outer.endsWith('/') ? '' : '.') + this.part.name;
  }

  /** @returns {Item[]} The image first, and this item last. */
  get trail() {
    return [...this.parent?.trail ?? [], this];
  }

  /** The column with the most bytes. */
  get column() {
    return COLUMNS[this.columns.indexOf(Math.max(...this.columns))];
  }

  /**
   * Weighs this item and all below it. What is inside a match counts too.
   * @param {Measure} measure
   * @param {string} query In lower case.
   * @param {boolean} insideMatch
   */
  weigh(measure, query, insideMatch = query === '') {
    this.matches = !insideMatch && this.level > 0 &&
      (this.searchText ??= `${this.fullName}\n${this.part.coordinates ?? ''}`.toLowerCase()).includes(query);
    const counts = insideMatch || this.matches;
    for (const child of this.children) child.weigh(measure, query, counts);
    this.weight = 0;
    COLUMNS.forEach((column, index) => {
      let bytes = 0;
      if (!counts) for (const child of this.children) bytes += child.columns[index];
      else if (measure === 'size' || measure === column) bytes = this.part[column] ?? 0;
      this.weight += this.columns[index] = bytes;
    });
  }

  /** The children that are left, the heaviest first. */
  shown() {
    return byWeight(this.children);
  }

  /** @returns {Item[]} The outermost matches below this item. */
  found() {
    return this.children.flatMap(child => child.weight === 0 ? [] : child.matches ? child : child.found());
  }
}

/** @param {Item[]} items */
function byWeight(items) {
  return items.filter(item => item.weight > 0).sort((a, b) => b.weight - a.weight);
}
