// For a job of several ranks: each rank's cost, and the functions that are worst balanced.

// The ranks in their order; or, of very many, the busiest and the idlest.
function shownRanks(ranks) {
	const byWork = sortedBy(ranks, rank => rank.total - rank.runtime, true), half = MOST_PARTS / 2;

	return ranks.length > MOST_PARTS ? [...byWork.slice(0, half), ...byWork.slice(-half)]
		: sortedBy(ranks, rank => naturalKey(rank.name));
}

function ranksChart(run, { ranks }, metric) {
	const most = largest(ranks.map(rank => rank.total));
	const waits = ranks.some(rank => rank.runtime > 0);
	const line = ({ name, total, runtime }) => element("div.line",
		element("span.name", nameLink({ rank: name }, 200)),
		element("div.plot", element("div.bar",
			element("i." + runColour(run), between(0, (total - runtime) / most)),
			element("i.band", between((total - runtime) / most, total / most)))),
		element("span.number", formatValue(total, metric),
			waits && element("small", DOT, formatValue(total - runtime, metric), " of work")));
	const which = ranks.length > MOST_PARTS ? `The ${MOST_PARTS / 2} busiest and idlest ranks`
		: "Each rank";

	return linesChart(`${which} of ${run.label}`, "div.lines", shownRanks(ranks).map(line),
		waits ? [[runColour(run), "work"], ["band", "in MPI or OpenMP, mostly waiting"]] : []);
}

function worstBalancedChart(run, { functions }, metric) {
	const spell = value => formatValue(value, metric);
	const most = largest(functions.map(spread => spread.max));
	const line = ({ row, min, mean, max, imbalance, slowest }) => element("div.line",
		element("span.name", nameLink(functionAt(row), 200, { cost: COSTS[SELF] })),
		spreadPlot(min / most, mean / most, max / most),
		element("span.number", `${spell(min)} to ${spell(max)}`, DOT, element("b", imbalance),
			element("small", " in ", baseName(slowest))));

	return linesChart("Worst balanced in " + run.label, "div.lines", functions.map(line),
		[["whisker", "least to most, with the mean; then the most over the mean"]]);
}

// That of the compared run, or else of the baseline; with the run.
function balanceOf({ view, details, pair }) {
	const balances = report.balances?.[view.details]?.[details.index] ?? [];

	return pair.map(run => ({ run, balance: balances.find(each => each.run === run.name) }))
		.findLast(({ balance }) => balance) ?? {};
}

function balanceSentence(scene) {
	const { run, balance } = balanceOf(scene), worst = balance?.functions[0];

	return balance && !scene.table.keys.includes("rank") && !run.column("imbalance") && [
		`Of ${counted(balance.ranks.length, "rank")}${scene.compared ? " in " + run.label : ""}, `,
		nameLink({ rank: balance.slowest }, 300),
		` does the most work, ${balance.imbalance} times the mean.`,
		worst && [" The costliest imbalance is in ",
			nameLink(functionAt(worst.row), 300, { cost: COSTS[SELF] }), "."]
	];
}

// A page of --by rank or --across rank has one of the two charts already.
function showBalance(scene) {
	const { run, balance } = balanceOf(scene), metric = pool[balance?.metric]?.[0];

	showSection("ranks",
		balance && !scene.table.keys.includes("rank") && ranksChart(run, balance, metric));
	showSection("imbalances",
		balance && !run.column("imbalance") && worstBalancedChart(run, balance, metric));
}
