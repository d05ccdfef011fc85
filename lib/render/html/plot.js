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

// The positions from one to another, in either order.
function spanning(anchor, position) {
	return { first: Math.min(anchor, position), end: Math.max(anchor, position) + 1 };
}

// Lets the pointer and the keys choose a position of a drawing or, with `ranges`, several.
class Chooser {
	// Where each drawing's choice began. It outlasts the drawing, which a choice replaces.
	static anchors = new Map();

	// `chosen` has `first` and `end`, or is null. `choose` gets the same, and a gesture's name.
	constructor(area, count, positionOf, { id, label, ranges, chosen, choose }) {
		Object.assign(this, { area, count, id, ranges, chosen, choose });
		area.append(this.mark = element("i.cursor.held"));
		this.show(chosen);
		area.classList.add("clickable");
		setProperties(area, {
			id, tabIndex: 0, role: "application", ariaLabel: label,
			onpointerdown: event => event.button === 0 && this.press(event, positionOf(event)),
			onpointerup: event => this.pressed && this.take(positionOf(event)),
			onpointercancel: () => this.show(chosen),
			onkeydown: event => this.takeKey(event)
		});
		area.addEventListener("pointermove",
			event => this.pressed && this.show(this.upTo(positionOf(event)), true));
	}

	show(chosen, pressed = false) {
		this.pressed = pressed;
		setProperties(this.mark, { hidden: !chosen,
			...(chosen && between(chosen.first / this.count, chosen.end / this.count)) });
	}

	// The end of the present choice that stays when it is extended.
	get anchor() {
		const known = Chooser.anchors.get(this.id);

		return this.pressed || known === this.chosen.end - 1 ? known : this.chosen.first;
	}

	start(position, extending) {
		Chooser.anchors.set(this.id, extending && this.chosen ? this.anchor : position);
	}

	upTo(position) {
		return spanning(this.ranges ? Chooser.anchors.get(this.id) : position, position);
	}

	press(event, position) {
		this.start(position, event.shiftKey);
		this.area.setPointerCapture(event.pointerId);
		this.show(this.upTo(position), true);
	}

	take(position, madeBy = null) {
		this.pressed = false;
		this.choose(this.upTo(position), madeBy);
	}

	takeKey(event) {
		const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key], { chosen } = this;

		if (step) {
			const moving = chosen && chosen.first + chosen.end - 1 - this.anchor;
			const position = chosen ? Math.max(0, Math.min(this.count - 1, moving + step)) : 0;

			this.start(position, event.shiftKey);
			this.take(position, "keys in " + this.id);
		} else if (event.key === "Escape" && chosen) {
			this.choose(null);
		} else {
			return;
		}
		event.preventDefault();
	}
}

// A layer has a shape, a colour and values. `spell` gives the text of a value, and `describe` the
// tooltip of a position. `marks` are nodes to lay over it, and `chooser` is the options of a
// Chooser.
function plot({ layers, ends, spell, describe, chooser, marks = [] }) {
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
	new Chooser(area, count, positionOf, chooser);
	return element("div.graph", element("small.top", spell(most)), area,
		element("div.ends", ends.map(text => element("small", text))));
}
