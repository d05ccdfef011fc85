// The table of rows: its search, order and sums, on screen, on paper and as CSV.

const MOST_MODULES = 500; // in the menu; the search finds the others
const MOST_PRINTED_ROWS = 100;
const ALL_MODULES = "all";

let grids = [];

function wantedRows(table, rows, columns) {
	const matches = searchFor(address.search ?? "");
	const module = table.keys.includes("module") && address.only !== ALL_MODULES && address.only;
	const by = !table.depths && columns.find(column => column.id === address.sort);
	const wanted = rows.filter(row => (!module || table.name(row, "module") === module) &&
			(!address.search || matches(table.entries(row))));

	return by ? sortedBy(wanted, by.sortKey, address.order === "descending") : wanted;
}

// Rows that include their callees overlap, and have no sum.
function sumCell({ run, figure }, rows) {
	const adds =
		figure === "self" || (run.metric.additive && (figure === "value" || figure === "share"));
	const spell = figure === "share" ? formatPercent : total => formatValue(total, run.metric);

	return adds ? { ...NO_CELL, text: spell(sum(rows.map(row => run.cell(figure, row).number))) }
		: NO_CELL;
}

function footers(table, rows) {
	const narrowed = rows.length < table.rows.length || table.omitted > 0;
	const total = {
		label: narrowed ? "total of all" : "total",
		cell: ({ run, figure }) => run.cell(figure, TOTAL)
	};

	if (table.counters)
		return [];
	return narrowed ? [{ label: "sum of shown", cell: column => sumCell(column, rows) }, total]
		: [total];
}

// A name that a spreadsheet would take for a formula gets an apostrophe, as in --format csv.
function csvField(datum, isName) {
	const text = (isName && /^\s*([=+@]|-.)/.test(datum) ? "'" : "") + datum;

	return /[",;]/.test(text) ? `"${text.replaceAll("\"", "\"\"")}"` : text;
}

function saveCsv(columns, rows) {
	const lines = [
		columns.map(({ key, run, figure, label }) => csvField(
			key ?? `${run.name} ${figure === "value" ? label : figure}`, true)),
		...rows.map(row => columns.map(column => csvField(column.datum(row),
			column.key || column.figure === "slowest")))
	];
	const file = new Blob(lines.map(fields => fields.join(",") + "\n"), { type: "text/csv" });
	const anchor = element("a", { href: URL.createObjectURL(file), download: "rows.csv" });

	anchor.click();
	setTimeout(() => URL.revokeObjectURL(anchor.href), 60000);
}

function countRows(table, all, rows) {
	const extra = table.keys.length === 1 && table.keys[0] !== "stack"
		? all.filter(row => table.name(row, table.mainKey) === "[unattributed]").length : 0;

	if (rows.length < all.length)
		return `${fixed(rows.length)} of ${counted(all.length, extra ? "row" : table.noun)}`;
	return counted(all.length - extra, table.noun) + (extra ? ", and what is unattributed" : "");
}

function printedRows({ table, width }, columns, rows, sums) {
	const printed = rows.slice(0, MOST_PRINTED_ROWS);

	return [
		splitColumns(columns, width)
			.map(part => new Grid(table, stretched(part, width), printed, sums).drawAll()),
		printed.length < rows.length &&
			note(`Only the first ${printed.length} are printed; ` +
				"search, or save the rows as CSV, for the others.")
	];
}

function scrollingRows({ table, compared, width }, columns, rows, sums) {
	const room = width - 18; // for the scroll bar
	const fitting = fitColumns(columns, table, compared, room);
	const all = address.columns === "all", hidden = columns.length - fitting.length;
	const grid = new Grid(table, stretched(all ? columns : fitting, room), rows, sums);

	grids.push(grid);
	return [
		grid.scrolling(),
		hidden > 0 &&
			note(all ? link("Show only the columns that fit", { columns: undefined })
					 : link(`Show ${counted(hidden, "more column")}`, { columns: "all" }))
	];
}

// `all` is the matched rows or the unmatched ones, and `wanted` chooses their figures.
function rowList(scene, all, wanted) {
	const { table, compared } = scene, runs = someRuns(table, compared, MOST_RUNS_SHOWN);
	const columns = allColumns(table, all, runs, wanted), rows = wantedRows(table, all, columns);
	const sums = all === table.rows ? footers(table, rows) : [];

	return {
		title: countRows(table, all, rows),
		save: () => saveCsv(allColumns(table, all, table.runs, wanted), rows),
		content: [
			(printing ? printedRows : scrollingRows)(scene, columns, rows, sums),
			runs.length < table.runs.length &&
				note(`${runs.length} of ${counted(table.runs.length, "run")} are shown. `,
					"Compare chooses any, and the CSV has all.")
		]
	};
}

function moduleMenu({ table, pair }) {
	const modules = table.keys.includes("module") && table.keys.length > 1
		? table.groups("module", pair).slice(0, MOST_MODULES).map(group => group.name)
		: [];
	const chosen = modules.length > 0 && address.only ? [address.only] : [];

	return menu("Module", "only", [...new Set([ALL_MODULES, ...modules, ...chosen])], address.only);
}

function showUnmatched(scene) {
	const { unmatchedRows } = scene.table;
	const list =
		unmatchedRows.length > 0 && rowList(scene, unmatchedRows, figure => figure === "value");

	showSection("unmatched", list && [
		heading("Unmatched: " + list.title, button("Save as CSV", "save-unmatched", list.save)),
		note("Not listed by every partial run, so left out of the shares.",
			scene.pair.map(run => run.unmatched)),
		list.content
	]);
}

function showRows(scene) {
	const { table } = scene, sideways = grids[0]?.scroller.scrollLeft ?? 0;

	grids = [];

	const list = rowList(scene, table.rows, () => true);

	showSection("rows", [
		heading(list.title, moduleMenu(scene), button("Save as CSV", "save", list.save)),
		list.content, table.omitted > 0 && note(`--top left out ${counted(table.omitted, "row")}.`),
		table.runs.length <= MOST_RUNS_SHOWN && table.conclusion.map(block => note(block.note))
	]);
	showUnmatched(scene);
	if (sideways > 0 && grids.length > 0)
		grids[0].scroller.scrollLeft = sideways;
}
