// The programs spell every figure of a table. Only the sums that depend on a search, a zoom or a
// selection are spelled here, in the notations that figure.c chose for their metric.

const DOT = " \u00b7 ";
const ARROW = " \u2192 ";

function real(datum) {
	return Number(datum ?? NaN);
}

// With thousands marks. An exact half is rounded to even, as printf does.
function fixed(x, decimals = 0) {
	const exact = x.toFixed(decimals + 25), cut = exact.slice(0, -25).replace(/\.$/, "");
	const text = /[02468]\.?50{24}$/.test(exact) ? cut : x.toFixed(decimals);

	return text.replace(/\d+/, whole => whole.replace(/\B(?=(\d{3})+$)/g, ","));
}

// As printf's %.3g, for a number below 1.
function threeDigits(x) {
	const rounded = Number(x.toPrecision(3));

	return Math.abs(rounded) < 1e-4 ? rounded.toExponential().replace(/-(?=\d$)/, "-0") : rounded;
}

function formatValue(value, { factor, notations }) {
	if (isNaN(value))
		return "NA";

	const { unit, scale, twoDecimalsBelow, oneDecimalBelow, bareWhole } =
		notations.findLast(each => Math.abs(value) * factor >= each.scale) ?? notations[0];
	const x = (value * factor) / scale, size = Math.abs(x);
	const decimals =
		bareWhole && x % 1 === 0 ? 0 : (size < twoDecimalsBelow) + (size < oneDecimalBelow);
	const small = x && size < 1 && (unit || Number(x.toFixed(2)) !== Number(x.toPrecision(9)));

	return `${small ? threeDigits(x) : fixed(x, decimals)} ${x ? unit : ""}`.trim();
}

function formatPercent(fraction, decimals = 2) {
	return isFinite(fraction) ? fixed(100 * fraction, decimals) + "%" : "";
}

function formatChange(fraction) {
	if (!isFinite(fraction))
		return isNaN(fraction) ? "" : "new";
	if (fraction >= 9)
		return fixed(1 + fraction) + "\u00d7";
	return Math.abs(fraction) < 0.0005 ? "0.0%" : signed(fraction, size => formatPercent(size, 1));
}

function signed(number, spell) {
	return (number > 0 ? "+" : number < 0 ? "-" : "") + spell(Math.abs(number));
}

// So that a line does not break between a number and its unit.
function keepUnits(text) {
	return text.replace(/(?<=\d) (?=[nmu]?s\b|[kKMGT]?i?B\b)/g, "\u00a0");
}

function firstWord(text) {
	return text.split(" ")[0];
}

function counted(count, noun) {
	return `${fixed(count)} ${noun}${count === 1 ? "" : noun.endsWith("s") ? "es" : "s"}`;
}
