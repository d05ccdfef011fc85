# Prints about mb megabytes of a ONE View compare page: four runs, C++ names, some cut and given
# whole in tooltips, and OpenMP bodies with their tables by source location.
function pick(list, count) {
	return list[1 + int(rand() * count)]
}

function emit(text) {
	print text
	size += length(text) + 1
}

function tip(text) {
	tips[tip_count] = text
	size += length(text) + 4
	return "<span class=\"tooltip-maqao\" title=\"\" tooltip_id=\"" tip_count++ "\" >"
}

function measure(row, run,    g) {
	for (g = 1; g <= group_count; g++)
		value[row, run, g] = g == 4 ? 1 + int(rand() * 96) : sprintf("%.2f", rand() ^ 8 * 20)
}

function flat_row(row, name, module,    g, run, text) {
	text = "<tr class=\"tr_data\"><td style=\"word-break: break-all;\">" name "</td><td>" module "</td>"
	for (g = 1; g <= group_count; g++)
		for (run = 1; run <= run_count; run++)
			text = text "<td class=\"centered met_" ids[g] " run" run "\" data-metric=\"" ids[g] \
				"\" data-run=\"" run "\">" ((row, run, g) in value ? value[row, run, g] : "NA") "</td>"
	emit(text "</tr>")
}

function source_table(body,    g, run, headings, cells) {
	for (run = 1; run <= run_count; run++) {
		measure(body "." run, run)
		headings = headings "<th>ASM Fct ID</th>"
		cells = cells "<td>" tip("main" outlined[run] body) body "</span></td>"
		for (g = 1; g <= group_count; g++) {
			headings = headings "<th>" groups[g] "</th>"
			cells = cells "<td>" value[body "." run, run, g] "</td>"
		}
	}
	emit("<h3><span>&#x25B6;</span>solver.c: " body * 12 "  -  1.00 %</h3><table id='fct_cmp_table'>")
	emit("<tr>" headings "</tr>\n<tr>" cells "</tr>\n</table>")
}

function flat_headings(    g, run, first, second) {
	for (g = 1; g <= group_count; g++) {
		first = first "<th colspan=\"0\">" groups[g] "</th>"
		for (run = 1; run <= run_count; run++)
			second = second "<th><span></span>" runs[run] "</th>"
	}
	emit("<table id=\"compared_functions_table\"><tr><th>Name</th><th>Module</th>" first "</tr>")
	emit("<tr>" second "</tr>")
}

function function_row(row,    name, n, run) {
	name = pick(words, word_count) "::" pick(words, word_count) "_" row "("
	for (n = int(rand() ^ 4 * 14); n > 0; n--)
		name = name "std::vector&lt;" pick(words, word_count) "&gt;&amp;, "
	name = name "int)"
	if (length(name) > 255)
		name = tip(name) substr(name, 1, 255) "...</span>"
	split("", value)
	for (run = 1; run <= run_count; run++)
		if (rand() < 0.8)
			measure(row, run)
	flat_row(row, name, pick(modules, module_count))
}

BEGIN {
	srand(1)
	tip_count = 0
	run_count = split("gcc_O2 gcc_O3 clang icx", runs, " ")
	split("._omp_fn. ._omp_fn.1000 .omp_outlined. .extracted.", outlined, " ")
	group_count = split("Coverage (%),Inc Time w.r.t. Wall Time (s),Max Inc. Time over Threads(s)," \
		"Nb Threads,Deviation (cov),Deviation (tps)", groups, ",")
	split("cov tps tps_th nth devc devt", ids, " ")
	word_count = split("mesh grid solve relax halo pack reduce flux cell matrix", words, " ")
	module_count = split("binary binary libmpi.so.12 libm.so.6 libc.so.6 kernel", modules, " ")

	emit("<!DOCTYPE html>\n<html><head><title>OV - Compare Functions</title></head><body>")
	for (bodies = 0; size < mb * 10000; )
		source_table(++bodies)
	flat_headings()
	for (body = 1; body <= bodies; body++)
		for (r = 1; r <= run_count; r++)
			flat_row(body "." r, "main" outlined[r] body, "binary")
	while (size < mb * 1000000)
		function_row(++rows)
	printf "</table>\n<script>\nvar tooltips_texts = ["
	for (i = 0; i < tip_count; i++)
		printf "%s'%s'", i ? ",\n" : "", tips[i]
	print "];\n</script>\n</body>\n</html>"
}
