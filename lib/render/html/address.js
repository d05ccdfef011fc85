// All that the reader has chosen is in the address, after its "#". The page is drawn from that.

const SELECTION_KEYS =
	["module", "symbol", "source", "rank", "process", "thread", "comm", "cpu", "window", "time"];

let address = {};
// What made the present step of the history, such as "typing", for as long as that goes on.
let gesture = null;

function followAddress() {
	address = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
	showPage();
}

// A field that becomes undefined is removed.
function addressWith(changes) {
	return "#" + new URLSearchParams(
		Object.entries({ ...address, ...changes }).filter(([, value]) => value !== undefined));
}

// Each change is a step of the history, but those that one gesture makes in a row share a step.
function go(changes, madeBy = null) {
	if (addressWith(changes) !== addressWith({})) {
		history[madeBy && madeBy === gesture ? "replaceState" : "pushState"](
			{ visited: true }, "", addressWith({ ...changes, at: sectionInUse() }));
		gesture = madeBy;
	}
	followAddress();
	keepInSight();
}

function endGesture() {
	gesture = null;
}

// The changes that select a row or a function, or nothing. A row with a symbol is its function.
// `cost` chooses between a function's own cost and that with its callees; see COSTS.
function selecting(names = {}, cost = undefined) {
	const wanted = "symbol" in names ? { module: names.module, symbol: names.symbol } : names;

	return { ...Object.fromEntries(SELECTION_KEYS.map(key => [key, wanted[key]])), cost };
}

// Maps keys to names, or is null.
function selection() {
	const keys = SELECTION_KEYS.filter(key => key in address);

	return keys.length > 0 ? Object.fromEntries(keys.map(key => [key, address[key]])) : null;
}

// A function's module is not compared where only one of the two names it.
function isSelected(names) {
	if ("symbol" in address || "symbol" in names)
		return names.symbol === address.symbol &&
			(names.module === address.module || !names.module || !address.module);
	return selection() !== null && SELECTION_KEYS.every(key => names[key] === address[key]);
}

// A link that changes the address. It can be copied, or opened in a new tab, like any other.
function link(content, changes, afterwards = () => {}) {
	const anchor = element("a", content, { draggable: false });
	const renew = () => void (anchor.href = addressWith(changes));

	anchor.onpointerenter = anchor.onfocus = renew;
	anchor.onclick = event => {
		if (event.ctrlKey || event.metaKey || event.shiftKey)
			return;
		event.preventDefault();
		go(changes);
		afterwards(anchor);
	};
	renew();
	return anchor;
}

function nameLink(names, pixels, changes = {}) {
	return withTip(link(shortLabel(names, pixels), { ...selecting(names), ...changes }, enterPanel),
		() => namesTip(names));
}

// A menu for one field of the address, unless there is nothing to choose from.
function menu(label, field, options, chosen, titles = options) {
	return options.length > 1 && element("label", label,
		element("select", titles.map(text => element("option", text || "-")), {
			id: "choose-" + field,
			autocomplete: "off",
			selectedIndex: Math.max(0, options.indexOf(chosen)),
			onchange: ({ target }) => go({ [field]: options[target.selectedIndex] })
		}));
}
