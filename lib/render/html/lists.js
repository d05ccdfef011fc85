// The plain tables: what check-runs and trend-runs found, and the inputs.

const USUAL_LINES = 200;

// On paper, a long name may break anywhere, and a short one stays whole.
function withLength(cell) {
	cell.classList.toggle("long", cell.textContent.length > 24);
	return cell;
}

// Each column has a label, and cells of a content and a tone. One without any content is left out.
// A remark is a row's position and a sentence to stand under it.
function plainTable(columns, remarks = []) {
	const used = columns.filter(({ cells }) => cells.some(([content]) => content));
	const count = columns[0].cells.length, kind = number => (number ? "number" : "word");
	const line = row => [
		element("tr", used.map(({ label, number, cells: { [row]: [content, tone] } }) =>
			withLength(element(`td.${kind(number)}.${TONES[tone ?? 0]}`, content,
				{ dataset: { label } })))),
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

function typesetColumn(column, block, links) {
	const draw = (text, row) => {
		if (column.number || !text)
			return text;
		return links?.cell(block, column.label, row) ||
			(PATH_KEYS.includes(column.label) ? withTip(element("span", baseName(text)), () => text)
				: text);
	};

	return { ...column, cells: column.cells.map(([text, tone], row) => [draw(text, row), tone]) };
}

// The headings, notes and grids that the text format has too. Charts take the place of sparklines.
// `links.cell` gets a block, a column's label and a row, and gives that cell's link if it has one.
// `links.remark` gets a block, a row and a remark's text, and gives the text with its links.
function drawBlocks(blocks, links) {
	return blocks.map(block => {
		const columns = block.grid?.filter(column => column.label !== "history");

		if (columns)
			return plainTable(columns.map(column => typesetColumn(column, block, links)),
				block.remarks.map(([row, text]) =>
					[row, links?.remark?.(block, row, text) ?? text]));
		return "note" in block ? note(block.note) : element("h3", block.heading);
	});
}
