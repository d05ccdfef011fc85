// Draws the page from the address.

// In pixels: A4 or Letter less the margins, at the zoom of the style sheet.
const PAPER_WIDTH = 1150;
const CARD_MARGIN = 30;
const VIEW_FIELDS = ["table", "metric", "baseline", "compare"];

const drawnFrom = new Map();
let printing = false;

// What the address stands for. A name that the page lacks gives way to the default.
function findScene() {
	const narrowed = (views, field) => {
		const wanted = views.find(view => view[field] === address[field]) ?? views[0];

		return views.filter(view => view[field] === wanted[field]);
	};
	const views = narrowed(report.views.filter(view => view.tables), "baseline");
	const [view] = narrowed(views, "metric");
	const wanted = address.table ?? report.views[0].tables[0].title;
	const table = tableOf(view.tables.find(each => each.title === wanted) ?? view.tables[0]);
	const compared = table.compared(address.compare);

	return {
		views, view, table, compared,
		pair: compared ? [table.baseline, compared] : [table.baseline],
		details: new Details(view.metric, table.title),
		width: printing ? PAPER_WIDTH : document.querySelector(".pair").clientWidth - CARD_MARGIN
	};
}

function choices({ views, view, table, compared }) {
	const names = table.runs.map(run => run.name);

	return [
		menu("Table", "table", view.tables.map(each => each.title), table.title),
		menu("Metric", "metric", views.map(each => each.metric), view.metric),
		menu("Baseline", "baseline", BASELINES.filter(name => names.includes(name)), names[0]),
		menu("Compare", "compare", names.slice(1), compared?.name)
	];
}

function showOpening(scene) {
	showSection("choices", choices(scene));
	showSection("overview", overview(scene));
	showSection("shares", sharesChart(scene));
	showSection("comparison", comparisonChart(scene));
}

// Each part of the page, and the fields of the address that it depends on besides VIEW_FIELDS.
const PARTS = [
	[showOpening, []],
	[showSummary, []],
	[showRows, ["search", "only", "sort", "order", "columns"]],
	[showFlame, ["flame", "widths", "zoom"]],
	[() => grids.forEach(grid => grid.revealSelection()), SELECTION_KEYS],
	[showTimeline, SELECTION_KEYS],
	[showSelection, SELECTION_KEYS],
];

function showReport() {
	const scene = findScene();

	for (const [show, fields] of PARTS) {
		const inputs = JSON.stringify(
			[scene.width, printing, ...[...VIEW_FIELDS, ...fields].map(field => address[field])]);

		if (drawnFrom.get(show) !== inputs)
			show(scene);
		drawnFrom.set(show, inputs);
	}
	grids.forEach(grid => grid.markSelection());
	markFlame(scene);
}

function showPage() {
	const focused = document.activeElement?.id;

	showTip(false);
	if (byId("search").value !== (address.search ?? ""))
		byId("search").value = address.search ?? "";
	if (report.trends)
		showTrends(report.trends);
	else
		showReport();
	if (focused && document.activeElement?.id !== focused)
		byId(focused)?.focus({ preventScroll: true });
}

function setPrinting(truth) {
	printing = truth;
	showPage();
}

function takeKey(event) {
	if (event.defaultPrevented || event.target.id === "search")
		return;
	if (event.key === "Escape") {
		go(selecting());
	} else if (event.key === "/") {
		byId("search").focus();
		event.preventDefault();
	}
}

// Reads what emit_compress wrote.
function decompress(base64) {
	const text = atob(base64), bytes = new Uint8Array(text.length);

	for (let i = 0; i < text.length; i++)
		bytes[i] = text.charCodeAt(i);
	return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")))
		.json();
}

// The rest of the page does not wait for these.
async function unpackDetails(base64) {
	report.details = [];
	document.body.ariaBusy = "true";
	report.details = await decompress(base64);
	for (const show of [showSummary, showFlame, showTimeline, showSelection])
		drawnFrom.delete(show);
	showPage();
	document.body.ariaBusy = "false";
}

// Back undoes a whole search, not its last letter.
byId("search").oninput = ({ target }) =>
	go({ search: target.value || undefined }, "search" in address);
addEventListener("keydown", takeKey);
addEventListener("hashchange", followAddress);
addEventListener("resize", showPage);
addEventListener("beforeprint", () => setPrinting(true));
matchMedia("print").onchange = ({ matches }) => setPrinting(matches);
addEventListener("afterprint", () => setPrinting(false));
if (typeof report.details === "string")
	unpackDetails(report.details);
if (report.findings)
	showGate(report);
showSection("origins", [heading("Where each run came from"), drawBlocks(report.origins)]);
followAddress();
