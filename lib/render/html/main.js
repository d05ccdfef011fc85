// The reader's choices, and drawing the page from them.

// Runs are remembered by name, so that a choice carries over to another table.
const choice = { table: 0, measure: 0, baseline: null, compared: null, search: "", order: {} };

function choose(changes) {
	const focused = document.activeElement?.id;

	Object.assign(choice, changes);
	showPage();
	document.getElementById(focused)?.focus({ preventScroll: true });
}

function showChoices(sheet, others, compared) {
	const metrics = sheet.table.runs[0].columns.map(column => column.metric);
	const runMenu = (label, field, runs, chosen) => menu(label, runs.map(run => sheet.runName(run)),
		runs.indexOf(chosen), i => choose({ [field]: sheet.runName(runs[i]) }));

	showSection("choices", [
		menu("Table", report.tables.map(tableName), choice.table, table => choose({ table })),
		!sheet.counters && menu("Metric", metrics, choice.measure, measure => choose({ measure })),
		runMenu("Baseline", "baseline", sheet.runs, sheet.baseline),
		runMenu("Compare", "compared", others, compared),
	]);
}

function runNamed(table, name) {
	return table.runs.findIndex(run => run.name === name);
}

function openTable(table) {
	choose({ table });
	document.getElementById("summary").scrollIntoView();
}

function showPage() {
	const sheets = report.tables.map(table =>
		new Sheet(table, choice.measure, Math.max(0, runNamed(table, choice.baseline))));
	const sheet = sheets[choice.table], wanted = runNamed(sheet.table, choice.compared);
	const others = sheet.runs.filter(run => run !== sheet.baseline);
	const compared = others.includes(wanted) ? wanted : others[0] ?? 0;

	showChoices(sheet, others, compared);
	if (report.gate)
		showGate(report.gate, sheets.every(each => each.original));
	if (sheets.length > 1)
		showOverview(sheets, openTable);
	showSummary(sheet);
	showCharts(sheet, compared);
	showFlame(sheet, compared);
	showRows(sheet, choice);
}

showOrigins();
showPage();
