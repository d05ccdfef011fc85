// Shortening, ordering and searching names.

const PATH_KEYS = ["module", "source"];
const UNKNOWN = "[unknown]";
const ELLIPSIS = "\u2026";
// After "ns::", "dir/" or "package."; but not within "f.constprop.0" or "libc.so".
const AFTER_QUALIFIER =
	/(?<=\w::|\/|;[.:]:?(?=[\w<])|\w\.(?=[A-Z$<]|\w{6})(?!constprop|lto_priv|_omp_))/;

// As in "Ljava/util/Map;.get(…)Ljava/lang/Object;", which may have been cut short.
const JVM_RETURN_TYPE = /(?<=\(\u2026\))\[*(?:[VZBCSIJFD]|L[\w/$]*;?)$/;

function baseName(path) {
	return path.slice(path.lastIndexOf("/") + 1) || path;
}

// Maps paths to their last parts, except where two would look alike.
function shortPaths(paths) {
	const uses = new Map();

	for (const path of new Set(paths))
		uses.set(baseName(path), (uses.get(baseName(path)) ?? 0) + 1);
	return path => (uses.get(baseName(path)) > 1 ? path : baseName(path));
}

// "void ns::f<int>(char) const" becomes "ns::f<…>(…)".
const shortSymbol = remembering(name => {
	let depth = 0, text = "";

	for (const part of name.split(/(operator ?(?:\(\)|[<>=-]+)|->|[<>()])/)) {
		const opens = part === "<" || part === "(", closes = part === ">" || part === ")";

		if (opens && (depth > 0 || /[\w>)$]$/.test(text)))
			text += depth++ === 0 ? part + ELLIPSIS : "";
		else if (depth === 0 || (closes && --depth === 0))
			text += part;
	}

	// A return type is a word of its own.
	const words = text.split(/(?<!operator|anonymous| as) (?!as )/);

	return words.findLast(word => word.includes(ELLIPSIS + ")")) ??
		words.findLast(word => word.includes(ELLIPSIS)) ?? name;
});

function fits(text, pixels) {
	return text.length * 3 < pixels && textWidth(text) <= pixels;
}

// The end of a stack or of a qualified name tells the most, so its first parts go first.
function fitParts(parts, pixels) {
	let fitted = parts.pop();

	while (parts.length > 0 &&
		fits((parts.length > 1 ? ELLIPSIS : "") + parts.at(-1) + fitted, pixels))
		fitted = parts.pop() + fitted;
	return parts.length > 0 && fits(ELLIPSIS + fitted, pixels) ? ELLIPSIS + fitted : fitted;
}

function fitName(name, pixels) {
	const short = fits(name, pixels) ? name : shortSymbol(name).replace(JVM_RETURN_TYPE, "");

	if (fits(short, pixels) || short.includes(" "))
		return short;
	return fitParts(short.replace(/[<(]\u2026[>)]?/g, "").split(AFTER_QUALIFIER), pixels);
}

function fitStack(frames, pixels) {
	const callers = frames.slice(0, -1).map(name => fitName(name, pixels / 2) + " > ");

	return fitParts([...callers, fitName(frames.at(-1), pixels)], pixels);
}

// Code without a symbol goes by its module, in brackets.
function codeName(symbol, module) {
	if (!module || (symbol && symbol !== UNKNOWN))
		return symbol;
	return symbol && !module.startsWith("[") ? `[${baseName(module)}]` : baseName(module);
}

// What a row or a function is called in a chart. Its argument maps keys to names.
function shortLabel({ symbol, module, ...others }, pixels) {
	const spellings = {
		source: baseName,
		time: name => name + " s",
		caller: name => "from " + fitName(name, pixels / 2)
	};
	const rest = Object.entries(others).map(([key, name]) => spellings[key]?.(name) ?? name);
	const parts = [codeName(symbol, module), ...rest].filter(Boolean);

	return parts.map(part => fitName(part, pixels / parts.length)).join(" ");
}

function namesTip(names) {
	return Object.values(names).reverse().map(
		(name, i) => element(i ? "p.faint" : "p.strong", name));
}

// Thread 9 sorts before thread 10.
function naturalKey(name) {
	return name.toLowerCase().replace(/(?<![.\d])\d+/g, digits => digits.padStart(20, "0"));
}

// A test of one [key, name]. Only a word with a slash sees directories.
function wordTest(word) {
	const inModule = /^module:(?!:)/.test(word), wanted = inModule ? word.slice(7) : word;
	const holds = remembering(name => name.toLowerCase().includes(wanted));

	return ([key, name], alone) => (alone || (key === "module") === inModule) &&
		holds(PATH_KEYS.includes(key) && !wanted.includes("/") ? baseName(name) : name);
}

// A test of whether some [key, name] holds each word. A module that comes with another name is
// searched only by a word such as "module:libc".
const searchFor = remembering(search => {
	const tests = search.toLowerCase().split(/\s+/).filter(Boolean).map(wordTest);

	return entries => tests.every(test =>
		entries.some(entry => test(entry, entries.length === 1 && entry[0] === "module")));
});
