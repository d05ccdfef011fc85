// The page of trend-runs: a chart of each row that changed, with its changes marked. The address
// may choose a chart, a run, or both.

const NO_CHART = { chart: undefined, run: undefined };

// Each chart with its table, its names, and the text by which the address chooses it.
const historyCharts = report.trends?.tables.flatMap(table => table.charts.map(chart => {
	const names = chart.row.length > 0 ? namesAt(chart.row[0], table.keys) : { total: "total" };
	const metric = pool[chart.metric][0];
	const id = [table.title, metric.name, ...Object.values(names)].filter(Boolean).join(" ");

	return { ...chart, table, names, metric, id, values: chart.values.map(real) };
}));

// A total goes by its benchmark, if it has one.
function chartName({ names, table }, pixels) {
	return (names.total && table.title) || shortLabel(names, pixels);
}

function chartLink(chart, text = chartName(chart, 400), run = undefined) {
	return withTip(link(text, { chart: chart.id, run }, anchor => {
		document.querySelector(".chosen-chart")?.scrollIntoView({ block: "nearest" });
		enterPanel(anchor);
	}), () => namesTip(chart.names));
}

function runLink(run) {
	return link(run, { chart: undefined, run }, enterPanel);
}

// "+30.0% since r12"
function describeChange({ table: { runs } }, { size, run, end }) {
	return end > run ? [size, " gradually from ", runLink(runs[run]), " to ", runLink(runs[end])]
		: [size, " since ", runLink(runs[run])];
}

function changeLine(chart, change) {
	return element("p.strong." + TONES[change.tone], describeChange(chart, change),
		change.verdict && DOT + change.verdict);
}

function trendPlot(chart) {
	const { values, metric, table: { runs } } = chart, at = runs.indexOf(address.run);
	const mark = ({ run, end, tone }) =>
		element("i.change." + TONES[tone], between(run / runs.length, (end + 1) / runs.length));

	return plot({
		layers: [
			{ shape: "points", colour: "r1", values },
			{ shape: "steps", colour: "chosen", values: chart.levels.map(id => real(pool[id][0])) }
		],
		ends: [runs[0], runs.at(-1)],
		spell: value => formatValue(value, metric),
		describe: i => [element("p.strong", runs[i]), element("p", formatValue(values[i], metric)),
			chart.changes.filter(({ run }) => run === i)
				.map(change => element("p", describeChange(chart, change)))],
		marks: chart.changes.map(mark),
		chooser: {
			id: "history " + chart.id, label: "Runs; arrows choose one",
			chosen: at >= 0 && spanning(at, at),
			choose: (chosen, madeBy) =>
				go({ chart: undefined, run: chosen ? runs[chosen.first] : undefined }, madeBy)
		}
	});
}

function chartFacts({ names, table, metric }) {
	return [names.symbol && names.module && baseName(names.module), !names.total && table.title,
		metric.label].filter(Boolean);
}

function trendCard(chart) {
	return element("div.card." + (chart.id === address.chart ? "chosen-chart" : ""),
		element("h2", chartLink(chart), " ", element("small", chartFacts(chart).join(DOT))),
		chart.changes.length === 0 && note("No lasting change."),
		chart.changes.map(change => changeLine(chart, change)), trendPlot(chart));
}

// Each item is a chart and the position of a run. The first column names them.
function valuesTable(title, items, nameOf) {
	const column = (label, number, contentOf) =>
		({ label, number, cells: items.map(([chart, run]) => [contentOf(chart, run)]) });
	const change = (chart, run) => chart.changes.find(each => each.run === run);

	return plainTable([
		column(title, false, nameOf),
		column("run before", true, ({ values, metric }, run) =>
			run > 0 && formatValue(values[run - 1], metric)),
		column("value", true, ({ values, metric }, run) => formatValue(values[run], metric)),
		column("lasting change", false, (chart, run) =>
			change(chart, run) && changeLine(chart, change(chart, run)))
	]);
}

// A chart's value in every run, the latest first.
function chartPanel(chart) {
	const { runs } = chart.table;

	return [
		panelHeading(Object.values(chart.names).at(-1), chartFacts(chart), NO_CHART),
		chart.changes.map(change => changeLine(chart, change)),
		valuesTable("run", runs.map((_, run) => [chart, run]).reverse(),
			(_, run) => runLink(runs[run]))
	];
}

// Every chart's value in one run; first those that changed there.
function runPanel(name) {
	const items = historyCharts.map(chart => [chart, chart.table.runs.indexOf(name)])
		.filter(([, run]) => run >= 0);
	const changed = ([chart, run]) => chart.changes.some(change => change.run === run);

	return items.length > 0 && [
		panelHeading(name, [counted(items.filter(changed).length, "lasting change")], NO_CHART),
		valuesTable("row", sortedBy(items, item => Number(changed(item)), true),
			chart => [chartLink(chart, chartName(chart, 400), name), " ",
				element("small", chart.metric.label)])
	];
}

// In the list of changes, a row's name leads to its chart, and a run to what changed there.
function historyLink({ grid, title }, label, row) {
	const textOf = name => grid.find(column => column.label === name)?.cells[row][0];
	const isNamed = chart => chart.table.title === title &&
		[chart.metric.name, chart.metric.title, undefined].includes(textOf("metric")) &&
		Object.entries(chart.names).every(
			([key, name]) => name === textOf(key === "total" ? grid[0].label : key));
	const chart = label !== "since" && historyCharts.find(isNamed);

	if (label === "since")
		return runLink(textOf(label));
	return chart && label === (chart.names.total ? grid[0].label : chart.table.keys.at(-1)) &&
		chartLink(chart, textOf(label));
}

function trendHeadline({ changedRows }) {
	const chart = historyCharts.find(each => each.top), others = changedRows - 1;

	return !chart ? "No lasting change was found." : [
		chart.names.total && !chart.table.title && "The ", chartLink(chart),
		chart.names.total && !chart.table.title && " of " + chart.metric.title,
		chart.changes.map((change, i) =>
			[i ? ", and by " : " has changed by ", describeChange(chart, change)]),
		others > 0 && `; ${counted(others, "more row")} changed`, "."
	];
}

function showTrends(trends) {
	const matches = searchFor(address.search ?? ""), title = element("h1", trendHeadline(trends));
	const chosen = historyCharts.find(chart => chart.id === address.chart);
	const shown = historyCharts.filter(chart => chart === chosen ||
		matches([...Object.entries(chart.names), ["bench", chart.table.title]]));

	document.title = title.textContent;
	showSection("trends", [
		title, legend([["r1", "each run"], ["whisker", "the level that lasts"]]),
		element("div.histories", shown.map(trendCard)),
		element("div.card", drawBlocks(trends.blocks, { cell: historyLink }))
	]);
	showPanel(chosen ? chartPanel(chosen) : runPanel(address.run));
}
