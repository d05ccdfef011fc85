// The flame graph, root on top. Only frames wide enough to see at this zoom are in the document.

const FRAME_HEIGHT = 18; // in pixels, as in the style sheet
const FRAME_FONT_SIZE = 11;
const LEAST_FRAME_WIDTH = 3;
const LEAST_LABEL_WIDTH = 30;
const DIRECTIONS = ["top-down", "bottom-up"];
const BOTH_RUNS = "both runs";

let flameGraph = null;

class FlameGraph {
	// `runs` is one run, or the baseline and another. `tints` maps modules to classes.
	constructor(stacks, runs, tints, pixels) {
		Object.assign(this, { stacks, runs, tints, pixels });
		this.bottomUp = address.flame === DIRECTIONS[1];
		this.tree = treeOf(stacks[DIRECTIONS[Number(this.bottomUp)]]);
		this.weights = runs.map(run => this.tree.weights(stacks.position(run)));
		this.byValue = stacks.compares(runs);
		this.widthRun = runs.findIndex(run => run.name === address.widths);
		this.zoomed = this.tree.find(address.zoom);
		while (this.zoomed.parent && this.width(this.zoomed) === 0)
			this.zoomed = this.zoomed.parent;
		this.current = this.zoomed;
	}

	// As a part of the baseline's total; or, where values do not compare, of the run's own.
	size(node, run) {
		return this.weights[run][node.index] / this.weights[this.byValue ? 0 : run][0];
	}

	// By default the mean of the two runs, so that frames of one alone show too.
	width(node) {
		return this.widthRun >= 0
			? this.size(node, this.widthRun)
			: (this.size(node, 0) + this.size(node, this.runs.length - 1)) / 2;
	}

	shift(node) {
		return this.size(node, this.runs.length - 1) - this.size(node, 0);
	}

	// Callees keep their places from one view to the next; callers come widest first.
	visibleChildren(parent) {
		const least = (this.width(this.zoomed) * LEAST_FRAME_WIDTH) / this.pixels;

		return sortedBy(parent.children.filter(node => this.width(node) >= least),
			node => (this.bottomUp ? -this.width(node) : (functionAt(node.id).symbol ?? "")));
	}

	// The zoomed frame, those above it at full width, and those below.
	layOut() {
		const whole = this.width(this.zoomed), pending = [{ node: this.zoomed, from: 0, to: 1 }];
		const boxes = [];

		for (let node = this.zoomed.parent; node; node = node.parent)
			boxes.push({ node, from: 0, to: 1, above: true });
		while (pending.length > 0) {
			const box = pending.pop();
			let from = box.from;

			boxes.push(box);
			for (const node of this.visibleChildren(box.node))
				pending.push({ node, from, to: (from += this.width(node) / whole) });
			box.narrow =
				[from, box.from + sum(box.node.children.map(node => this.width(node))) / whole];
		}
		return boxes;
	}

	// How much a frame changed for its size. The floor keeps the noise of narrow frames pale.
	strength(node) {
		return Math.min(
			1, Math.abs(this.shift(node)) / (this.width(node) + 0.01 * this.width(this.zoomed)));
	}

	drawFrame({ node, from, to, above }) {
		const names = node.parent && functionAt(node.id), pixels = (to - from) * this.pixels;
		const colour = this.runs.length === 1 ? (this.tints.get(names?.module) ?? "other")
			: this.shift(node) > 0 ? "grew" : "shrank";
		const label = pixels >= LEAST_LABEL_WIDTH &&
			(names ? shortLabel(names, ((pixels - 5) * 12.5) / FRAME_FONT_SIZE) : "all");
		const frame = element(`div.frame.${above ? "above." : ""}${colour}`, label,
			between(from, to), { node, style: { top: node.depth * FRAME_HEIGHT + "px" } });

		if (this.runs.length > 1)
			frame.style.setProperty("--strength", 85 * this.strength(node) + "%");
		return frame;
	}

	// One box stands for all of a frame's children that are too narrow to draw.
	drawNarrow({ node, narrow: [from, to] = [0, 0] }) {
		const pixels = (to - from) * this.pixels, top = (node.depth + 1) * FRAME_HEIGHT + "px";

		return pixels >= 2 * LEAST_FRAME_WIDTH && element("div.narrow",
			pixels > 120 && "narrower frames", between(from, to), { style: { top } });
	}

	draw() {
		const boxes = this.layOut(), depth = largest(boxes.map(box => box.node.depth));

		this.frames = new Map(boxes.map(box => [box.node, this.drawFrame(box)]));
		this.frames.get(this.current).classList.add("current");

		const canvas = element("div.frames", [...this.frames.values()],
			boxes.map(box => this.drawNarrow(box)),
			{ style: { height: (depth + 2) * FRAME_HEIGHT + "px" } });

		withTip(canvas, ({ target }) => target.node && this.describe(target.node));
		withClick(canvas, ({ target }) => target.node && this.choose(target.node));
		return (this.scroller = element("div.scroller", canvas, {
			id: "frames", tabIndex: 0, role: "application",
			ariaLabel: "Flame graph; arrows move, Enter zooms, Escape resets",
			onkeydown: event => this.takeKey(event),
			onblur: () => showTip(false)
		}));
	}

	markSelection() {
		const selected = remembering(id => isSelected(functionAt(id)));

		for (const [{ id }, frame] of this.frames)
			frame.classList.toggle("selected", Boolean(id && selected(id)));
	}

	// A match that is too narrow to draw is marked on the nearest frame above it. Without a test,
	// the marks go.
	markMatches(test) {
		const nearest = [this.tree.nodes[0]], hiding = new Set();

		for (const node of test ? this.tree.nodes.slice(1) : []) {
			nearest[node.index] = this.frames.has(node) ? node : nearest[node.parent.index];
			if (!this.frames.has(node) && this.width(node) > 0 && test(node.id))
				hiding.add(nearest[node.index]);
		}
		for (const [node, frame] of this.frames) {
			frame.classList.toggle("matched", Boolean(node.id && test?.(node.id)));
			frame.classList.toggle("hides-match",
				hiding.has(node) && node.depth >= this.zoomed.depth);
		}
		this.scroller.classList.toggle("searching", test !== null);
		if (test && !this.zoomed.parent)
			this.revealMatch();
	}

	// Scrolls the graph, and not the page, to the widest match, unless some match is in view.
	revealMatch() {
		const { scroller } = this, depthShown = scroller.scrollTop / FRAME_HEIGHT;
		const nodes = [...scroller.querySelectorAll(".matched")].map(frame => frame.node);
		const inView = ({ depth }) =>
			depth >= depthShown && depth + 1 <= depthShown + scroller.clientHeight / FRAME_HEIGHT;

		if (nodes.length > 0 && !nodes.some(inView))
			this.scrollTo(sortedBy(nodes, node => this.width(node), true)[0]);
	}

	scrollTo(node) {
		this.scroller.scrollTop = Math.max(0, node.depth - 2) * FRAME_HEIGHT;
	}

	// Maps each function to its widest frame.
	get widestFrames() {
		const nodes = () => this.tree.nodes.filter(node => this.width(node) > 0);

		return (this.knownWidest ??=
			new Map(sortedBy(nodes(), node => this.width(node)).map(node => [node.id, node])));
	}

	// A frame's value and share in each run, as texts.
	figures(node) {
		return this.weights.map((weights, i) => ({
			value: formatValue(weights[node.index], this.stacks.metric(this.runs[i])),
			share: formatPercent(weights[node.index] / weights[0])
		}));
	}

	describe(node) {
		return [
			node.parent ? namesTip(functionAt(node.id)) : element("p.strong", "all"),
			this.figures(node).map(({ value, share }, i) =>
				element("p", `${this.runs[i].label}: `, value, DOT, share))
		];
	}

	// A frame stands for a function with its callees, except at the top of the bottom-up view.
	choose(node) {
		const cost = COSTS[this.bottomUp && node.depth === 1 ? SELF : INCLUSIVE];

		go(node.parent ? { zoom: node.hash.toString(36), ...selecting(functionAt(node.id), cost) }
			: { zoom: undefined });
	}

	neighbour(key) {
		const visible = node => this.visibleChildren(node).filter(child => this.frames.has(child));
		const node = this.current, siblings = node.parent ? visible(node.parent) : [];

		return {
			ArrowUp: node.parent,
			ArrowDown: sortedBy(visible(node), child => this.width(child), true)[0],
			ArrowLeft: siblings[siblings.indexOf(node) - 1],
			ArrowRight: siblings[siblings.indexOf(node) + 1]
		}[key];
	}

	moveTo(node) {
		const frame = this.frames.get(node);

		this.frames.get(this.current).classList.remove("current");
		this.current = node;
		frame.classList.add("current");
		frame.scrollIntoView({ block: "nearest" });
		showTip(this.describe(node), frame.getBoundingClientRect().left,
			frame.getBoundingClientRect().top + 8);
	}

	takeKey(event) {
		if (event.key.startsWith("Arrow"))
			this.moveTo(this.neighbour(event.key) ?? this.current);
		else if (event.key === "Enter" || (event.key === "Escape" && this.zoomed.parent))
			this.choose(event.key === "Enter" ? this.current : this.tree.nodes[0]);
		else
			return;
		event.preventDefault();
	}
}

function flameControls({ runs, byValue, zoomed }) {
	const what = byValue ? "cost" : "share";

	return [
		runs.length > 1 &&
			legend([["grew", `more ${what} in ${runs[1].label}`], ["shrank", "less"]]),
		menu("View", "flame", DIRECTIONS, address.flame),
		runs.length > 1 &&
			menu("Widths", "widths", [BOTH_RUNS, ...runs.map(run => run.name)], address.widths),
		setProperties(button("Reset zoom", "reset-zoom", () => go({ zoom: undefined })),
			{ disabled: !zoomed.parent })
	];
}

// Modules have the colours of the chart of shares, where there is one.
function moduleTints({ table, compared, details }, runs) {
	const modules = table.keys.includes("module") && table.baseline.metric.additive
		? table.groups("module", someRuns(table, compared, MOST_TILES / 2)).map(group => group.name)
		: heaviestFirst(details.get("functions").functionsWhere(() => true, runs))
			.map(item => item.names.module);

	return new Map([...new Set(modules)].slice(0, COLOURS).map((name, i) => [name, "c" + i]));
}

function explainNoFlame(scene) {
	const elsewhere = otherMetricNote(scene, "flame", "stacks");

	if (elsewhere)
		return [heading("No flame graph"), elsewhere];
	return report.functionKeys.length > 0 && report.lacking.stack &&
		[heading("No stacks, so no flame graph"), note(sentence(report.lacking.stack))];
}

function showFlame(scene) {
	const stacks = scene.details.get("flame");
	const runs =
		scene.pair.filter(run => stacks?.[DIRECTIONS[0]].weights[stacks.position(run)]?.length > 0);

	flameGraph = runs.length === 0 ? null
		: new FlameGraph(stacks, runs, runs.length === 1 && moduleTints(scene, runs), scene.width);
	if (!flameGraph)
		return showSection("flame", explainNoFlame(scene));
	showSection("flame", [
		heading(`Stacks of ${runs.map(run => run.label).join(" and ")}, ` +
			`by ${stacks.metric(runs[0]).title}`, flameControls(flameGraph)),
		element("div", { id: "found" }),
		flameGraph.draw(),
		note(element("span.hint",
			"Click a frame to zoom and select it, or use the arrow keys, Enter and Escape."),
			report.intervals > 1 && " The graph is of the whole run.",
			flameGraph.tree.floor && ` Frames below ${flameGraph.tree.floor} are left out of ` +
				"the graph; the table and a selection have every function.")
	]);
	flameGraph.scrollTo(flameGraph.zoomed);
}
