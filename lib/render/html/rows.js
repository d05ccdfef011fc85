// The sortable, searchable table. Only the rows in view are in the document.

const ROW_HEIGHT = 28; // in pixels, as in the style sheet
const ROWS_DRAWN = 60;
const NAME_WIDTH = 18; // in digits: what a long name keeps when the table is too wide
const MOST_MODULES = 500; // in the menu; the search finds the others
const VERDICT_RANKS = { same: 0, better: 1, unsure: 2, worse: 3 };

// Each is shown where some cell has a number for `key`.
const VALUE = {
	label: "value", key: cell => cell.value,
	text: cell => formatNumber(cell.datum, cell.column.whole),
	tone: cell => isNaN(cell.value) ? "faint" : "",
};
const FIGURES = [
	VALUE,
	{ label: "sd", key: cell => cell.spread, text: cell => formatPercent(cell.spread, 1) },
	{ label: "share", ofRows: true, key: cell => cell.share,
	  text: cell => formatPercent(cell.share) },
	{ label: "95% interval", ofRows: true, key: cell => cell.low, text: formatShareInterval },
	{ label: "diff", ofRows: true, key: cell => cell.difference,
	  text: cell => formatPercent(cell.difference) },
	{ label: "change", key: cell => cell.change, text: cell => formatChange(cell.change),
	  tone: certainTone },
	{ label: "net change", key: cell => cell.net, text: formatNetChange, tone: certainTone },
	{ label: "verdict", key: cell => VERDICT_RANKS[cell.verdict] ?? NaN, text: formatVerdict,
	  tone: cell => cell.tone },
];

function certainTone(cell) {
	return cell.tone === "doubt" ? "" : cell.tone;
}

function metricLabel(column) {
	return (column.estimated ? "est. " : "") + column.metric +
		(column.unit ? ` (${column.unit})` : "");
}

function nameColumns(sheet, rows) {
	const names = row => sheet.keys.length > 1 ? sheet.shortNames(row) : sheet.names(row);
	const isTotal = row => row === sheet.totalRow && !sheet.counters;

	return (sheet.counters ? [{ label: "metric" }] : sheet.keys).map(({ label }, i) => {
		const kind = i === sheet.mainKey ? "name.main" : "name";
		const selector = `td.${kind}.${PATH_KEYS.includes(label) ? "path" : ""}`;
		const longest = rows.reduce((most, row) => Math.max(most, names(row)[i].length), 0);

		return {
			id: label, label, kind,
			width: Math.min(NAME_WIDTH, longest) + 2,
			key: row => naturalKey(names(row)[i]),
			draw: row => element(selector,
				element("bdi", isTotal(row) ? i === sheet.mainKey && "total" : names(row)[i])),
		};
	});
}

// Thread 9 sorts before thread 10.
function naturalKey(name) {
	return name.toLowerCase().replace(/^\d+/, digits => digits.padStart(20, "0"));
}

function figureColumn(sheet, run, figure) {
	return {
		id: run + " " + figure.label, kind: "number", run,
		label: figure === VALUE && !sheet.counters ? metricLabel(sheet.column(run)) : figure.label,
		key: row => figure.key(sheet.cell(row, run)),
		draw(row) {
			const cell = sheet.cell(row, run), blank = figure.ofRows && row === sheet.totalRow;
			const node = element("td.number." + (figure.tone?.(cell) ?? ""),
				!blank && figure.text(cell));

			if (figure.label === "share" && cell.share > 0 && !blank) {
				node.classList.add("share", runColour(run));
				node.style.setProperty("--share", formatPercent(cell.share));
			}
			return node;
		},
	};
}

function figuresOf(sheet, run, rows) {
	const used = new Set([VALUE]);
	// A percentage needs no share beside it, unless shares are all that compares.
	const shareless = sheet.counters ||
		(sheet.column(run).unit === "%" && sheet.runs.every(each => sheet.comparable(each)));

	for (const row of rows) {
		const cell = sheet.cell(row, run);

		for (const figure of FIGURES)
			if (!isNaN(figure.key(cell)))
				used.add(figure);
	}
	return FIGURES.filter(figure => used.has(figure) && !(figure.ofRows && shareless) &&
		!(figure.label === "diff" && sheet.judged(run)));
}

function figureColumns(sheet, figuresOfRun) {
	return [...new Set([sheet.baseline, ...sheet.runs])].flatMap(run =>
		figuresOfRun(run).map(figure => figureColumn(sheet, run, figure)));
}

class RowTable {
	// `order` is the reader's sort, which outlives the table.
	constructor(sheet, rows, figuresOfRun, { order = {}, total = false } = {}) {
		Object.assign(this, { sheet, rows, order, wanted: () => true });
		this.columns = [...nameColumns(sheet, rows), ...figureColumns(sheet, figuresOfRun)];
		this.body = element("tbody");
		this.status = withAttributes(element("p.status"), { "aria-live": "polite" });
		this.table = element("table.windowed", this.drawHead(), this.body,
			total && element("tfoot", this.drawRow(sheet.totalRow)));
		this.scroller = withAttributes(element("div.scroller", this.table),
			{ tabindex: 0, role: "group", "aria-label": "Rows; the arrow keys select one" });
		this.scroller.onscroll = () => {
			this.holdWidths();
			this.drawWindow();
		};
		this.scroller.onkeydown = event => this.takeKey(event);
		this.sort();
	}

	// Columns may grow as other rows come into view, but do not shrink back.
	holdWidths() {
		const heads = this.columns.filter(column => column.kind === "number").map(({ head }) => head);
		const widths = heads.map(head => head.getBoundingClientRect().width);

		heads.forEach((head, i) => head.style.minWidth = widths[i] + "px");
	}

	drawHead() {
		const runs = [...new Set(this.columns.map(column => column.run))];

		for (const column of this.columns) {
			const button = element("button", column.label);

			button.onclick = () => this.sortBy(column);
			column.head = withAttributes(element("th." + column.kind, button), { scope: "col" });
			if (column.width)
				column.head.style.setProperty("--width", column.width + "ch");
		}
		return element("thead",
			element("tr.runs", runs.map(run => withAttributes(
				element("th", run !== undefined && runLabel(this.sheet, run)),
				{ colspan: this.columns.filter(column => column.run === run).length }))),
			element("tr", this.columns.map(column => column.head)));
	}

	drawRow(row) {
		return element("tr", this.columns.map(column => column.draw(row)));
	}

	drawLine(position) {
		const line = this.drawRow(this.shown[position]);

		line.classList.toggle("current", position === this.current);
		line.onclick = () => this.select(position);
		return withAttributes(line, { "aria-rowindex": position + 3 });
	}

	drawWindow() {
		const top = Math.floor(this.scroller.scrollTop / ROW_HEIGHT) - ROWS_DRAWN / 4;
		const first = Math.max(0, Math.min(top, this.shown.length - ROWS_DRAWN));
		const count = Math.min(ROWS_DRAWN, this.shown.length);
		const spacer = rows => {
			const line = withAttributes(element("tr.spacer"), { "aria-hidden": true });

			line.style.height = rows * ROW_HEIGHT + "px";
			return rows > 0 && line;
		};

		this.body.replaceChildren(...[spacer(first),
			...range(count, first).map(position => this.drawLine(position)),
			spacer(this.shown.length - first - count)].filter(Boolean));
	}

	// Shows a row's names in full.
	select(position) {
		this.current = position;
		fill(this.status, this.sheet.names(this.shown[position]).join(DOT));
		this.drawWindow();
	}

	takeKey(event) {
		const step = { ArrowDown: 1, ArrowUp: -1 }[event.key], scroller = this.scroller;

		if (!step || event.target !== scroller || this.shown.length === 0)
			return;
		event.preventDefault();

		const first = Math.ceil(scroller.scrollTop / ROW_HEIGHT);
		const last = first + Math.floor(scroller.clientHeight / ROW_HEIGHT) - 4;
		const inView = this.current >= first - 1 && this.current <= Math.max(first, last) + 1;
		const position = Math.max(0, Math.min(inView && this.current >= 0
			? this.current + step : first, this.shown.length - 1));

		if (position < first || position > last)
			scroller.scrollTop += step * ROW_HEIGHT;
		this.select(position);
	}

	// A third click returns to the order of the report.
	sortBy(column) {
		const again = this.order.id === column.id, usual = column.kind === "number";

		this.order.id = again && this.order.falling !== usual ? undefined : column.id;
		this.order.falling = again ? !usual : usual;
		this.sort();
	}

	sort() {
		const by = this.columns.find(column => column.id === this.order.id);

		this.sorted = by ? sortedBy(this.rows, by.key, this.order.falling) : this.rows;
		for (const column of this.columns)
			column.head.setAttribute("aria-sort", column !== by ? "none"
				: this.order.falling ? "descending" : "ascending");
		this.filter(this.wanted);
	}

	filter(wanted) {
		Object.assign(this, { wanted, shown: this.sorted.filter(wanted), current: -1 });
		this.table.setAttribute("aria-rowcount", this.shown.length + 2);
		fill(this.status,
			this.shown.length < this.rows.length && formatNumber(this.shown.length) + " of ",
			counted(this.rows.length, "row"));
		this.scroller.scrollTop = 0;
		this.drawWindow();
	}
}

// A row is wanted if its names hold every word of the search, and it is in the chosen module.
function rowFilter(sheet, { search, module }) {
	const words = search.toLowerCase().split(/\s+/).filter(Boolean);

	return row => {
		const text = words.length > 0 && sheet.names(row).join("\n").toLowerCase();

		return (module === undefined || sheet.moduleKey.names[row] === module) &&
			words.every(word => text.includes(word));
	};
}

function moduleMenu(sheet, choice, changed) {
	const modules = sheet.groups(sheet.moduleKey, range(sheet.totalRow)).slice(0, MOST_MODULES);
	const chosen = modules.findIndex(module => module.id === choice.module);

	choice.module = modules[chosen]?.id;
	return menu("Module", ["all", ...modules.map(module => module.name)], chosen + 1, i => {
		choice.module = modules[i - 1]?.id;
		changed();
	});
}

function searchBox(choice, changed) {
	const box = withAttributes(element("input"), { id: "search", type: "search" });

	box.value = choice.search;
	box.oninput = () => {
		choice.search = box.value;
		changed();
	};
	return element("label", "Search", box);
}

function unmatchedNotes(sheet) {
	return sheet.runs.filter(run => sheet.column(run).additive && !sheet.table.omitted).map(run => {
		const column = sheet.column(run);
		const weight = sheet.unmatchedRows.reduce((sum, row) =>
			sum + (sheet.reading(row, run).value || 0), 0);

		return weight > 0 && ` ${formatPercent(weight / (weight + (column.total ?? 0)))} of ` +
			`${column.metric} in ${sheet.runName(run)} is unmatched.`;
	});
}

function conclusion(sheet) {
	if (sheet.original)
		return sheet.table.conclusion.map(block => note(block.note));
	return note(`Verdicts, their intervals and agreement hold against ${sheet.runName(0)} only. ` +
		`For these, make the report with --baseline ${sheet.runName(sheet.baseline)}.`);
}

function showRows(sheet, choice) {
	const { rows, unmatchedRows } = sheet;
	const main = new RowTable(sheet, sheet.rowsByDistance(), run => figuresOf(sheet, run, rows),
		{ order: choice.order, total: !sheet.counters });
	const rest = unmatchedRows.length > 0 && new RowTable(sheet, unmatchedRows, run =>
		unmatchedRows.some(row => !isNaN(sheet.reading(row, run).value)) ? [VALUE] : []);
	const filter = () => [main, rest].forEach(t => t && t.filter(rowFilter(sheet, choice)));

	showSection("rows", [
		heading(sheet.counters ? "Totals" : "Rows", searchBox(choice, filter),
			sheet.moduleKey && moduleMenu(sheet, choice, filter)),
		main.scroller, main.status,
		sheet.table.omitted > 0 && note(`--top left out ${counted(sheet.table.omitted, "row")}.`),
		conclusion(sheet),
	]);
	showSection("unmatched", rest && [
		heading("Unmatched"),
		note("Not listed by every partial run, so left out of the shares.", unmatchedNotes(sheet)),
		rest.scroller, rest.status,
	]);
	filter();
}
