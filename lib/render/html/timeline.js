// The course over time of the whole profile, and of the selected function.

function seconds(interval) {
	return String(Number(((interval * report.step) / 1e9).toFixed(9)));
}

function intervalAt(time) {
	return Math.round((time * 1e9) / report.step);
}

// With values in unlike units, only the last run is drawn.
function timedRuns(breakdown, runs) {
	const timed =
		report.intervals > 1 && breakdown ? runs.filter(run => breakdown.measures(run)) : [];

	return breakdown?.compares(timed) ? timed : timed.slice(-1);
}

// Each of `series` has a label, a colour and values.
function timePlot(series, metric) {
	const selected = intervalAt(address.time) / report.intervals;

	return plot({
		layers: series.map(each => ({ ...each, shape: "area" })),
		ends: ["0 s", seconds(report.intervals) + " s"],
		spell: value => `${formatValue(value, metric)} in ${seconds(1)} s`,
		describe: i => [element("p.strong", `${seconds(i)} to ${seconds(i + 1)} s`),
			series.map(({ label, values }) =>
				element("p", `${label}: ${formatValue(values[i], metric)}`))],
		pick: i => go(selecting({ time: seconds(i) })),
		marks: selected >= 0 &&
			element("i.cursor.held", between(selected, selected + 1 / report.intervals))
	});
}

// One for each run. Without a function, they are the total's.
function timeSeries(breakdown, id, runs, measure) {
	const series = runs.map(run =>
		({ label: run.label, colour: runColour(run), values: Array(report.intervals).fill(0) }));

	for (const { names: { time }, values } of breakdown.partsOf(id, runs, measure))
		if (time !== UNKNOWN)
			values.forEach((value, i) => (series[i].values[intervalAt(time)] = value || 0));
	return series;
}

function showTimeline({ details, pair }) {
	const totals = details.get("timeTotal"), runs = timedRuns(totals, pair);

	if (runs.length === 0)
		return showSection("timeline", false);

	const series = timeSeries(totals, undefined, runs, SELF), metric = totals.metric(runs[0]);
	const id = details.findSelected(pair), parts = details.get("time");

	if (id !== undefined)
		series.push({
			...timeSeries(parts, id, runs, measureOf(details, parts, id, runs)).at(-1),
			colour: "chosen",
			label: `${shortLabel(functionAt(id), 200)} in ${runs.at(-1).label}`
		});
	showSection("timeline", [
		heading(`${metric.name} over time`), timePlot(series, metric),
		legend(series.map(({ label, colour }) => [colour, label]))
	]);
}
