// The table of rows: its search, order and sums, on screen, on paper and as CSV.

const MOST_MODULES = 500; // in the menu; the search finds the others
const MOST_PRINTED_ROWS = 100;
const ALL_MODULES = "all";

let grids = [];

function wantedRows(table, rows, columns) {
	const matches = searchFor(address.search ?? "");
	const module = table.keys.includes("module") && address.only !== ALL_MODULES && address.only;
	const by = !table.depths && columns.find(column => column.id === address.sort);
	const times = table.keys.includes("time") && chosenRange();
	const wanted = rows.filter(row => (!module || table.name(row, "module") === module) &&
			(!times || inRange(times, table.name(row, "time"))) &&
			(!address.search || searchesBenchmarks(table) || matches(table.entries(row))));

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

function countRows(table, all, rows) {
	const extra = table.keys.length === 1 && table.keys[0] !== "stack"
		? all.filter(row => table.name(row, table.mainKey) === "[unattributed]").length : 0;

	if (rows.length < all.length)
		return `${fixed(rows.length)} of ${counted(all.length, extra ? "row" : table.noun)}`;
	return counted(all.length - extra, table.noun) + (extra ? ", and what is unattributed" : "");
}

// Paper has the columns that fit, unless that would lose a run or the reader has asked for all.
function printedRows({ table, compared, width }, columns, rows, sums) {
	const printed = rows.slice(0, MOST_PRINTED_ROWS);
	const fitting = fitColumns(columns, table, compared, width);
	const hidden = columns.length - fitting.length;
	const whole = address.columns === "all" ||
		columns.some(({ run }) => !fitting.some(column => column.run === run));

	return [
		(whole ? splitColumns(columns, width) : [fitting])
			.map(part => new Grid(table, stretched(part, width), printed, sums).drawAll()),
		!whole && hidden > 0 && note(`Left out to fit the page: ${counted(hidden, "column")}.`),
		printed.length < rows.length &&
			note(`Only the first ${printed.length} are printed; ` +
				"search, or save the rows as CSV, for the others.")
	];
}

// `height` counts the rows, with the table's head and foot, that there are without a search.
function scrollingRows({ table, compared, width }, columns, rows, sums, height) {
	const scrollBar = innerWidth - document.documentElement.clientWidth;
	const room = width - scrollBar - 2; // and the box's borders
	const fitting = fitColumns(columns, table, compared, room);
	const all = address.columns === "all", hidden = columns.length - fitting.length;
	const grid = new Grid(table, stretched(all ? columns : fitting, room), rows, sums);

	grids.push(grid);
	return [
		grid.scrolling(height),
		hidden > 0 &&
			note(all ? link("Show only the columns that fit", { columns: undefined })
					 : link(`Show ${counted(hidden, "more column")}`, { columns: "all" }))
	];
}

// Offers to look in the modules, where a search finds something only there.
function searchAdvice(table, rows) {
	const search = "module:" + address.search, matches = searchFor(search);

	return address.search && rows.length === 0 &&
		table.rows.some(row => matches(table.entries(row))) &&
		element("small", "Search for ", link(search, { search }));
}

// `all` is the matched rows or the unmatched ones, and `wanted` chooses their figures.
function rowList(scene, all, wanted) {
	const { table, compared } = scene, runs = someRuns(table, compared, MOST_RUNS_SHOWN);
	const columns = allColumns(table, all, runs, wanted), rows = wantedRows(table, all, columns);
	const sums = all === table.rows ? footers(table, rows) : [];
	const height = 2 + all.length + (all === table.rows ? footers(table, all).length : 0);

	return {
		title: countRows(table, all, rows),
		advice: searchAdvice(table, rows),
		save: () => saveRows(table, rows, wanted),
		content: [
			(printing ? printedRows : scrollingRows)(scene, columns, rows, sums, height),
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

// Rows that are intervals are narrowed to a range of time. Any others give way to its functions.
function sceneOfRows(scene) {
	const table = !scene.table.keys.includes("time") && rangeTable(scene);

	return table ? { ...scene, ...pairing(table, table.compared(scene.compared?.name)) } : scene;
}

function showRows(wholeScene) {
	const scene = sceneOfRows(wholeScene), { table } = scene;
	const times = table.range ?? (table.keys.includes("time") && chosenRange());
	const sideways = grids[0]?.scroller.scrollLeft ?? 0;

	grids = [];

	const list = rowList(scene, table.rows, () => true);

	showSection("rows", [
		heading(list.title + (times ? " in " + rangeName(times) : ""), list.advice,
			times && wholeRunButton("whole-run"), moduleMenu(scene),
			button("Save as CSV", "save", list.save)),
		chosenRange() && !times &&
			note("These rows are of the whole run: the page does not hold this metric over time."),
		list.content, table.omitted > 0 && note(`--top left out ${counted(table.omitted, "row")}.`),
		table.runs.length <= MOST_RUNS_SHOWN && table.conclusion.map(block => note(block.note))
	]);
	showUnmatched(scene);
	if (sideways > 0 && grids.length > 0)
		grids[0].scroller.scrollLeft = sideways;
}
