// Building the page. A string only ever becomes a text node.

const report = JSON.parse(document.getElementById("data").textContent);

// element("td.number", child...): a child is a node, a string, a list of them, or false.
function element(selector, ...children) {
	const [tag, ...classes] = selector.split(".");
	const node = document.createElement(tag);

	node.className = classes.join(" ").trim();
	return fill(node, children);
}

function fill(node, ...children) {
	node.textContent = "";
	for (const child of children.flat(Infinity))
		if (child)
			node.append(child);
	return node;
}

function withAttributes(node, attributes) {
	for (const [name, value] of Object.entries(attributes))
		node.setAttribute(name, value);
	return node;
}

// Puts a node between two fractions of its parent's width.
function place(node, from, to) {
	node.style.left = 100 * from + "%";
	node.style.width = 100 * (to - from) + "%";
	return node;
}

// A section with no content is hidden.
function showSection(id, content) {
	const section = document.getElementById(id);

	section.hidden = !content;
	return fill(section, content);
}

function heading(title, ...controls) {
	return element("div.heading", element("h2", title), element("div.controls", controls));
}

function note(...text) {
	return element("p.note", text);
}

function range(count, first = 0) {
	return Array.from({ length: count }, (_, i) => first + i);
}

// A menu, unless there is nothing to choose from. `pick` gets a position in `options`.
function menu(label, options, chosen, pick) {
	const select = element("select", options.map(text => element("option", text || " ")));

	select.id = "choose-" + label.toLowerCase();
	select.selectedIndex = chosen;
	select.onchange = () => pick(select.selectedIndex);
	return options.length > 1 && element("label", label, select);
}

function legend(entries) {
	return element("ul.legend", entries.map(([colour, text]) =>
		element("li", element("i." + colour), element("span", text))));
}
