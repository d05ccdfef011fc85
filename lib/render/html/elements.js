// Building the page. A string only ever becomes a text node.

const report = JSON.parse(document.getElementById("data").textContent);
const pool = report.pool;

const TONES = ["", "good", "bad", "doubt"]; // as in enum tone
const RUN_COLOURS = 6; // the classes r0 to r5

function byId(id) {
	return document.getElementById(id);
}

// element("td.number", child...): a child is a node, a string, an object of properties to set, a
// list of any of these, or false.
function element(selector, ...children) {
	const [tag, ...classes] = selector.split(".");

	return fill(document.createElement(tag), { className: classes.join(" ").trim() }, children);
}

function fill(node, ...children) {
	node.textContent = "";
	for (const child of children.flat(Infinity)) {
		if (child?.constructor === Object)
			setProperties(node, child);
		else if (child)
			node.append(child);
	}
	return node;
}

// As Object.assign, but { style: { top } } sets just that part of the style.
function setProperties(target, properties) {
	for (const [name, value] of Object.entries(properties))
		if (name === "style" || name === "dataset")
			Object.assign(target[name], value);
		else
			target[name] = value;
	return target;
}

// A drag that selects text is not a click.
function withClick(node, act) {
	node.classList.add("clickable");
	node.onclick = event =>
		(getSelection().type === "Range" && node.contains(getSelection().anchorNode)) || act(event);
	return node;
}

function button(text, id, onclick) {
	return element("button.action", text, { id, onclick });
}

// The properties that put a node between two fractions of its parent's width.
function between(from, to = from) {
	return { style: { left: 100 * from + "%", width: 100 * (to - from) + "%" } };
}

function withBar(node, fraction, run) {
	node.classList.add("barred", runColour(run));
	node.style.setProperty("--length", 100 * Math.min(1, fraction) + "%");
	return node;
}

// A section with no content is hidden.
function showSection(id, content) {
	byId(id).hidden = !content;
	return fill(byId(id), content);
}

function heading(title, ...controls) {
	return element("div.heading", element("h2", title), element("div.controls", controls));
}

function note(...text) {
	return element("p.note", text);
}

function legend(entries) {
	return element("ul.legend", entries.map(([colour, text]) =>
		element("li", element("i." + colour), element("span", text))));
}

function sentence(text) {
	return text[0].toUpperCase() + text.slice(1) + ".";
}

// Shows the first `usual` of some items in `body`. Gives a button that shows the rest, or false.
function withShowAll(body, items, usual, draw) {
	const more = items.length > usual && button(`Show all ${fixed(items.length)}`, "", () => {
		fill(body, items.map(draw));
		more.remove();
	});

	fill(body, items.slice(0, usual).map(draw));
	return more;
}

function runColour(run) {
	return "r" + (run.colour % RUN_COLOURS);
}

function runLabel(run) {
	return withTip(element("span.run", element("i." + runColour(run)), element("span", run.label)),
		() => run.name);
}

function showTip(content, x, y) {
	const tip = byId("tip"), gap = 14;

	if (showSection("tip", content).hidden)
		return;
	tip.style.left = tip.style.top = 0;

	const { width, height } = tip.getBoundingClientRect();

	tip.style.left = Math.max(0, Math.min(x + gap, innerWidth - width - gap)) + "px";
	tip.style.top = Math.max(0, y + gap + height < innerHeight ? y + gap : y - gap - height) + "px";
}

// `describe` gets the pointer's event, and gives the tooltip's content or false.
function withTip(node, describe) {
	node.onpointermove = event => showTip(describe(event), event.clientX, event.clientY);
	node.onpointerleave = () => showTip(false);
	return node;
}

const rulerFor = remembering(weight => Object.assign(
	element("canvas").getContext("2d"), { font: `${weight} 12.5px system-ui, sans-serif` }));

// In pixels, in the font of a table.
function textWidth(text, weight = "normal") {
	return rulerFor(weight).measureText(text).width;
}

function range(count, first = 0) {
	return Array.from({ length: count }, (_, i) => first + i);
}

function largest(numbers) {
	return numbers.reduce((most, x) => (x > most ? x : most), 0);
}

function sum(numbers) {
	return numbers.reduce((total, x) => total + (x || 0), 0);
}

// A stable sort by numbers or strings. What is missing comes last in either direction.
function sortedBy(items, keyOf, falling = false) {
	const keys = items.map(keyOf), sign = falling ? -1 : 1;
	const order = (a, b) => Number.isNaN(a) - Number.isNaN(b) || sign * ((a > b) - (a < b));

	return range(items.length).sort((a, b) => order(keys[a], keys[b])).map(i => items[i]);
}

// A function of one argument that remembers its results.
function remembering(compute) {
	const known = new Map();

	return key => known.get(key) ?? known.set(key, compute(key)).get(key);
}
