// The tiles and the two charts above the table.

const COLOURS = 8; // the classes c0 to c7
const RUN_COLOURS = 6; // r0 to r5
const CHART_ROWS = 7;

function runColour(run) {
	return "r" + run % RUN_COLOURS;
}

function runLabel(sheet, run) {
	return element("span.run", element("i." + runColour(run)), element("span", sheet.runName(run)),
		sheet.runs.length > 1 && run === sheet.baseline && element("small", "baseline"));
}

function tile(sheet, run) {
	const cell = sheet.cell(sheet.totalRow, run), column = cell.column;
	const repeats = sheet.table.runs[run].repeats;
	const facts = [
		metricLabel(column),
		repeats > 1 && `mean of ${repeats}`,
		column.samples > 0 && counted(Math.round(column.samples), "sample"),
	];

	return element("div.card.tile", runLabel(sheet, run),
		element("p.figure", column.relative ? "shares only" : VALUE.text(cell), " ",
			element("small." + cell.tone, formatChange(cell.change), " ", cell.verdict)),
		note(facts.filter(Boolean).map((fact, i) => [i > 0 && DOT, element("span", fact)])));
}

function showSummary(sheet) {
	const [{ heading: full }, ...notes] = sheet.table.introduction;
	const suffix = "; baseline " + sheet.runName(0);
	const title = full.endsWith(suffix) ? full.slice(0, -suffix.length) : full;

	fill(document.querySelector("title"), title, DOT, "profpipe");
	showSection("summary", [
		element("div.title", element("h1", title), notes.map(block => note(block.note))),
		!sheet.counters && element("div.tiles", sheet.runs.map(run => tile(sheet, run))),
	]);
}

function shareBar(sheet, run, groups) {
	let end = 0;
	const part = (colour, share) => place(element("span." + colour, share >= 0.14 &&
		formatPercent(share, 1)), end, end += share);

	return element("div.line", runLabel(sheet, run), element("div.stack",
		groups.map((group, i) => group.shares[run] > 0 && part("c" + i, group.shares[run])),
		end < 1 - 1e-9 && part("other", 1 - end)));
}

// Shares are stacked only where the rows are parts of a whole.
function sharesChart(sheet) {
	const runs = sheet.runs.filter(run => sheet.column(run).additive && sheet.column(run).total);
	const key = sheet.moduleKey ?? sheet.keys[0];

	if (!key || runs.length === 0)
		return false;

	const all = sheet.groups(key, sheet.rows), groups = all.slice(0, COLOURS);
	const entries = groups.map((group, i) => ["c" + i, sheet.shortName(key, group.id)]);

	if (all.length > groups.length || sheet.table.omitted)
		entries.push(["other", "other"]);
	return [heading("Shares by " + key.label),
		element("div.lines.stacks", runs.map(run => shareBar(sheet, run, groups))), legend(entries)];
}

function chartLine(sheet, row, plot, ...figures) {
	const isTotal = row === sheet.totalRow && !sheet.counters;
	const names = isTotal ? [] : sheet.shortNames(row);
	const [name] = isTotal ? ["total"] : names.splice(sheet.mainKey, 1);

	return element("div.line", element("span.name", name, " ", element("small", names.join(" "))),
		plot, figures);
}

function pairedShares(sheet, runs) {
	const run = runs.at(-1), column = sheet.column(run), paired = runs.length > 1;
	const weight = row => sheet.cell(row, run)[paired ? "difference" : "share"];
	const rows = sortedBy(sheet.rows, weight, true).slice(0, CHART_ROWS)
		.filter(row => !isNaN(weight(row)));
	const cells = rows.map(row => runs.map(each => sheet.cell(row, each)));
	const most = Math.max(...cells.flat().map(cell => Math.max(cell.high || 0, cell.share))) || 1;
	const bar = (cell, i) => element("div.bar",
		place(element("i." + runColour(runs[i])), 0, Math.max(0, cell.share / most)),
		!isNaN(cell.low) && place(element("b.whisker"), cell.low / most, cell.high / most));
	const agreement = [["mean", column.meanDiff], ["max", column.maxDiff],
		["misplaced", column.misplaced]].filter(([, x]) => sheet.original && x !== null);

	return rows.length > 0 && [
		heading(paired ? "Where shares differ most" : "Largest shares",
			note(agreement.map(([label, x]) => `${label} ${formatPercent(x)}`).join(DOT))),
		element("div.lines", rows.map((row, i) => chartLine(sheet, row,
			element("div.plot", cells[i].map(bar)),
			element("span.number", cells[i].map(cell => formatPercent(cell.share, 1)).join(" \u2192 "))))),
		paired && legend([...runs.map(each => [runColour(each), sheet.runName(each)]),
			...cells.flat().some(cell => cell.high) ? [["whisker", "95% interval"]] : []]),
	];
}

// The total, then the rows with a certain change, then the unsure ones.
function netChanges(sheet, run) {
	if (!sheet.rows.some(row => sheet.judged(run, row)))
		return false;

	const rank = row => ({ worse: 0, better: 1, unsure: 2, same: 3 })[sheet.cell(row, run).verdict];
	const tested = sortedBy(sheet.rowsByDistance().filter(row => rank(row) !== undefined), rank);
	const rows = [...sheet.counters ? [] : [sheet.totalRow], ...tested]
		.filter(row => rank(row) !== undefined).slice(0, CHART_ROWS);
	const cells = rows.map(row => sheet.cell(row, run));
	const reach = 1.05 * Math.max(0.01, ...cells.flatMap(cell =>
		[cell.netLow, cell.netHigh, 2 * cell.threshold]).filter(isFinite).map(Math.abs));
	const at = change => Math.max(0, Math.min(1, 0.5 + change / reach / 2));
	const plot = cell => element("div.plot.axis." + cell.tone,
		place(element("i.band"), at(-cell.threshold), at(cell.threshold)),
		!isNaN(cell.netLow) && place(element("b.whisker"), at(cell.netLow), at(cell.netHigh)),
		place(element("b.point"), at(cell.net), at(cell.net)));

	return rows.length > 0 && [
		heading(`Net change in ${sheet.runName(run)}`),
		element("div.lines.verdicts", rows.map((row, i) => chartLine(sheet, row, plot(cells[i]),
			element("span.number", formatNetChange(cells[i])),
			element("span.verdict." + cells[i].tone, cells[i].verdict)))),
		legend([["whisker", "confidence interval"], ["band", "within the threshold"]]),
	];
}

function showCharts(sheet, compared) {
	const runs = [...new Set([sheet.baseline, compared])];

	showSection("shares", sharesChart(sheet));
	showSection("comparison",
		netChanges(sheet, compared) || (!sheet.counters && pairedShares(sheet, runs)));
}
