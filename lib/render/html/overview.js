// The list of a page's tables, where it has several: benchmarks, or the events of one recording.

const TONE_ORDER = ["bad", "good"]; // these come first

// An item for each table and compared run. Where the rows are metrics, the first stands for the
// total, and any other that clearly changed has an item too.
const overviewItems = remembering(view => tablesOf(view).map(tableOf).flatMap(table =>
	table.runs.slice(table.runs.length > 1 ? 1 : 0).flatMap(run => {
		const toneOf = row => (run.failure && row <= 0 ? "bad" : run.cell("verdict", row).tone);
		const item = row => ({ table, run, row, tone: toneOf(row) });

		return !table.counters ? [item(TOTAL)]
			: table.rows.map(item)
				.filter(({ row, tone }) => row === 0 || TONE_ORDER.includes(tone));
	})));

function clearChanges(items, tone) {
	return sortedBy(items.filter(item => item.tone === tone),
		({ run, row }) => Math.abs(Math.log1p(run.cell("change", row).number)), true);
}

// The table that the page opens with: that of the gate's first finding, or else the one that got
// worst, or else the first.
const usualTable = remembering(view => report.gate?.focus?.title ??
	(clearChanges(overviewItems(view), "bad")[0]?.table ?? tablesOf(view)[0]).title);

function overviewTable(items, chosen) {
	const several = items.some(({ table }) => table.runs.length > 2);
	const column = (label, number, contentOf) =>
		({ label, number, cells: items.map(item => [contentOf(item)]) });
	const figure = (name, runOf = item => item.run) => item => {
		const run = runOf(item), { text, tone } = run.cell(name, item.row);

		return text && !run.metric.relative && element("span." + tone, text);
	};
	const byShare = field => ({ table, run }) =>
		!table.counters && !run.column("verdict") && run[field];
	const name = ({ table, run }) => setProperties(
		link(table.title || "-", { table: table.title, ...(several && { compare: run.name }) }),
		{ ariaCurrent: table === chosen, className: table === chosen ? "strong" : "" });

	return plainTable([
		column(report.tablesAre.toLowerCase(), false, name),
		column("run", false, ({ run }) => several && run.name),
		column("metric", false, ({ table, run, row }) =>
			(table.counters ? table.name(row) : run.metric.label)),
		column(chosen.baseline.label, true, item =>
			item.table.runs.length > 1 && figure("value", ({ table }) => table.baseline)(item)),
		column(several ? "value" : chosen.runs.at(-1).label, true, figure("value")),
		column("change", true, figure("change")),
		column("verdict", true, figure("verdict")),
		column("failure", false, ({ run }) => run.failure && element("span.bad", run.failure)),
		column("mean diff", true, byShare("meanDiff")),
		column("max diff", true, byShare("maxDiff")),
		column("misplaced", true, byShare("misplaced"))
	]);
}

// Where a page has only the results of benchmarks, the search is for their names.
function searchesBenchmarks(table) {
	return table.counters && report.hasBenchmarks;
}

// Benchmarks open the page. The events of one recording follow its sentence, which covers them all.
function showOverview(scene) {
	const { view, table } = scene, shown = tablesOf(view).length > 1 && !isGateView(scene);
	const all = shown ? overviewItems(view) : [];
	const matches = searchFor((searchesBenchmarks(table) && address.search) || "");
	const items = [...new Set([...TONE_ORDER.flatMap(tone => clearChanges(all, tone)), ...all])]
		.filter(item => matches([["bench", item.table.title]]));

	showSection("overview", shown && report.hasBenchmarks && [
		view.opening.map(text => element("h1", keepUnits(text))),
		view.overview.map(text => note(text)),
		items.length > 0 ? overviewTable(items, table) : note("No benchmark matches the search.")
	]);
	showSection("events", shown && !report.hasBenchmarks && overviewTable(all, table));
}
