// Draws the page from the address.

// In pixels: A4 or Letter, less the margins of the style sheet.
const PAPER_WIDTH = 700;
const VIEW_FIELDS = ["table", "metric", "baseline", "compare"];
const RANGE_FIELDS = ["from", "to"];
const SELECTION_FIELDS = [...SELECTION_KEYS, "cost"];

const drawnFrom = new Map();
let printing = false;

function pairing(table, compared) {
	return { table, compared, pair: compared ? [table.baseline, compared] : [table.baseline] };
}

// The run that the gate found worst; or else one that is worse, or whose total changed most. It is
// settled in the report's own view, so that another metric or baseline does not change it.
function usualCompared(title) {
	const { tables } = report.views[0];
	const table = tableOf(tables.find(each => each.title === title) ?? tables[0]);
	const row = table.counters ? 0 : TOTAL;
	const byChange =
		sortedBy(table.runs.slice(1), run => Math.abs(run.cell("change", row).number), true);
	const worse = byChange.find(run => run.cell("verdict", row).tone === "bad");

	return [report.gate?.focus?.run, worse?.name, byChange[0]?.name, table.baseline.name];
}

// The room in a card.
function contentWidth() {
	const style = getComputedStyle(byId("origins"));

	return printing ? PAPER_WIDTH : byId("origins").clientWidth - 2 * parseFloat(style.paddingLeft);
}

// What the address stands for. A name that the page lacks gives way to the default.
function findScene() {
	const narrowed = (views, field) => {
		const wanted = views.find(view => view[field] === address[field]) ?? views[0];

		return views.filter(view => view[field] === wanted[field]);
	};
	const views = narrowed(report.views, "baseline");
	const [view] = narrowed(views, "metric");
	const wanted = address.table ?? usualTable(report.views[0]);
	const table = tableOf(tablesOf(view).find(each => each.title === wanted) ?? tablesOf(view)[0]);

	return {
		views, view,
		...pairing(table, table.compared(address.compare, ...usualCompared(table.title))),
		details: new Details(view, table.title),
		width: contentWidth()
	};
}

function choices({ views, view, table, compared }) {
	const names = table.runs.map(run => run.name);

	return [
		menu(report.tablesAre, "table", tablesOf(view).map(each => each.title), table.title),
		menu("Metric", "metric", views.map(each => each.metric), view.metric,
			views.map(each => metricTitle(each, table.title))),
		menu("Baseline", "baseline", BASELINES.filter(name => names.includes(name)), names[0]),
		menu("Compare", "compare", names.slice(1), compared?.name)
	];
}

function showOpening(scene) {
	showSection("choices", choices(scene));
	showSection("shares", sharesChart(scene));
	showSection("comparison", comparisonChart(scene));
	showBalance(scene);
}

// Each part of the page, and the fields of the address that it depends on besides VIEW_FIELDS.
const PARTS = [
	[showOpening, []],
	[showSummary, []],
	[showOverview, ["search"]],
	[showRows, ["search", "only", "sort", "order", "columns", ...RANGE_FIELDS]],
	[showFlame, ["flame", "widths", "zoom"]],
	[showMatches, ["flame", "widths", "zoom", "search"]],
	[() => grids.forEach(grid => grid.revealSelection()), SELECTION_KEYS],
	[showTimeline, [...SELECTION_FIELDS, ...RANGE_FIELDS]],
	[showSelection, [...SELECTION_FIELDS, ...RANGE_FIELDS, "flame", "zoom"]],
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
	flameGraph?.markSelection();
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

function openAddress() {
	endGesture();
	followAddress();
	openAtView();
}

function setPrinting(truth) {
	printing = truth;
	showPage();
}

function takeKey(event) {
	if (event.defaultPrevented || event.target.id === "search")
		return;
	if (event.key === "Escape") {
		leavePanel({ ...selecting(), ...NO_CHART });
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

// The rest of the page is drawn meanwhile. A link's view may be among the details.
async function start() {
	const packed = typeof report.details === "string" && report.details;

	if (packed) {
		report.details = [];
		document.body.ariaBusy = "true";
		followAddress();
		report.details = await decompress(packed);
		drawnFrom.clear();
	}
	openAddress();
	document.body.ariaBusy = "false";
}

// Back undoes a whole search, not its last letter.
byId("search").oninput = ({ target }) => go({ search: target.value || undefined }, "typing");
byId("search").onblur = endGesture;
for (const type of ["pointerup", "click", "change", "keydown"])
	addEventListener(type, noteAction, { capture: true });
addEventListener("keydown", takeKey);
addEventListener("hashchange", openAddress);
addEventListener("resize", showPage);
addEventListener("beforeprint", () => setPrinting(true));
matchMedia("print").onchange = ({ matches }) => setPrinting(matches);
addEventListener("afterprint", () => setPrinting(false));
if (report.gate)
	showGate(report.gate);
showSection("origins", [heading("Where each run came from"), drawBlocks(report.origins)]);
start();
