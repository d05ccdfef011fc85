// A chart of values over time or over revisions. Position i reaches from i to i + 1.

const PLOT_HEIGHT = 1000; // in the drawing's own units

function stepPath(values, y) {
	return values.map((value, i) => `${i ? "L" : "M"}${i},${y(value)}H${i + 1}`).join("");
}

const SHAPES = {
	area: (values, y) => `${stepPath(values, y)}V${PLOT_HEIGHT}H0Z`,
	steps: stepPath,
	points: (values, y) =>
		values.map((value, i) => (isNaN(value) ? "" : `M${i + 0.5},${y(value)}h0.0001`)).join("")
};

function drawLayers(layers, count, most) {
	const svg = byId("drawing").content.firstChild.cloneNode(true), blank = svg.firstChild;
	const y = value => Math.round(PLOT_HEIGHT * (1 - (value / most || 0)));

	svg.setAttribute("viewBox", `0 0 ${count} ${PLOT_HEIGHT}`);
	return fill(svg, layers.map(({ shape, colour, values }) => {
		const path = blank.cloneNode();

		path.setAttribute("class", `${shape} ${colour}`);
		path.setAttribute("d", SHAPES[shape](values, y));
		return path;
	}));
}

// A layer has a shape, a colour and values. `spell` gives the text of a value, `describe` the
// tooltip of a position, and `pick` acts on a click there. `marks` are nodes to lay over it.
function plot({ layers, ends, spell, describe, pick, marks = [] }) {
	const count = layers[0].values.length;
	const most = largest(layers.map(layer => largest(layer.values)));
	const cursor = element("i.cursor");
	const area = element("div.drawing", drawLayers(layers, count, most), cursor, marks);
	const positionOf = event => {
		const { left, width } = area.getBoundingClientRect();

		return Math.max(
			0, Math.min(count - 1, Math.floor(((event.clientX - left) / width) * count)));
	};

	withTip(area, event => {
		setProperties(cursor, between(positionOf(event) / count, (positionOf(event) + 1) / count));
		return describe(positionOf(event));
	});
	if (pick)
		withClick(area, event => pick(positionOf(event)));
	return element("div.graph", element("small.top", spell(most)), area,
		element("div.ends", ends.map(text => element("small", text))));
}
