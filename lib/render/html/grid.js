// Draws some rows and columns of a table. On screen, only the rows in view are in the document.

const ROW_HEIGHT = 26; // in pixels, as in the style sheet
const ROWS_DRAWN = 60;
const WINDOW_STEP = 10;

// A third click returns to the order of the report.
function nextSort(column) {
	const usual = column.run ? "descending" : "ascending";

	if (address.sort !== column.id)
		return { sort: column.id, order: usual };
	return address.order === usual ? { order: column.run ? "ascending" : "descending" }
		: { sort: undefined, order: undefined };
}

function widthOf(columns) {
	return { style: { width: sum(columns.map(column => column.width)) + "px" } };
}

class Grid {
	// Each of `footers` has a label, and a function from a column to a cell.
	constructor(table, columns, rows, footers) {
		Object.assign(this, { table, columns, rows });
		this.body = element("tbody");
		this.node = element("table.rows",
			element("colgroup", columns.map(column => element("col", widthOf([column])))),
			this.drawHead(), this.body,
			element("tfoot", footers.map(footer => this.drawFooter(footer))),
			widthOf(columns), { ariaRowCount: rows.length + 2 });
	}

	drawTitle(column) {
		const { id, label, run, main } = column, onclick = () => go(nextSort(column));

		return element(run ? "th.number" : main ? "th.main" : "th",
			this.table.depths || printing ? label
				: element("button", label, { id: "sort " + id, title: label, onclick }),
			{ scope: "col", ariaSort: id === address.sort ? address.order : "none" });
	}

	drawHead() {
		const runs = [...new Set(this.columns.map(column => column.run))];

		return element("thead",
			element("tr.runs", runs.map(run => element("th", run && runLabel(run),
				{ colSpan: this.columns.filter(column => column.run === run).length }))),
			element("tr", this.columns.map(column => this.drawTitle(column))));
	}

	drawName({ key, main, width }, row) {
		const table = this.table, depth = table.depths?.[row] ?? 0;
		const indent = Math.min(depth * INDENT, width / 2), room = width - CELL_PADDING - indent;
		const name = key === "stack" ? fitStack(table.shownFrames(row), room)
			: fitName(table.shortName(row, key), room);
		const describe = () => (key === "stack" ? element("p", table.frames(row).join(" > "))
			: Object.values(table.names(row)).some(whole => whole !== name) &&
				namesTip(table.names(row)));

		return withTip(element(main ? "td.name.main" : "td.name", name,
			{ style: { textIndent: indent + "px" } }), describe);
	}

	drawFigure({ run, figure, spell }, { text, tone, number, extras }) {
		// Doubt is common, and is shown once in a row.
		const quiet = tone === "doubt" && (figure === "change" || figure === "net");
		const colour = text === "NA" ? "faint" : quiet ? "" : tone;
		const node = withTip(element("td.number." + colour, spell(text)),
			() => (figure === "verdict" && extras[0]) || (spell(text) !== text && text));

		return figure === "share" && number > 0 ? withBar(node, number, run) : node;
	}

	drawFooter({ label, cell }) {
		return element("tr", this.columns.map(column => (column.run
			? this.drawFigure(column, cell(column))
			: element(column.main ? "td.name.main" : "td.name", column.main && label))));
	}

	drawLine(position) {
		const row = this.rows[position];
		const cells = this.columns.map(column => (column.run
			? this.drawFigure(column, column.run.cell(column.figure, row))
			: this.drawName(column, row)));
		const line = element("tr", cells, { dataset: { position }, ariaRowIndex: position + 3 });

		return this.table.counters ? line : withClick(line, () => this.select(position));
	}

	drawAll() {
		fill(this.body, this.rows.map((_, position) => this.drawLine(position)));
		return this.node;
	}

	// Puts the table in a box that scrolls. The box has room for `count` rows whatever a search
	// leaves of them, so that what is below it stays in its place.
	scrolling(count) {
		this.scroller = element("div.scroller", this.node, {
			tabIndex: 0, role: "group",
			ariaLabel: "Rows; the arrow keys select one, and Enter goes to its panel",
			onscroll: () => this.drawWindow(this.scroller.scrollTop),
			onkeydown: event => this.takeKey(event)
		});
		this.scroller.style.setProperty("--whole", count * ROW_HEIGHT + 2 + "px");
		this.drawWindow(0);
		return this.scroller;
	}

	drawWindow(scrolled) {
		const top = (Math.floor(scrolled / ROW_HEIGHT / WINDOW_STEP) - 1) * WINDOW_STEP;
		const first = Math.max(0, Math.min(top, this.rows.length - ROWS_DRAWN));
		const count = Math.min(ROWS_DRAWN, this.rows.length);
		const spacer = rows => rows > 0 &&
			element("tr.spacer", { ariaHidden: true, style: { height: rows * ROW_HEIGHT + "px" } });

		if (first === this.first)
			return;
		this.first = first;
		fill(this.body, spacer(first), range(count, first).map(position => this.drawLine(position)),
			spacer(this.rows.length - first - count));
		this.markSelection();
	}

	markSelection() {
		for (const line of this.body.querySelectorAll("[data-position]"))
			line.classList.toggle(
				"selected", isSelected(this.table.names(this.rows[line.dataset.position])));
	}

	scrollTo(position) {
		const { scroller } = this, top = position * ROW_HEIGHT;
		const room = scroller.clientHeight - 5 * ROW_HEIGHT;

		scroller.scrollTop = Math.max(top - room, Math.min(scroller.scrollTop, top));
		this.drawWindow(scroller.scrollTop);
	}

	// Brings into view a row that was selected elsewhere.
	revealSelection() {
		const selected = row => row !== undefined && isSelected(this.table.names(row));

		if (selection() === null || selected(this.rows[this.current]))
			return;

		const position = this.rows.findIndex(selected);

		if (position >= 0)
			this.scrollTo((this.current = position));
	}

	select(position, madeBy = null) {
		this.current = position;
		go(selecting(this.table.names(this.rows[position])), madeBy);
	}

	takeKey(event) {
		const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key], scroller = this.scroller;

		if (step === undefined || event.target !== scroller || this.rows.length === 0 ||
			this.table.counters)
			return;
		event.preventDefault();

		const position = this.current === undefined
			? Math.ceil(scroller.scrollTop / ROW_HEIGHT)
			: Math.max(0, Math.min(this.current + step, this.rows.length - 1));

		this.scrollTo(position);
		this.select(position, "keys in the rows");
		this.body.querySelector(`[data-position="${position}"]`)
			.scrollIntoView({ block: "nearest" });
		if (event.key === "Enter")
			enterPanel(scroller);
	}
}
