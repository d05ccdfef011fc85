// Figures as the text format spells them, in no locale. What cannot be had is NaN.

const DOT = " \u00b7 ";

function real(datum) {
	return datum === null || datum === undefined ? NaN : Number(datum);
}

function grouped(digits) {
	return digits.replace(/\d+/, whole => whole.replace(/\B(?=(\d{3})+$)/g, ","));
}

// A string is a count too large for a double. `whole` rounds a mean of counts.
function formatNumber(datum, whole = true) {
	const x = real(datum), size = Math.abs(x);

	if (isNaN(x))
		return "NA";
	if (typeof datum === "string")
		return grouped(datum);
	if (size >= 1e19 || (size > 0 && size < 1 && Number(x.toFixed(2)) !== x))
		return size < 1 ? String(Number(x.toPrecision(3))) : x.toPrecision(3);
	return grouped(x.toFixed(size >= 1e5 || (whole && (size >= 100 || x % 1 === 0)) ? 0 : 2));
}

function formatPercent(fraction, digits = 2) {
	return isNaN(fraction) ? "" : (100 * fraction).toFixed(digits) + "%";
}

function formatChange(fraction) {
	if (Math.abs(fraction) === Infinity)
		return "new";
	if (Math.abs(fraction) >= 100)
		return Number((1 + fraction).toPrecision(3)) + "x";
	return (fraction >= 0 ? "+" : "") + formatPercent(fraction, 1);
}

function formatNetChange(cell) {
	const margin = 50 * (cell.netHigh - cell.netLow);

	return formatChange(cell.net) + (margin > 0 ? " \u00b1" + margin.toFixed(1) : "");
}

function formatShareInterval(cell) {
	return isNaN(cell.low) ? ""
		: (100 * cell.low).toFixed(1) + "\u2013" + formatPercent(cell.high, 1);
}

function formatVerdict(cell) {
	const more = cell.needed === report.mostRepeats ? "+" : "";

	return cell.verdict + (cell.needed ? ` (need ${cell.needed}${more})` : "");
}

function counted(count, noun) {
	return `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}

function baseName(path) {
	return path.slice(path.lastIndexOf("/") + 1) || path;
}
