// A flame graph's tree, as flame.c wrote it. Node 0 is the root, and parents come first.

// FNV-1a. A node goes by the hash of its path, which is the same under any metric or baseline.
function hashText(text, hash = 0x811c9dc5) {
	for (let i = 0; i < text.length; i++)
		hash = Math.imul(hash ^ text.charCodeAt(i), 0x1000193);
	return hash >>> 0;
}

const hashFunction =
	remembering(id => hashText(Object.values(functionAt(id)).join("\n")).toString(36));

class Tree {
	constructor({ nodes, weights, floor }) {
		this.floor = floor;
		this.nodes = [{ index: 0, depth: 0, hash: 0, children: [] }];
		for (let i = 0; i < nodes.length; i += 2) {
			const index = this.nodes.length, parent = this.nodes[index - nodes[i]];
			const id = nodes[i + 1], hash = hashText(hashFunction(id), parent.hash);

			this.nodes.push({ index, parent, id, hash, depth: parent.depth + 1, children: [] });
			parent.children.push(this.nodes[index]);
		}
		this.weights = remembering(run => this.addUp(weights[run]));
	}

	// Each node's weight with all below it.
	addUp(own) {
		const weights = new Float64Array(this.nodes.length);

		for (let i = 0, index = 0; i < own.length; i += 2)
			weights[(index += own[i])] = own[i + 1];
		for (let index = weights.length - 1; index > 0; index--)
			weights[this.nodes[index].parent.index] += weights[index];
		return weights;
	}

	find(hash) {
		const wanted = parseInt(hash, 36);

		return this.nodes.find(node => node.hash === wanted) ?? this.nodes[0];
	}

	// The nodes whose function passes the test, but for those below another such.
	outermost(test) {
		const covered = [false];

		return this.nodes.slice(1).filter(({ index, parent, id }) => {
			covered[index] = covered[parent.index] || test(id);
			return covered[index] && !covered[parent.index];
		});
	}
}

const treeOf = remembering(data => new Tree(data));
