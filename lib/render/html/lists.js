// The plain tables: what check-runs and trend-runs found, and the inputs.

const USUAL_LINES = 200;

// Each column has a label, and cells of a content and a tone. One without any content is left out.
// A remark is a row's position and a sentence to stand under it.
function plainTable(columns, remarks = []) {
	const used = columns.filter(({ cells }) => cells.some(([content]) => content));
	const count = columns[0].cells.length, kind = number => (number ? "number" : "word");
	const line = row => [
		element("tr", used.map(({ label, number, cells: { [row]: [content, tone] } }) =>
			element(`td.${kind(number)}.${TONES[tone ?? 0]}`, content, { dataset: { label } }))),
		remarks.filter(([at]) => at === row).map(([, text]) =>
			element("tr.remark", element("td", text, { colSpan: used.length })))
	];
	const head = element("thead", element("tr",
		used.map(({ label, number }) => element("th." + kind(number), label, { scope: "col" }))));
	const body = element("tbody", range(Math.min(count, USUAL_LINES)).map(line));
	const more = count > USUAL_LINES && note(`The first ${USUAL_LINES} of ${fixed(count)}. `,
		button("Show all", "", () => fill(body, range(count).map(line)) && more.remove()));

	return [element("div.scroller", element("table.plain", head, body), { tabIndex: 0 }), more];
}

// `linkOf` gets the block, a column's label and a row, and gives that cell's link if it has one.
function typesetColumn(column, block, linkOf) {
	const draw = (text, row) => {
		if (column.number || !text)
			return typeset(text);
		return linkOf?.(block, column.label, row) ||
			(PATH_KEYS.includes(column.label) ? withTip(element("span", baseName(text)), () => text)
				: text);
	};

	return { ...column, cells: column.cells.map(([text, tone], row) => [draw(text, row), tone]) };
}

// The headings, notes and grids that the text format has too. Charts take the place of sparklines.
function drawBlocks(blocks, linkOf) {
	return blocks.map(block => {
		const columns = block.grid?.filter(column => column.label !== "history");

		if (columns)
			return plainTable(
				columns.map(column => typesetColumn(column, block, linkOf)), block.remarks);
		return "note" in block ? note(block.note) : element("h3", block.heading);
	});
}

// A finding's name leads to its table and run, and selects it.
function findingLink({ grid, title }, label, row) {
	const textOf = name => grid.find(column => column.label === name)?.cells[row][0] || undefined;

	return label === "symbol" && title !== undefined && textOf(label) !== "total" &&
		nameLink({ ...(textOf("module") && { module: textOf("module") }), symbol: textOf(label) }, 420,
			{ table: title || undefined, compare: textOf("run"), metric: textOf("metric"),
				baseline: undefined });
}

function showGate({ blocks: [verdict, ...rest] }) {
	const failed = verdict.heading.startsWith("FAILED");

	document.title = verdict.heading;
	showSection("gate",
		[element(failed ? "h1.bad" : "h1.good", verdict.heading), drawBlocks(rest, findingLink)])
		.classList.add(failed ? "failed" : "passed");
}
