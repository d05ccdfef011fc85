// The flame graph, root on top. Only frames wide enough to see at this zoom are in the document.

const FRAME_HEIGHT = 18; // in pixels, as in the style sheet
const FRAME_FONT_SIZE = 11;
const LEAST_FRAME_WIDTH = 3;
const LEAST_LABEL_WIDTH = 30;
const DIRECTIONS = ["top-down", "bottom-up"];
const BOTH_RUNS = "both runs";

let flameGraph = null;

const matchingFunctions =
	remembering(search => remembering(id => searchFor(search)(Object.entries(functionAt(id)))));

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

	mark() {
		const matches = address.search ? matchingFunctions(address.search) : null;
		const selected = remembering(id => isSelected(functionAt(id)));

		for (const [{ id }, frame] of this.frames) {
			frame.classList.toggle("matched", Boolean(id && matches?.(id)));
			frame.classList.toggle("selected", Boolean(id && selected(id)));
		}
		this.scroller.classList.toggle("searching", matches !== null);
	}

	describe(node) {
		return [
			node.parent ? namesTip(functionAt(node.id)) : element("p.strong", "all"),
			this.weights.map((weights, i) => element("p", `${this.runs[i].label}: `,
				formatValue(weights[node.index], this.stacks.metric(this.runs[i])), DOT,
				formatPercent(weights[node.index] / weights[0])))
		];
	}

	choose(node) {
		go(node.parent ? { zoom: node.hash.toString(36), ...selecting(functionAt(node.id)) }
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

// A pruned tree may lack some matches, so each matching function's own figures count too.
function describeMatches({ stacks, runs }, details) {
	const matches = matchingFunctions(address.search), tree = treeOf(stacks[DIRECTIONS[0]]);
	const found = measure =>
		details.get("functions", "flame").functionsWhere(matches, runs, measure);
	const own = found(SELF), inclusive = found(INCLUSIVE);
	const shares = runs.map((run, i) => Math.max(tree.matchedWeight(matches, stacks.position(run)),
		sum(own.map(item => item.values[i])), largest(inclusive.map(item => item.values[i]))) /
		tree.weights(stacks.position(run))[0]);

	return `Matched: ${counted(own.length, "function")}, in ` +
		(tree.floor && own.length > 1 ? "at least " : "") +
		runs.map((run, i) => `${formatPercent(shares[i])} of ${run.label}`).join(" and ");
}

function markFlame({ details }) {
	if (flameGraph) {
		flameGraph.mark();
		fill(byId("matches"), address.search && describeMatches(flameGraph, details));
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

function showFlame(scene) {
	const stacks = scene.details.get("flame");
	const runs =
		scene.pair.filter(run => stacks?.[DIRECTIONS[0]].weights[stacks.position(run)]?.length > 0);

	flameGraph = runs.length > 0 &&
		new FlameGraph(stacks, runs, runs.length === 1 && moduleTints(scene, runs), scene.width);
	if (!flameGraph)
		return showSection("flame",
			report.functionKeys.length > 0 && report.lacking.stack &&
				[heading("No stacks, so no flame graph"), note(sentence(report.lacking.stack))]);
	showSection("flame", [
		heading(`Stacks of ${runs.map(run => run.label).join(" and ")}, ` +
			`by ${stacks.metric(runs[0]).name}`, flameControls(flameGraph)),
		element("p.strong", { id: "matches", ariaLive: "polite" }),
		flameGraph.draw(),
		note("Click a frame to zoom and select it, or use the arrow keys, Enter and Escape.",
			flameGraph.tree.floor && ` Frames below ${flameGraph.tree.floor} are left out of ` +
				"the graph; the table and a selection have every function.")
	]);
	if (flameGraph.zoomed.depth > 2)
		flameGraph.scroller.scrollTop = (flameGraph.zoomed.depth - 2) * FRAME_HEIGHT;
}
