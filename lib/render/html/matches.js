// What a search finds in the flame graph, and the way to each match.

const USUAL_MATCHES = 6;

const matchingFunctions =
	remembering(search => remembering(id => searchFor(search)(Object.entries(functionAt(id)))));

// The frames of the functions that pass a test, but for those inside another such; widest first.
function matchingFrames(graph, test) {
	return sortedBy(graph.tree.outermost(test).filter(node => graph.width(node) > 0),
		node => graph.width(node), true);
}

function showFrame() {
	document.querySelector(".frame.current")?.scrollIntoView({ block: "nearest" });
}

// A pruned tree may lack some matches, so each matching function's own figures count too.
function describeMatches({ stacks, runs }, own, inclusive) {
	const tree = treeOf(stacks[DIRECTIONS[0]]);
	const frames = tree.outermost(matchingFunctions(address.search));
	const shares = runs.map((run, i) => {
		const weights = tree.weights(stacks.position(run));

		return Math.max(sum(frames.map(node => weights[node.index])),
			sum(own.map(item => item.values[i])), largest(inclusive.map(item => item.values[i]))) /
			weights[0];
	});

	return `Matched: ${counted(inclusive.length, "function")}, in ` +
		(tree.floor && inclusive.length > 1 ? "at least " : "") +
		runs.map((run, i) => `${formatPercent(shares[i])} of ${run.label}`).join(" and ");
}

// Selects a function, and zooms to its widest frame if the graph has one.
function matchLink(graph, { id, names, values }) {
	const totals = graph.weights.map(weights => weights[0]);
	const share = largest(values.map((value, i) => value / totals[i]));
	const zoom = graph.widestFrames.get(id)?.hash.toString(36);
	const changes = { ...selecting(names, COSTS[INCLUSIVE]), zoom };

	return element("li", withTip(link(shortLabel(names, 220), changes, showFrame),
		() => namesTip(names)), element("small", formatPercent(share)));
}

function nextMatchButton(graph) {
	const frames = matchingFrames(graph, matchingFunctions(address.search));
	const position = frames.indexOf(graph.zoomed);
	const next = () => {
		go({ zoom: frames[(position + 1) % frames.length].hash.toString(36) }, "next match");
		showFrame();
	};

	return frames.length > 0 && [
		button("Next match", "next-match", next),
		element("small",
			(position >= 0 ? `${fixed(position + 1)} of ` : "") + counted(frames.length, "frame"))
	];
}

function drawMatches(graph, details) {
	const found = measure => details.get("functions")
		.functionsWhere(matchingFunctions(address.search), graph.runs, measure);
	const inclusive = heaviestFirst(found(INCLUSIVE)).filter(item => item.values.some(Boolean));
	const list = element("ul.legend");
	const more = withShowAll(list, inclusive, USUAL_MATCHES, item => matchLink(graph, item));

	return [
		element("div.controls",
			element("p.strong", describeMatches(graph, found(SELF), inclusive),
				{ id: "matches", ariaLive: "polite" }),
			nextMatchButton(graph)),
		element("div.controls", list, more)
	];
}

function showMatches({ details }) {
	if (!flameGraph)
		return;
	fill(byId("found"), address.search && drawMatches(flameGraph, details));
	flameGraph.markMatches(address.search ? matchingFunctions(address.search) : null);
}
