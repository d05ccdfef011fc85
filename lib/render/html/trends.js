// The page of trend-runs: a chart of each row that changed, with its changes marked.

function trendPlot(chart, runs) {
	const metric = pool[chart.metric][0], values = chart.values.map(real);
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
			chart.changes.filter(({ run }) => run === i).map(({ text }) => element("p", text))],
		marks: chart.changes.map(mark)
	});
}

function trendCard(table, chart) {
	const names = chart.row.length > 0 ? namesAt(chart.row[0], table.keys) : { total: "total" };
	const title = withTip(element("span", shortLabel(names, 400)), () => namesTip(names));
	const facts = [names.symbol && names.module && baseName(names.module), table.title,
		pool[chart.metric][0].label];

	return searchFor(address.search ?? "")(Object.entries(names)) && element("div.card",
		element("h2", title, " ", element("small", facts.filter(Boolean).join(DOT))),
		chart.changes.length === 0 && note("No lasting change."),
		chart.changes.map(({ text, verdict, tone }) =>
			element("p.strong." + TONES[tone], text, verdict && DOT + verdict)),
		trendPlot(chart, table.runs));
}

function showTrends({ headline: finding, blocks, tables }) {
	document.title = finding;
	showSection("trends", [
		element("h1", finding), legend([["r1", "each run"], ["whisker", "the level that lasts"]]),
		element("div.histories",
			tables.map(table => table.charts.map(chart => trendCard(table, chart)))),
		element("div.card", drawBlocks(blocks))
	]);
}
