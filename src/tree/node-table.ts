import type { Node } from './node';

const FNV_PRIME = 16_777_619;
/** So that no file can be made whose ids all collide. */
const SEED = Math.floor(Math.random() * 2 ** 32) | 0;

/** Nodes by id, in the order they were added. For 100,000 a `Map` takes thrice the time, and twice the memory. */
export class NodeTable {
  private readonly nodes: Node[] = [];
  /** Open addressing. A slot holds 0, or one more than an index into `nodes`. */
  private slots = new Int32Array(0);
  /** How many nodes have a slot. The rest get theirs at the next look-up, so that opening sizes the table once. */
  private placed = 0;

  get all(): readonly Node[] {
    return this.nodes;
  }

  get(id: string): Node | undefined {
    if (this.placed < this.nodes.length) this.placeRest();
    const { slots, nodes } = this;
    for (let slot = hashOf(id); ; slot++) {
      const held = slots[slot & (slots.length - 1)];
      const node = held ? nodes[held - 1] : undefined;
      if (!node || node.id === id) return node;
    }
  }

  /** Its id must be new. */
  add(node: Node): void {
    this.nodes.push(node);
  }

  clear(): void {
    this.nodes.length = this.placed = 0;
    this.slots.fill(0);
  }

  private placeRest(): void {
    const { nodes } = this;
    if (2 * nodes.length > this.slots.length) {
      this.slots = new Int32Array(2 ** Math.ceil(Math.log2(2.5 * nodes.length)));
      this.placed = 0;
    }
    const { slots } = this;
    const mask = slots.length - 1;
    for (let node; (node = nodes[this.placed]);) {
      let slot = hashOf(node.id) & mask;
      while (slots[slot]) slot = (slot + 1) & mask;
      slots[slot] = ++this.placed;
    }
  }
}

function hashOf(id: string): number {
  let hash = SEED;
  for (let index = 0; index < id.length; index++) hash = Math.imul(hash ^ id.charCodeAt(index), FNV_PRIME);
  return hash ^ (hash >>> 15);
}
