// The course over time of the whole profile and of the selected function, and a range of it.

const WHOLE_RUN = { from: undefined, to: undefined };

function seconds(interval) {
	return String(Number(((interval * report.step) / 1e9).toFixed(9)));
}

function intervalAt(time) {
	return Math.round((time * 1e9) / report.step);
}

// The chosen intervals, from `first` up to but not including `end`; or null.
function chosenRange() {
	const first = Math.max(0, intervalAt(address.from ?? 0));
	const end = Math.min(report.intervals, intervalAt(address.to ?? Infinity));

	return ("from" in address || "to" in address) && first < end ? { first, end } : null;
}

function rangeName({ first, end }) {
	return `${seconds(first)} to ${seconds(end)} s`;
}

function inRange({ first, end }, time) {
	return intervalAt(time) >= first && intervalAt(time) < end;
}

function wholeRunButton(id) {
	return button("Whole run", id, () => go(WHOLE_RUN));
}

// With values in unlike units, only the last run is drawn.
function timedRuns(breakdown, runs) {
	const timed =
		report.intervals > 1 && breakdown ? runs.filter(run => breakdown.measures(run)) : [];

	return breakdown?.compares(timed) ? timed : timed.slice(-1);
}

// Each of `series` has a label, a colour and values.
function timePlot(id, series, metric) {
	return plot({
		layers: series.map(each => ({ ...each, shape: "area" })),
		ends: ["0 s", seconds(report.intervals) + " s"],
		spell: value => `${formatValue(value, metric)} in ${seconds(1)} s`,
		describe: i => [element("p.strong", rangeName({ first: i, end: i + 1 })),
			series.map(({ label, values }) =>
				element("p", `${label}: ${formatValue(values[i], metric)}`))],
		chooser: {
			id, ranges: true, chosen: chosenRange(),
			label: "Time; arrows choose an interval, Shift extends it, Escape ends the range",
			choose: (chosen, madeBy) => go(
				chosen ? { from: seconds(chosen.first), to: seconds(chosen.end) } : WHOLE_RUN,
				madeBy)
		}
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

function saveIntervals(series, metric) {
	const { first, end } = chosenRange() ?? { first: 0, end: report.intervals };

	saveCsv("intervals.csv", [
		{ title: "from (s)", datum: seconds }, { title: "to (s)", datum: i => seconds(i + 1) },
		...series.map(({ label, values }) =>
			({ title: `${label} ${fieldName(metric)}`, datum: i => values[i] }))
	], range(end - first, first));
}

function selectedSeries(scene, runs) {
	const id = scene.details.findSelected(scene.pair), parts = scene.details.get("time");
	const measure = id !== undefined && parts.nearest(chosenMeasure(scene, id));

	return id === undefined ? [] : [{
		...timeSeries(parts, id, runs, measure).at(-1),
		colour: "chosen",
		label: shortLabel(functionAt(id), 200) + (measure === INCLUSIVE ? " with callees" : "") +
			" in " + runs.at(-1).label
	}];
}

function showTimeline(scene) {
	const totals = scene.details.get("timeTotal"), runs = timedRuns(totals, scene.pair);

	if (runs.length === 0)
		return showSection("timeline", false);

	const series = [...timeSeries(totals, undefined, runs, SELF), ...selectedSeries(scene, runs)];
	const metric = totals.metric(runs[0]), chosen = chosenRange();

	showSection("timeline", [
		heading("Timeline of " + metric.title,
			chosen ? element("small", rangeName(chosen))
				: element("small.hint", "Drag to choose a range"),
			button("Save as CSV", "save-intervals", () => saveIntervals(series, metric))),
		timePlot("time", series, metric),
		legend(series.map(({ label, colour }) => [colour, label]))
	]);
}

// A run's columns in a range. `costs` has each function's cost and then the total.
function rangeColumns(run, costs, baseline) {
	const total = costs.at(-1);
	const column = (figure, label, numberOf, spell) => ({
		figure, label,
		cells: costs.map(numberOf).map(number => (isNaN(number) ? 0 : [spell(number), number, 0]))
	});
	const share = (cost, i) => (i < costs.length - 1 ? cost / total : NaN);
	const change = (cost, i) => (cost === baseline[i] ? 0 : cost / baseline[i] - 1);

	return [
		column("value", "value", cost => cost, cost => formatValue(cost, run.metric)),
		column("share", "share", share, share => formatPercent(share)),
		...(baseline ? [column("change", "change", change, formatChange)] : [])
	];
}

// The functions that ran in the chosen range, as a table; or null where there is no such thing.
function rangeTable({ table, details, view, pair }) {
	const chosen = chosenRange(), parts = details.get("time"), totals = details.get("timeTotal");
	const runs = table.runs.filter(run => parts?.measures(run));
	const measure = view.inclusive ? INCLUSIVE : SELF;

	if (!chosen || timedRuns(totals, pair).length === 0 || parts.nearest(measure) !== measure)
		return null;

	const within = ({ time }) => inRange(chosen, time);
	const items = heaviestFirst(parts.functionsIn(within, runs, measure))
		.filter(item => item.values.some(Boolean));
	const times = totals.partsOf(undefined, runs).filter(item => within(item.names));
	const costs = runs.map((_, i) =>
		[...items.map(item => item.values[i]), sum(times.map(item => item.values[i]))]);
	const compares = run => run !== runs[0] && runs[0] === table.baseline && parts.compares([run]);

	return new Table({
		range: chosen, keys: report.functionKeys, rows: items.map(item => item.id),
		matched: items.length, omitted: 0, ordered: true, conclusion: [],
		runs: runs.map((run, i) => ({
			name: run.name, label: run.label, metric: run.data.metric, total: costs[i].at(-1),
			columns: rangeColumns(run, costs[i], compares(run) && costs[0])
		}))
	});
}
