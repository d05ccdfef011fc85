// The panel that says all that is known of the selected function, module, thread or interval.

const USUAL_ITEMS = 20;
const CARD_GAP = 22; // in pixels, as in the style sheet

// The chosen measure; but a function that only calls others is shown with them.
function measureOf(details, breakdown, id, runs) {
	const works = breakdown.partsOf(id, runs).some(item => item.values.some(value => value > 0));

	return Math.min(breakdown.width - 1, works ? details.measure : INCLUSIVE);
}

function measureNote(breakdown, measure, runs) {
	return breakdown.metric(runs[0]).name + (measure === INCLUSIVE ? ", with callees" : "");
}

// Items have names, a value for each run, and perhaps a remark.
function weightTable(items, runs, breakdown, pixels) {
	const most = runs.map((_, i) => largest(items.map(item => item.values[i])));
	const alike = breakdown.compares(runs);
	const line = ({ names, remark, values }) => element("tr",
		element("td.name", nameLink(names, pixels), " ", element("small", remark)),
		runs.map((run, i) => withBar(
			element("td.number", formatValue(values[i], breakdown.metric(run))),
			values[i] / (alike ? largest(most) : most[i]) || 0, run)));
	const head = runs.length > 1 && element("thead",
		element("tr", element("th"), runs.map(run => element("th.number", runLabel(run)))));
	const body = element("tbody", items.slice(0, USUAL_ITEMS).map(line));
	const more = items.length > USUAL_ITEMS && button(`Show all ${fixed(items.length)}`, "",
		() => fill(body, items.map(line)) && more.remove());

	return [element("table.weights", head, body), more];
}

function fact(label, text, tone = "") {
	return text && element("span.fact." + tone, element("small", label, " "), text);
}

class Panel {
	constructor(scene) {
		const widthFor = runs => 135 + 75 * Math.max(2, runs.length);

		Object.assign(this, scene);
		this.runs = widthFor(this.table.runs) > this.width / 2 ? this.pair : this.table.runs;
		this.cardWidth = Math.min(this.width, widthFor(this.runs));

		const cards = ["callers", "callers", "lines", "spread", "time"].filter(
			kind => this.details.data(kind));
		const across = Math.min(
			cards.length, Math.floor((this.width + CARD_GAP) / (this.cardWidth + CARD_GAP)));

		this.shownWidth = this.width / Math.max(1, across) - 2 * CARD_GAP;
	}

	card(kind, title, remark, content) {
		return element("div.part." + kind, element("h3", title, " ", element("small", remark)),
			content, { style: { flexBasis: this.cardWidth + "px" } });
	}

	// `itemsOf` gets the runs that the breakdown has, and `remarkOf` too.
	list(kind, title, breakdown, itemsOf, remarkOf = runs => measureNote(breakdown, SELF, runs)) {
		const runs = this.runs.filter(run => breakdown?.measures(run));
		const items = runs.length > 0 && heaviestFirst(itemsOf(runs))
			.filter(item => kind === "spread" || item.values.some(Boolean));

		return items && this.card(kind, title, remarkOf(runs), items.length === 0 ? note("None.")
			: weightTable(items, runs, breakdown, this.shownWidth - 75 * runs.length));
	}

	calls(id) {
		const callers = this.details.get("callers"), own = functionAt(id);
		const remark = runs => callers.metric(runs[0]).name.replace("inclusive", "with callees");

		return [
			this.list("callers", "Callers", callers, runs => callers.partsOf(id, runs), remark),
			this.list("callees", "Callees", callers,
				runs => callers.functionsIn(names => names === own, runs), remark)
		];
	}

	lines(id) {
		const lines = this.details.get("lines");

		return this.list("source", "Lines", lines, runs => lines.partsOf(id, runs));
	}

	// A rank or thread in which the function did not run is listed with 0.
	spread(id) {
		const spread = this.details.get("spread");

		if (!spread)
			return false;

		const measure = measureOf(this.details, spread, id, this.runs);
		const itemsOf = runs => {
			const parts = this.details.idleParts(runs);

			for (const { names, values } of spread.partsOf(id, runs, measure))
				Object.assign(parts.get(JSON.stringify(names)) ?? {}, { values });
			return [...parts.values()];
		};

		return this.list("spread", "By " + spread.keys.at(-1), spread, itemsOf,
			runs => `${measureNote(spread, measure, runs)}; imbalance ` +
				runs.map(run => this.details.imbalance(id, run, measure)).join(ARROW));
	}

	course(id) {
		const parts = this.details.get("time"), runs = timedRuns(parts, this.pair);
		const measure = runs.length > 0 && measureOf(this.details, parts, id, runs);

		return runs.length > 0 &&
			this.card("course", "Over time", measureNote(parts, measure, runs),
				timePlot(timeSeries(parts, id, runs, measure), parts.metric(runs[0])));
	}

	// "own period 1 s → 2 s", and "with callees 3 s → 4 s"
	costs(id) {
		const functions = this.details.get("functions");
		const runs = this.pair.filter(run => functions.measures(run));
		const text = measure =>
			(functions.partsOf(id, runs, measure)[0]?.values ?? runs.map(() => 0))
				.map((value, i) => formatValue(value, functions.metric(runs[i]))).join(ARROW);

		return runs.length > 0 && [
			fact("own " + functions.metric(runs[0]).name, text(SELF)),
			functions.width > 1 && fact("with callees", text(INCLUSIVE))
		];
	}

	// What the table says of the selection, if that is one of its rows.
	findings(withValues) {
		const rows = this.table.rows.filter(row => isSelected(this.table.names(row)));
		const run = this.pair.at(-1), verdict = run.cell("verdict", rows[0] ?? TOTAL);
		const texts = figure =>
			this.pair.map(each => each.cell(figure, rows[0]).text).filter(Boolean);

		return rows.length === 1 && [
			withValues && fact(run.metric.name, texts("value").join(ARROW)),
			fact("share", texts("share").join(ARROW)),
			fact(run.column("net") ? "net change" : "change",
				[run.change(rows[0]).text, verdict.text, verdict.extras[0]].filter(Boolean).join(
					DOT),
				run.change(rows[0]).tone)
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

		this.shownWidth = this.cardWidth = Math.min(this.width, 640);
		return (breakdown?.keys.length > 0 || "module" in selected) &&
			this.list("members", "Functions", breakdown, itemsOf);
	}

	drawParts(id, selected) {
		if (id !== undefined)
			return [this.calls(id), this.lines(id), this.spread(id), this.course(id)];
		return "symbol" in selected ? note("This table has no such function.")
			: this.members(selected);
	}

	draw(selected) {
		const id = this.details.findSelected(this.runs), known = id !== undefined;

		return [
			panelHeading(known ? functionAt(id) : selected),
			element("p.facts", known && this.costs(id), this.findings(!known)),
			element("div.parts", this.drawParts(id, selected)),
			known && Object.values(report.lacking).map(advice => note(sentence(advice)))
		];
	}
}

function wholeName([key, name]) {
	if (key === "time")
		return `${name} to ${seconds(intervalAt(name) + 1)} s`;
	return ["symbol", ...PATH_KEYS].includes(key) || name.startsWith(key) ? name : `${key} ${name}`;
}

function panelHeading(names) {
	const [first, ...rest] = Object.entries(names).map(wholeName).reverse();
	const title = element("h2", first);
	const copy = button("Copy", "copy", () => {
		getSelection().selectAllChildren(title);
		document.execCommand("copy");
	});
	const close = button("Close", "close", () => go(selecting()));

	return element("div.heading", element("div.title", title, note(rest.join(DOT))),
		element("div.controls", copy, close));
}

function sentence(text) {
	return text[0].toUpperCase() + text.slice(1) + ".";
}

function showSelection(scene) {
	const selected = selection();

	showSection("selection", selected && new Panel(scene).draw(selected)).scrollTop = 0;
	document.documentElement.classList.toggle("has-selection", selected !== null);
}
