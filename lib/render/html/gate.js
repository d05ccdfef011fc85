// The verdict of check-runs and its causes, each a link to its own table, run and function.

const OUTCOME_TONES = { passed: "good", undecided: "doubt", failed: "bad" };

// The fields of the address that show what a finding is about. The first views are the report's
// own, one for each of its measures.
function placeOf({ title, run, measure }) {
	const [first] = report.views, view = report.views[measure];
	const metric = view !== first && view?.asked ? view.metric : undefined;

	return { table: title || undefined, compare: run, metric, baseline: undefined, ...WHOLE_RUN };
}

function findingLink(finding, text) {
	const { row, keys, module, symbol, withCallees } = finding;
	const names = row ? namesAt(row[0], keys)
		: { ...(module && { module }), ...(symbol && { symbol }) };
	const changes = { ...selecting(names, withCallees ? COSTS[INCLUSIVE] : undefined),
		...placeOf(finding) };

	return withTip(link(fitName(text, 420), changes, enterPanel), () => namesTip(names));
}

// Makes a link of each callee and caller that a remark names. The gate calls some functions by a
// plainer name than the rest of the page does, such as "free"; the finding's own panel has those.
function linkMentions(text, finding) {
	const names = sortedBy(finding.mentions.filter(name => pool.includes(name)),
		name => name.length, true).map(name => name.replace(/[^\w\s]/g, "\\$&"));
	const parts = names.length === 0 ? [text] : text.split(
		new RegExp(`(?<=(?:\\bin|through|under|,|\\u2190) )(${names.join("|")})(?=[ )]|$)`));

	return parts.map((part, i) => (i % 2 === 0 ? part
		: nameLink({ symbol: part }, 420, { cost: COSTS[INCLUSIVE], ...placeOf(finding) })));
}

// The links of the gate's grids, for drawBlocks. A list of benchmarks has no findings.
const GATE_LINKS = {
	cell({ grid, findings }, label, row) {
		const textOf = name => grid.find(column => column.label === name)?.cells[row][0];
		const main = ["function", "symbol"].find(textOf) ?? grid[0].label;

		if (label !== main)
			return false;
		if (findings)
			return findingLink(findings[row], textOf(label));

		const table = report.views[0].tables.find(each => each.bench === textOf("bench"));

		return table && link(table.bench, { table: table.title, compare: textOf("run") },
			() => byId("rows").scrollIntoView({ block: "nearest" }));
	},
	remark: ({ findings }, row, text) => (findings ? linkMentions(text, findings[row]) : text)
};

function showGate({ outcome, blocks: [verdict, ...rest] }) {
	document.title = verdict.heading;
	showSection("gate", [
		element("h1." + OUTCOME_TONES[outcome], keepUnits(verdict.heading)),
		drawBlocks(rest, GATE_LINKS)
	]).classList.add(outcome);
}
