// All that the reader has chosen is in the address, after its "#". The page is drawn from that.

const SELECTION_KEYS =
	["module", "symbol", "source", "rank", "process", "thread", "comm", "cpu", "window", "time"];

let address = {};

function followAddress() {
	address = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
	showPage();
}

// A field that becomes undefined is removed. With `replace`, Back skips the present address.
function go(changes, replace = false) {
	const fields = Object.entries({ ...address, ...changes }).filter(([, x]) => x !== undefined);
	const hash = "#" + new URLSearchParams(fields);

	if (hash !== (location.hash || "#"))
		history[replace ? "replaceState" : "pushState"](null, "", hash);
	followAddress();
}

// The changes that select a row or a function, or nothing. A row with a symbol is its function.
function selecting(names = {}) {
	const wanted = "symbol" in names ? { module: names.module, symbol: names.symbol } : names;

	return Object.fromEntries(SELECTION_KEYS.map(key => [key, wanted[key]]));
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

function nameLink(names, pixels, changes = {}) {
	return withTip(link(shortLabel(names, pixels), { ...selecting(names), ...changes }),
		() => namesTip(names));
}
