// The panel that says all that is known of the selected function, module, thread or interval.

const USUAL_ITEMS = 20;
const CARD_GAP = 22; // in pixels, as in the style sheet
const FIGURE_WIDTH = 62;
const COSTS = ["own", "inclusive"]; // as the address names SELF and INCLUSIVE

// Whether a function is looked at by its own cost or with its callees. Where the address does not
// say, it is as in the table; but a function that only calls others is shown with them.
function chosenMeasure({ details, view, pair }, id) {
	const functions = details.get("functions");
	const works = functions.valuesOf(id, pair, SELF).some(value => value > 0);

	return functions.nearest(COSTS.includes(address.cost) ? COSTS.indexOf(address.cost)
		: view.inclusive || !works ? INCLUSIVE : SELF);
}

function costName(metric, measure) {
	if (metric.name === "calls")
		return metric.title;
	return measure === SELF ? "own " + metric.title : metric.title + " with callees";
}

function fact(label, text, tone = "") {
	return text && element("span.fact." + tone, element("small", label, " "), text);
}

// An estimate of calls is no count, and must not look like one.
function markEstimate(text, metric) {
	return metric.relative && text !== "NA" ? "est. " + text : text;
}

function formatCost(value, metric) {
	return markEstimate(formatValue(value, metric), metric);
}

// "1.20 s → 1.50 s"
function acrossRuns(texts) {
	return texts.some(Boolean) && texts.map(text => text || "NA").join(ARROW);
}

// A table of items, each with names and a value for each run. An item may have a `remark`, and a
// `label` in place of its names. With `shares`, the items are all the parts of a whole.
class WeightTable {
	constructor(items, runs, breakdown, { shares, cost }) {
		Object.assign(this, { runs, breakdown, shares, cost });
		this.alike = breakdown.compares(runs);
		this.rises = shares && runs.length > 1 && this.alike;
		this.totals = runs.map((_, i) => sum(items.map(item => item.values[i])));
		this.most = runs.map((_, i) => largest(items.map(item => item.values[i])));
		this.items = heaviestFirst(items);
		if (this.rises)
			this.items = sortedBy(this.items, item => Math.abs(this.rise(item)), true);
	}

	rise({ values }) {
		return values[1] - values[0];
	}

	// Shares are of the compared run; or of the baseline, where only that has any cost.
	get shareRun() {
		return this.totals.at(-1) > 0 ? this.runs.length - 1 : 0;
	}

	drawLine(item, pixels) {
		const { runs, breakdown, shareRun } = this, { names, label, remark, values } = item;
		const share = values[shareRun] / this.totals[shareRun];
		const value = (run, i) => element("td.number",
			values[i] !== null && formatCost(values[i], breakdown.metric(run)));
		const length = i => values[i] / (this.alike ? largest(this.most) : this.most[i]) || 0;

		return element("tr",
			element("td.name", label ? element("span.faint", label)
				: nameLink(names, pixels, { cost: this.cost }), " ", element("small", remark)),
			this.shares &&
				withBar(element("td.number", formatPercent(share, 1)), share || 0, runs[shareRun]),
			this.rises && element("td.number",
				signed(this.rise(item), size => formatValue(size, breakdown.metric(runs[0])))),
			runs.map((run, i) =>
				(this.shares ? value(run, i) : withBar(value(run, i), length(i), run))));
	}

	// With `titled`, the columns have titles.
	draw(pixels, titled) {
		const { runs } = this, body = element("tbody");
		const titles = [
			this.shares &&
				element("th.number", "share", { title: "in " + runs[this.shareRun].name }),
			this.rises && element("th.number", "rise"),
			...runs.map(run => element("th.number", runLabel(run)))
		].filter(Boolean);
		const more = withShowAll(body, this.items, USUAL_ITEMS,
			item => this.drawLine(item, pixels - FIGURE_WIDTH * titles.length));

		return [
			element("table.weights",
				titled && element("thead", element("tr", element("th"), titles)), body),
			more
		];
	}
}

class Panel {
	constructor(scene) {
		Object.assign(this, scene, { scene, id: scene.details.findSelected(scene.pair) });
		this.measure = this.id !== undefined && chosenMeasure(scene, this.id);
		this.cardWidth = Math.min(this.width, this.pair.length > 1 ? 375 : 280);

		const cards = ["calls", "calls", "lines", "spread", "time"].filter(
			kind => this.details.data(kind));
		const across = Math.min(
			cards.length, Math.floor((this.width + CARD_GAP) / (this.cardWidth + CARD_GAP)));

		this.shownWidth = this.width / Math.max(1, across) - CARD_GAP;
	}

	card(kind, title, remark, content) {
		return element("div.part." + kind, element("h3", title, " ", element("small", remark)),
			content, { style: { flexBasis: this.cardWidth + "px" } });
	}

	// `itemsOf` gets the runs that the breakdown has, and `remarkOf` their metric and the runs.
	list(kind, title, breakdown, itemsOf, remarkOf, options = { shares: true }) {
		const runs = this.pair.filter(run => breakdown?.measures(run));
		const items = runs.length > 0 &&
			itemsOf(runs).filter(item => !options.shares || item.values.some(Boolean));

		return items && this.card(kind, title, remarkOf(breakdown.metric(runs[0]), runs),
			items.length === 0 ? note("None.")
				: new WeightTable(items, runs, breakdown, options)
					.draw(this.shownWidth, this.pair.length > 1));
	}

	// Without stacks, the calls that a tool has counted.
	countedCalls(calls) {
		const own = functionAt(this.id), remark = metric => metric.title;

		return [
			this.list("callers", "Callers", calls, runs => calls.partsOf(this.id, runs), remark),
			this.list("callees", "Callees", calls,
				runs => calls.functionsIn(names => names === own, runs), remark)
		];
	}

	// Each list adds up to the cost that it is about, with recursion too. A caller or callee is
	// then looked at with its own callees, since that is where this cost is.
	callsInStacks(calls) {
		const { id, measure } = this, own = functionAt(id);
		const options = { shares: true, cost: COSTS[INCLUSIVE] };
		const describe = item => (item.names === own ? { ...item, remark: "recursion" }
			: item.names ? item : { ...item, label: "(no caller)" });
		const callees = runs => {
			const called = calls.functionsIn(names => names === own, runs, THROUGH_CALLEE);
			const values = this.details.get("functions").valuesOf(id, runs, SELF);

			return called.some(item => item.values.some(Boolean))
				? [...called, { label: "(its own)", values }] : [];
		};

		return [
			this.list("callers", "Callers", calls,
				runs => calls.partsOf(id, runs, measure).map(describe),
				metric => costName(metric, measure), options),
			this.list("callees", "Callees", calls, callees,
				metric => costName(metric, INCLUSIVE), options)
		];
	}

	calls() {
		const calls = this.details.get("calls");

		return calls && (calls.width > 1 ? this.callsInStacks(calls) : this.countedCalls(calls));
	}

	lines() {
		const lines = this.details.get("lines");

		return this.list("source", "Lines", lines, runs => lines.partsOf(this.id, runs),
			metric => costName(metric, SELF));
	}

	// A rank or thread in which the function did not run is listed with 0.
	spread() {
		const spread = this.details.get("spread"), measure = spread?.nearest(this.measure);
		const itemsOf = runs => {
			const parts = this.details.idleParts(runs);

			for (const { names, values } of spread.partsOf(this.id, runs, measure)) {
				const part = parts.get(JSON.stringify(names));

				if (part)
					part.values = part.values.map((known, i) => values[i] || known);
			}
			return [...parts.values()];
		};
		const remarkOf = (metric, runs) => `${costName(metric, measure)}; imbalance ` +
			runs.map(run => this.details.imbalance(this.id, run, measure)).join(ARROW);

		return spread &&
			this.list("spread", "By " + spread.keys.at(-1), spread, itemsOf, remarkOf, {});
	}

	course() {
		const parts = this.details.get("time"), runs = timedRuns(parts, this.pair);
		const measure = parts?.nearest(this.measure), metric = parts?.metric(runs[0] ?? {});

		return runs.length > 0 && this.card("course", "Over time", costName(metric, measure),
			timePlot("course", timeSeries(parts, this.id, runs, measure), metric));
	}

	// The selection's row in a table, as its runs' cells; or undefined if it is not one row there.
	cellsIn(table) {
		const row = table?.selectedRow();
		const runs = this.pair.map(({ name }) => table?.runs.find(run => run.name === name));

		return row === undefined || runs.includes(undefined) ? undefined : {
			texts: figure => acrossRuns(runs.map(run => markEstimate(
				run.cell(figure, row).text, figure === "value" && run.metric))),
			run: runs.at(-1), row
		};
	}

	// Those of the table that has this metric by the function's own cost, or with its callees.
	cellsOf(measure) {
		const view = [this.view, ...this.views].find(each =>
			each.details === this.view.details && each.inclusive === (measure === INCLUSIVE));
		const data = view?.tables.find(table => table.title === this.table.title);

		return this.cellsIn(data && tableOf(data));
	}

	changeFact({ run, row }) {
		const { text, tone } = run.change(row), verdict = run.cell("verdict", row);

		return fact(run.column("net") ? "net change" : "change",
			[text, verdict.text, verdict.extras[0]].filter(Boolean).join(DOT), tone);
	}

	// One line of facts: a cost of the function with its share and change, which a click chooses.
	costLine(measure) {
		const functions = this.details.get("functions"), cells = this.cellsOf(measure);
		const values = functions.valuesOf(this.id, this.pair, measure);
		const spell = format => acrossRuns(this.pair.map((run, i) => format(values[i], run)));
		const name = costName(functions.metric(this.pair.findLast(run => functions.measures(run))),
			measure);
		const choice = button(name, "cost-" + COSTS[measure], () => go({ cost: COSTS[measure] }));

		return element("p.facts." + (measure === this.measure ? "chosen" : "faint"),
			functions.width > 1 ? setProperties(choice, { ariaPressed: measure === this.measure })
				: element("small", name),
			element("span.fact", cells?.texts("value") ??
				spell((value, run) => formatCost(value, functions.metric(run)))),
			fact("share", cells?.texts("share") ??
				spell((value, run) => formatPercent(value / functions.total(run)))),
			cells && this.changeFact(cells));
	}

	// What the table says of a selection for which the page has no details.
	rowLine() {
		const cells = this.cellsIn(this.table);

		return cells && element("p.facts.chosen",
			fact(cells.run.metric.label, cells.texts("value")), fact("share", cells.texts("share")),
			this.changeFact(cells));
	}

	// The parts of the function's cost that are marked elsewhere: a frame, or a range of time.
	partLines() {
		const frame = flameGraph?.zoomed.id === this.id && flameGraph.figures(flameGraph.zoomed);
		const inRange = this.cellsIn(rangeTable(this.scene));
		const line = (label, values, shares, remark) => element("p.facts.partial",
			fact(label, values), fact("share", shares), remark && element("small", remark));

		return [
			frame && line("this frame", acrossRuns(frame.map(each => each.value)),
				acrossRuns(frame.map(each => each.share))),
			inRange && line(`${this.view.inclusive ? "with callees" : "own"} in ` +
				rangeName(chosenRange()), inRange.texts("value"), inRange.texts("share"),
				"The rest is of the whole run.")
		];
	}

	// The functions in a module, a line, a rank, a thread or an interval.
	members(selected) {
		const has = names =>
			Object.entries(selected).every(([key, name]) => (names[key] ?? name) === name) &&
			Object.keys(selected).some(key => key in names);
		const breakdown = ["lines", "spread", "time"].map(kind => this.details.get(kind))
			.find(each => each?.keys.some(key => key in selected)) ?? this.details.get("functions");
		const itemsOf = runs => (breakdown.keys.length > 0 ? breakdown.functionsIn(has, runs)
			: breakdown.functionsWhere(id => has(functionAt(id)), runs));

		this.shownWidth = this.cardWidth = Math.min(this.width, 720);
		return (breakdown?.keys.length > 0 || "module" in selected) &&
			this.list("members", "Functions", breakdown, itemsOf, metric => costName(metric, SELF));
	}

	drawFunction() {
		const listing = selectedListing(this.scene);

		return [
			range(this.details.get("functions").width).map(measure => this.costLine(measure)),
			this.partLines(),
			element("div.parts", listing, this.calls(), !listing && this.lines(), this.spread(),
				this.course()),
			Object.values(report.lacking).map(advice => note(sentence(advice)))
		];
	}

	drawOther(selected) {
		const line = this.rowLine();

		if (!this.details.get("functions"))
			return [line, otherMetricNote(this.scene, "functions", "callers, lines or threads")];
		return [
			line,
			"symbol" in selected ? !line && note("This function has no cost in this table.")
				: element("div.parts", this.members(selected))
		];
	}

	draw(selected) {
		const known = this.id !== undefined;
		const module = this.table.newModules.get(this.table.selectedRow());
		const names = { ...(known ? functionAt(this.id) : selected), ...(module && { module }) };
		const [name, ...others] = Object.entries(names).map(wholeName).reverse();

		return [
			panelHeading(name, others, selecting()),
			known ? this.drawFunction() : this.drawOther(selected)
		];
	}
}

// Where the chosen metric lacks a kind of details, leads to a metric that has them.
function otherMetricNote({ view, views, table }, kind, what) {
	const other = views.find(each => report.details[each.details]?.[kind]);

	return other && note(`The page has no ${what} for ${metricTitle(view, table.title)}. See `,
		link(metricTitle(other, table.title), { metric: other.metric }), ".");
}

function wholeName([key, name]) {
	if (key === "time")
		return `${name} to ${seconds(intervalAt(name) + 1)} s`;
	return ["symbol", ...PATH_KEYS].includes(key) || name.startsWith(key) ? name : `${key} ${name}`;
}

function showSelection(scene) {
	const selected = selection();

	showPanel(selected && new Panel(scene).draw(selected));
}
