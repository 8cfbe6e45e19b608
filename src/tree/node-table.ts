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
    const held = this.slots[this.slotFor(id)];
    return held ? this.nodes[held - 1] : undefined;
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
    for (let node; (node = nodes[this.placed]);) this.slots[this.slotFor(node.id)] = ++this.placed;
  }

  /** The slot that holds this id, or the free one that would. */
  private slotFor(id: string): number {
    const { slots, nodes } = this;
    let hash = SEED;
    for (let index = 0; index < id.length; index++) hash = Math.imul(hash ^ id.charCodeAt(index), FNV_PRIME);
    for (let slot = hash ^ (hash >>> 15); ; slot++) {
      const held = slots[(slot &= slots.length - 1)];
      if (!held || nodes[held - 1]?.id === id) return slot;
    }
  }
}
