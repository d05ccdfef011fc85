// The charts above the table.

const COLOURS = 8; // the classes c0 to c7
const CHART_ROWS = 8;
const MOST_PARTS = 64; // ranks or threads that a chart names one by one
const PART_KEYS = ["rank", "process", "thread", "comm", "cpu"];

function shareBar(run, shares, groups, key) {
	let end = 0;
	const part = (colour, share) => element("span." + colour,
		share >= 0.14 && formatPercent(share, 1), between(end, (end += share)));
	const group = ({ name }, i) =>
		withTip(withClick(part("c" + i, shares[i]), () => go(selecting({ [key]: name }))),
			() => [element("p.strong", name), formatPercent(shares[i])]);

	return element("div.line", runLabel(run),
		element("div.stack", groups.map((each, i) => shares[i] > 0 && group(each, i)),
			end < 1 - 1e-9 && part("other", 1 - end)));
}

// Shares are stacked only where the rows are parts of a whole.
function sharesChart({ table, compared }) {
	const runs =
		someRuns(table, compared, MOST_TILES / 2).filter(run => run.metric.additive && run.total);
	const key = table.keys.includes("module") ? "module" : table.keys[0];

	if (!SELECTION_KEYS.includes(key) || key === "time" || runs.length === 0)
		return false;

	const all = table.groups(key, runs), groups = all.slice(0, COLOURS);
	const entries = groups.map(({ name }, i) => ["c" + i, nameLink({ [key]: name }, 200)]);

	if (all.length > groups.length || table.omitted)
		entries.push(["other", "other"]);
	return linesChart("Shares by " + key, "div.lines.stacks",
		runs.map((run, i) => shareBar(run, groups.map(group => group.shares[i]), groups, key)),
		entries);
}

// A row's name, a drawing of it, and some figures.
function chartLine({ table, width }, row, drawing, ...figures) {
	if (row === TOTAL || table.counters)
		return element("div.line", element("span.name", row === TOTAL ? "total" : table.name(row)),
			drawing, figures);
	return element("div.line",
		element("span.name", nameLink(table.names(row), Math.min(250, width / 2.5))),
		withClick(drawing, () => go(selecting(table.names(row)))), figures);
}

function linesChart(title, selector, lines, entries) {
	return lines.length > 0 && [heading(title), element(selector, lines), legend(entries)];
}

// A bar of one figure for each row and run, with the interval of an estimated share.
function barChart(scene, title, rows, figure) {
	const runs = scene.pair;
	const whiskers = figure === "share" && runs.some(run => run.column("interval"));
	const ends = (run, row) =>
		[run.cell(figure, row).number, ...(whiskers ? run.cell("interval", row).extras : [])];
	const most = largest(rows.flatMap(row => runs.flatMap(run => ends(run, row)))) || 1;
	const bar = (run, [length, low, high]) => element("div.bar",
		element("i." + runColour(run), between(0, Math.max(0, length / most) || 0)),
		high > 0 && element("b.whisker", between(low / most, high / most)));
	const outside = row => runs.at(-1).cell("diff", row).tone;
	const line = row => chartLine(scene, row,
		element("div.plot", runs.map(run => bar(run, ends(run, row)))),
		element("span.number." + outside(row),
			runs.map(run => run.cell(figure, row).text).join(ARROW)));

	return linesChart(title, "div.lines", rows.map(line), [
		...(runs.length > 1 ? runs.map(run => [runColour(run), run.label]) : []),
		...(whiskers ? [["whisker", "95% interval of the estimate"]] : []),
		...(rows.some(outside) ? [["mark", "the exact share is outside it"]] : [])
	]);
}

// Every rank or thread; or, of very many, the busiest and the idlest.
function partsChart(scene) {
	const { table, pair } = scene, run = pair.at(-1), half = MOST_PARTS / 2;
	const rows = sortedBy(table.rows, row => run.cell("value", row).number, true);

	if (rows.length > MOST_PARTS)
		return barChart(scene, `The ${half} busiest and the ${half} idlest`,
			[...rows.slice(0, half), ...rows.slice(-half)], "value");
	return barChart(scene, `Each ${table.noun}`,
		sortedBy(rows, row => naturalKey(Object.values(table.names(row)).join())), "value");
}

// From the least to the most that any part has, with a point at their mean. All are fractions.
function spreadPlot(min, mean, max) {
	return element("div.plot.range", element("b.whisker", between(min, max)),
		element("b.point", between(mean)));
}

function spreadChart(scene) {
	const run = scene.pair.at(-1), rows = scene.table.rows.slice(0, CHART_ROWS);
	const most = largest(rows.map(row => run.cell("max", row).number)) || 1;
	const at = (figure, row) => run.cell(figure, row).number / most || 0;
	const line = row => chartLine(scene, row,
		spreadPlot(at("min", row), at("mean", row), at("max", row)),
		element("span.number", `${run.cell("min", row).text} to ${run.cell("max", row).text}`, DOT,
			element("b", run.cell("imbalance", row).text)));

	return linesChart("Imbalance in " + run.label, "div.lines", rows.map(line),
		[["whisker", "least to most, with the mean"]]);
}

// Where a change lies on an axis. The scale is logarithmic, so that a doubling does not hide a
// tenth, and it ends at -90%.
function changeScale(cells) {
	const scaled = change => Math.log(Math.max(0.1, 1 + real(change)));
	const ends = cells.flatMap(cell => cell.extras.map(scaled)).filter(isFinite);
	const left = Math.min(-0.1, ...ends), right = Math.max(0.1, ...ends);

	return change => Math.max(0, Math.min(1, (scaled(change) - left) / (right - left)));
}

function changePlot({ number, tone, extras: [low, high, threshold] }, at) {
	return element("div.plot.range." + tone,
		element("i.band", between(at(-threshold), at(threshold))),
		element("i.zero", between(at(0))),
		low !== null && element("b.whisker", between(at(low), at(high))),
		element("b.point", between(at(number))));
}

// The total, then the rows with a certain change, then the others.
function verdictChart(scene) {
	const { table, compared: run, width } = scene;
	const verdict = row => firstWord(run.cell("verdict", row).text);
	const rank = row => ["worse", "better", "moved", "unsure", "same"].indexOf(verdict(row));
	const rows = [...(table.counters ? [] : [TOTAL]), ...sortedBy(table.rows, rank)]
		.filter(verdict).slice(0, CHART_ROWS);
	const cells = rows.map(row => run.change(row)), at = changeScale(cells);
	const line = (cell, i) => chartLine(scene, rows[i], changePlot(cell, at),
		element("span.number", width > 600 ? cell.text : firstWord(cell.text)),
		element("span.strong." + cell.tone, verdict(rows[i])));

	return linesChart(`${run.column("net") ? "Net change" : "Change"} in ${run.label}`,
		"div.lines.verdicts", cells.map(line),
		[["whisker", "confidence interval, on a log scale"], ["band", "within the threshold"]]);
}

// The rows that differ most between the baseline and the compared run. The table's order is by the
// largest difference in any run, but of two runs it also ranks low a caller that changed only
// through its callee. A value that a complete run lacks is NA, and counts as 0 like its share.
function largestChanges({ table, pair }) {
	const valueIn = (run, row) =>
		run.cell("value", row).datum ?? (run.cell("share", row).number === 0 ? 0 : NaN);
	const size = row => Math.abs(valueIn(pair[1], row) - valueIn(pair[0], row));
	const changed = table.rows.filter(row => size(row) > 0);

	return table.runs.length === 2 && table.ordered ? changed : sortedBy(changed, size, true);
}

function comparisonChart(scene) {
	const { table, compared, pair } = scene, figure = pair[0].column("share") ? "share" : "value";

	if (table.depths || table.keys[0] === "time" || isGateView(scene))
		return false;
	if (pair.at(-1).column("imbalance"))
		return spreadChart(scene);
	if (table.keys.every(key => PART_KEYS.includes(key)))
		return partsChart(scene);
	if (compared?.column("verdict"))
		return verdictChart(scene);
	if (table.counters)
		return false;
	if (compared && !compared.column("change"))
		return barChart(scene, "Where shares differ most",
			sortedBy(table.rows, row => Math.abs(compared.cell("diff", row).number), true)
				.slice(0, CHART_ROWS),
			figure);
	if (compared)
		return barChart(scene, "Largest changes", largestChanges(scene).slice(0, CHART_ROWS),
			"value");
	return barChart(scene, "Largest", table.rows.slice(0, CHART_ROWS), figure);
}
