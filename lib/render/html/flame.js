// The flame graph, root on top. Only frames wide enough to see at this zoom are in the document.

const FRAME_HEIGHT = 20; // in pixels, as in the style sheet
const LEAST_FRAME_WIDTH = 2;
const LEAST_LABEL_WIDTH = 24;

function frameTree({ frames }) {
	const nodes = [{ id: 0, depth: 0, symbol: "all", module: "", children: [] }];

	for (let i = 0; i < frames.length; i += 3) {
		const parent = nodes[frames[i]];
		const node = { id: nodes.length, parent, depth: parent.depth + 1, children: [],
			symbol: report.names[frames[i + 1]], module: report.names[frames[i + 2]] };

		parent.children.push(node);
		nodes.push(node);
	}
	for (const node of nodes)
		if (node.children.length > 1)
			node.children = sortedBy(node.children, child => child.symbol);
	return nodes[0];
}

function frameLabel({ symbol, module }) {
	return symbol === "[unknown]" && !module.startsWith("[") ? `[${baseName(module)}]` : symbol;
}

class FlameGraph {
	// `runs` is one of the flame's runs, or the baseline and another. `tints` maps modules to classes.
	constructor(flame, runs, tints) {
		Object.assign(this, { flame, runs, tints, widthRuns: runs, root: frameTree(flame) });
		this.canvas = element("div.frames");
		this.status = withAttributes(element("p.status"), { "aria-live": "polite" });
		this.reset = withAttributes(element("button.action", "Reset zoom"), { id: "reset-zoom" });
		this.reset.onclick = () => this.zoom(this.root);
		this.scroller = withAttributes(element("div.scroller", this.canvas), { tabindex: 0,
			role: "application", "aria-label": "Flame graph; arrows move, Enter zooms, Escape resets" });
		this.scroller.onkeydown = event => this.takeKey(event);
	}

	share(node, run) {
		return run.weights[node.id] / run.weights[0];
	}

	// By default the two shares together, so that frames of one run alone show too.
	weight(node) {
		return this.widthRuns.reduce((sum, run) => sum + this.share(node, run), 0);
	}

	shift(node) {
		return this.share(node, this.runs.at(-1)) - this.share(node, this.runs[0]);
	}

	// The zoomed frame, its callers at full width, and its callees.
	layOut(pixels) {
		const whole = this.weight(this.zoomed), pending = [{ node: this.zoomed, from: 0, to: 1 }];
		const boxes = [];

		for (let node = this.zoomed.parent; node; node = node.parent)
			boxes.push({ node, from: 0, to: 1, caller: true });
		boxes.reverse();
		while (pending.length > 0) {
			const box = pending.pop();
			let from = box.from;

			boxes.push(box);
			for (const node of box.node.children) {
				const to = from + this.weight(node) / whole;

				if ((to - from) * pixels >= LEAST_FRAME_WIDTH)
					pending.push({ node, from, to });
				from = to;
			}
		}
		return boxes;
	}

	drawFrame({ node, from, to, caller }, pixels, strongest) {
		const shift = this.shift(node);
		const tint = this.runs.length > 1 ? (shift > 0 ? "grew" : "shrank")
			: this.tints.get(node.module) ?? (this.tints.size > 0 ? "other" : "c0");
		const frame = element(`div.frame.${tint}.${caller ? "caller" : ""}`,
			(to - from) * pixels >= LEAST_LABEL_WIDTH && frameLabel(node));

		if (this.runs.length > 1)
			frame.style.setProperty("--strength", 70 * Math.min(1, Math.abs(shift) / strongest) + "%");
		frame.style.top = node.depth * FRAME_HEIGHT + "px";
		frame.onclick = () => this.zoom(node);
		frame.onmouseenter = () => this.describe(node);
		this.drawn.set(node, frame);
		return place(frame, from, to);
	}

	draw() {
		const pixels = this.scroller.clientWidth, boxes = this.layOut(pixels);
		const most = (floor, of) => boxes.reduce((x, box) => Math.max(x, of(box)), floor);
		// The floor keeps the colours pale where nothing moved much.
		const strongest = most(0.02 * this.weight(this.zoomed) / this.widthRuns.length,
			box => box.caller ? 0 : Math.abs(this.shift(box.node)));

		this.drawn = new Map();
		fill(this.canvas, boxes.map(box => this.drawFrame(box, pixels, strongest)));
		this.canvas.style.height = (most(0, box => box.node.depth) + 1) * FRAME_HEIGHT + "px";
		this.select(this.zoomed);
	}

	zoom(node) {
		this.zoomed = this.weight(node) > 0 ? node : this.root;
		this.reset.disabled = this.zoomed === this.root;
		this.draw();
		this.scroller.scrollTop = (this.zoomed.depth - 2) * FRAME_HEIGHT;
	}

	describe(node) {
		const shares = this.runs.map(run => `${run.name} ${formatPercent(this.share(node, run))}`);

		fill(this.status, element("b", shares.join(" \u2192 ")), DOT, node.symbol,
			node.module && DOT + node.module);
	}

	select(node) {
		this.drawn.get(this.current)?.classList.remove("current");
		this.current = node;
		this.drawn.get(node).classList.add("current");
		this.describe(node);
	}

	neighbour(key) {
		const visible = node => node.children.filter(child => this.drawn.has(child));
		const node = this.current, siblings = node.parent ? visible(node.parent) : [];

		return {
			ArrowUp: node.parent,
			ArrowDown: sortedBy(visible(node), child => this.weight(child), true)[0],
			ArrowLeft: siblings[siblings.indexOf(node) - 1],
			ArrowRight: siblings[siblings.indexOf(node) + 1],
		}[key];
	}

	takeKey(event) {
		if (event.key === "Enter" || event.key === "Escape") {
			this.zoom(event.key === "Enter" ? this.current : this.root);
		} else if (event.key.startsWith("Arrow")) {
			this.select(this.neighbour(event.key) ?? this.current);
			this.drawn.get(this.current).scrollIntoView({ block: "nearest" });
			event.preventDefault();
		}
	}
}

function widthMenu(graph) {
	return graph.runs.length > 1 &&
		menu("Widths", ["both runs", ...graph.runs.map(run => run.name)], 0, i => {
			graph.widthRuns = i ? [graph.runs[i - 1]] : graph.runs;
			graph.zoom(graph.zoomed);
		});
}

function flameHelp(flame) {
	return note("Click a frame to zoom, or use the arrow keys, Enter and Escape.",
		flame.pruned > 0 && ` Left out as too narrow to see: ${counted(flame.pruned, "frame")} ` +
			`below ${formatPercent(flame.leastShare)} of every run. Their callers keep the weight.`);
}

function showFlame(sheet, compared) {
	const flame = sheet.table.flame;
	const runs = [...new Set([sheet.baseline, compared])]
		.map(run => flame?.runs.find(each => each.name === sheet.runName(run))).filter(Boolean);

	window.onresize = null;
	if (runs.length === 0)
		return showSection("flame", false);

	const modules = sheet.moduleKey && runs.length === 1
		? sheet.groups(sheet.moduleKey, sheet.rows).slice(0, COLOURS) : [];
	const graph = new FlameGraph(flame, runs, new Map(modules.map(({ name }, i) => [name, "c" + i])));
	const metrics = [...new Set(runs.map(run => run.metric))].join(" against ");

	showSection("flame", [
		heading(`Stacks of ${runs.map(run => run.name).join(" and ")}, by ${metrics}`,
			runs.length > 1 && legend([["grew", "larger share in " + runs[1].name],
				["shrank", "smaller share"]]),
			widthMenu(graph), graph.reset),
		graph.scroller, graph.status, flameHelp(flame),
	]);
	graph.zoom(graph.root);
	window.onresize = () => graph.draw();
}
