#!/usr/bin/env bats
load common

EXAMPLES=$ROOT/examples/data

# browse STEPS [CHROMIUM-OPTION...] < PAGE: performs JavaScript steps on the page, with the help of
# tests/html/reader.js, and prints what they say. Any message on the page's console is a failure.
browse() {
	local options=(--headless --disable-gpu --disable-quic --no-first-run --disable-sync
		--disable-background-networking --disable-component-update --enable-logging=stderr
		--window-size='1200,800' --user-data-dir="$PWD/chromium" "${@:2}") said
	[ "$(id -u)" -ne 0 ] || options+=(--no-sandbox)
	{
		cat
		printf '<script>%s\nperform(() => { %s });</script>\n' "$(<"$ROOT/tests/html/reader.js")" "$1"
	} >driven.html
	chromium "${options[@]}" --dump-dom "file://$PWD/driven.html" >dom.html 2>browser.log
	! grep ':CONSOLE' browser.log || return
	said=$(sed -n 's/^said://p' dom.html)
	printf '%b\n' "${said//%/\\x}"
}

# shows STEPS [CHROMIUM-OPTION...] < EXPECTED: the steps say this of page.html.
shows() {
	need_program chromium
	same "$(cat)" "$(browse "$@" <page.html)"
}

page() {
	summarize --format html "$@" >page.html
}

# sample PERIOD FRAME...: a sample as perf script prints it. Frames are SYMBOL@MODULE, leaf first.
sample() {
	local frame
	echo "app 7 1.000000: $1 ${EVENT:-cycles}:"
	for frame in "${@:2}"; do
		printf '\t1000 %s (%s)\n' "${frame%@*}" "${frame##*@}"
	done
	echo
}

old_run() {
	{
		sample 600 parse@/bin/app main@/bin/app
		sample 300 sqrt@/lib/libm.so solve@/bin/app main@/bin/app
		sample 100 solve@/bin/app main@/bin/app
	} | parse-perf --run old "$@"
}

new_run() {
	{
		sample 400 parse@/bin/app main@/bin/app
		sample 1200 sqrt@/lib/libm.so solve@/bin/app main@/bin/app
		sample 100 solve@/bin/app main@/bin/app
		sample 300 log@/lib/libm.so main@/bin/app
	} | parse-perf --run new "$@"
}

two_runs() {
	{ old_run && new_run; } | join-runs
}

repeats() {
	local run i
	for run in old new; do
		for i in 1 2 3; do
			parse-perf --run "$run" "$EXAMPLES/$run-$i.txt.zst"
		done
	done | join-runs
}

@test "the page is the same bytes in any locale and time zone, and refers to nothing outside" {
	repeats >runs.prs
	page runs.prs
	LC_ALL=de_DE.UTF-8 TZ=Asia/Tokyo summarize --format html runs.prs | cmp - page.html
	grep -q "Content-Security-Policy\" content=\"default-src 'none';" page.html
	run ! grep -E 'https?:|src=|href=|url\(|@import' page.html
}

@test "one run shows its rows, total, modules and origin" {
	old_run | page
	shows 'sayRows(); sayTexts("#rows tfoot td"); sayTexts("#shares .stack span, #shares li");
		sayRows("origins"); say(all("#choices select").length)' <<-'END'
		app|parse|600|60.00%
		libm.so|sqrt|300|30.00%
		app|solve|100|10.00%
		|total|1,000|
		70.0%|30.0%|app|libm.so
		old|perf|complete|0|0
		0
	END
}

@test "a column sorts one way, then the other, then back" {
	two_runs | page
	shows 'for (const label of ["symbol", "symbol", "symbol", "change", "change"]) {
		click("th button", label); sayTexts("tbody .main"); }
		sayTexts("[aria-sort=ascending]")' <<-'END'
		log|parse|solve|sqrt
		sqrt|solve|parse|log
		sqrt|log|parse|solve
		log|sqrt|solve|parse
		parse|solve|sqrt|log
		change
	END
}

@test "the search and the module filter narrow the rows together, and outlast a new baseline" {
	two_runs | page
	shows 'const list = () => sayTexts("tbody .main, #rows .status");
		searchFor("S"); list(); searchFor("bin SOL"); list(); searchFor("l");
		pick("module", "/lib/libm.so"); list(); pick("baseline", "new"); list();
		searchFor(".*"); list()' <<-'END'
		sqrt|log|parse|solve|4 rows
		solve|1 of 4 rows
		sqrt|log|2 of 4 rows
		sqrt|log|2 of 4 rows
		0 of 4 rows
	END
}

@test "another baseline gives the figures that --baseline gives" {
	two_runs >runs.prs
	page runs.prs
	shows 'sayRows(); pick("baseline", "new"); sayRows()' <<-'END'
		libm.so|sqrt|300|30.00%|1,200|60.00%|30.00%|+300.0%
		libm.so|log|0|0.00%|300|15.00%|15.00%|new
		app|parse|600|60.00%|400|20.00%|40.00%|-33.3%
		app|solve|100|10.00%|100|5.00%|5.00%|+0.0%
		libm.so|sqrt|1,200|60.00%|300|30.00%|30.00%|-75.0%
		libm.so|log|300|15.00%|0|0.00%|15.00%|-100.0%
		app|parse|400|20.00%|600|60.00%|40.00%|+50.0%
		app|solve|100|5.00%|100|10.00%|5.00%|+0.0%
	END
	browse 'pick("baseline", "new"); sayRows()' <page.html >picked
	page --baseline new runs.prs
	shows 'sayRows()' <picked
}

@test "repeats show the intervals and verdicts of the text format" {
	repeats >runs.prs
	page runs.prs
	read -ra words < <(COLUMNS=200 summarize runs.prs | grep stage03 | sed 's/+-/±/')
	shows 'say(...[...one("#rows tbody tr").cells].slice(1).map(cell => cell.textContent));
		sayTexts("#comparison .line:has(.bad) > span")' <<-END
		${words[*]:1}
		stage03 app|${words[-3]} ${words[-2]}|worse
	END
}

@test "check-runs puts its verdict first, and no verdict survives another baseline" {
	repeats >runs.prs
	run -1 check-runs --format html runs.prs
	echo "$output" >page.html
	shows 'const judged = () => /worse|unsure|FAILED|misplaced|\u00b1/.test(one("main").innerText);
		sayTexts("main > section:first-of-type h2"); sayTexts("#gate tr:has(.bad) .word");
		say(judged()); pick("baseline", "new"); say(judged(), all(".whisker, .bad, .good").length);
		pick("baseline", "old"); say(judged())' <<-END
		$(check-runs runs.prs | grep FAILED)
		/opt/app/app|stage03|new|worse
		true
		false 0
		true
	END
}

@test "two tools show labelled estimates, their intervals, disagreement and unmatched rows" {
	parse-perf "$EXAMPLES/script.txt.zst" | join-runs "$EXAMPLES/scaler.csv" >runs.prs
	page runs.prs
	shows 'sayTexts("#rows th button"); say(all("#comparison .bar .whisker").length);
		say(one("#comparison .note").textContent.split(" ").at(-1));
		say(...all("#unmatched tbody .main").map(cell => cell.textContent))' <<-END
		module|calls|share|est. calls|share|95% interval|diff
		5
		$(summarize runs.prs | grep -o 'misplaced [0-9.%]*' | cut -d' ' -f2)
		$(summarize --format json runs.prs | jq -r '[.unmatched[].module] | join(" ")')
	END
}

@test "a missing value is NA and sorts last, and a huge count keeps every digit" {
	printf 'LibraryName,Count\na.so,9007199254740993\nb.so,7\nc.so,9\n' >a.csv
	printf 'LibraryName,Count\na.so,9007199254740995\nd.so,8\n' >b.csv
	join-runs a.csv b.csv | page
	shows 'sayRows(); click("#unmatched th button", "calls"); sayRows("unmatched");
		click("#unmatched th button", "calls"); sayRows("unmatched")' <<-'END'
		a.so|9,007,199,254,740,993|100.00%|9,007,199,254,740,995|100.00%|0.00%|+0.0%
		c.so|9|NA
		b.so|7|NA
		d.so|NA|8
		b.so|7|NA
		c.so|9|NA
		d.so|NA|8
	END
}

@test "without keys, the metrics are the rows" {
	two_runs | page --by total --metric period,samples
	shows 'sayRows(); say(one("#shares").hidden)' <<-'END'
		period|1,000|2,000|+100.0%
		samples|3|4|+33.3%
		true
	END
}

@test "the reader can choose the metric, and shares that overlap are not stacked" {
	old_run | page --metric period,inclusive
	shows 'say(one("#shares").hidden); pick("metric", "inclusive"); sayRows("rows", 2);
		say(one("#shares").hidden)' <<-'END'
		false
		app|main|1,000|100.00%
		app|parse|600|60.00%
		true
	END
}

@test "six runs stand side by side, and any two can be compared" {
	for run in a b c d e; do old_run --run "$run"; done >runs.prs
	new_run --run f >>runs.prs
	join-runs <runs.prs | page
	shows 'pick("baseline", "c"); pick("compare", "f"); sayTexts("#rows .run span");
		sayTexts("#flame h2"); sayTexts("#comparison .line:first-child > span")' <<-'END'
		c|a|b|d|e|f
		Stacks of c and f, by period
		parse app|60.0% → 20.0%
	END
}

@test "the overview leads to each benchmark and event, with its own stacks" {
	{
		old_run --bench x && EVENT=misses old_run --bench y
		new_run --bench x && EVENT=misses old_run --bench y --run new
	} | join-runs | page
	shows 'sayRows("overview"); click(".link", "y"); sayTexts("h1")' <<-'END'
		new|old|period|2|+41.4%|11.25%|40.00%|22.50%
		x|new|old|est. period|2,000|+100.0%|22.50%|40.00%|45.00%
		y|new|old|est. period|1,000|+0.0%|0.00%|0.00%|0.00%
		y: period by module and symbol, event misses
	END
	{ sample 5 f@/app main@/app && EVENT=misses sample 9 g@/app main@/app; } | parse-perf | page
	shows 'sayFrames(); pick("table", "misses"); sayFrames(); sayRows()' <<-'END'
		all:100 f:100 main:100
		all:100 g:100 main:100
		app|g|9|100.00%
	END
}

@test "the flame graph shows which shares grew, zooms, and follows the baseline" {
	two_runs | page
	shows 'pick("widths", "new"); sayFrames(); click(".frame", "solve"); sayFrames();
		sayTexts("#flame .status"); one("#reset-zoom").click(); pick("widths", "old"); sayFrames();
		pick("baseline", "new"); pick("widths", "old"); sayFrames()' <<-'END'
		all:100 log:15:grew main:100 parse:20:shrank solve:65:grew sqrt:60:grew
		all:100 main:100 solve:100:grew sqrt:92:grew
		old 40.00% → new 65.00% · solve · /bin/app
		all:100 main:100 parse:60:shrank solve:40:grew sqrt:30:grew
		all:100 main:100 parse:60:grew solve:40:shrank sqrt:30:shrank
	END
}

@test "the keyboard moves through frames and rows" {
	old_run | page
	shows 'press("#flame .scroller", "ArrowDown", "ArrowDown", "ArrowRight", "Enter"); sayFrames();
		press("#flame .scroller", "Escape"); sayFrames();
		press("#rows .scroller", "ArrowDown", "ArrowDown"); sayTexts("#rows .status")' <<-'END'
		all:100 main:100 solve:100 sqrt:75
		all:100 main:100 parse:60 solve:40 sqrt:30
		/lib/libm.so · sqrt
	END
}

@test "of 50,000 rows few are in the document, all can be reached, and narrow frames are left out" {
	awk 'BEGIN { for (i = 1; i <= 50000; i++)
		printf "app 7 1.000000: %d cycles:\n\t10 f%d (/app)\n\t20 main (/app)\n\n", i, i }' |
		parse-perf | page
	[ "$(wc -c <page.html)" -lt 1500000 ]
	shows 'say(all("#rows tr").length < 100); scrollRows(28 * 25000);
		const { top } = one("#rows thead").getBoundingClientRect();
		sayTexts("[aria-rowindex=\"25003\"] .main");
		say(one("[aria-rowindex=\"25003\"]").getBoundingClientRect().top - top);
		scrollRows(1e9); sayTexts("#rows tbody tr:last-child .main");
		searchFor("f31415"); sayRows(); sayFrames();
		say(one("#flame .note").textContent.match(/[\d,]+ frames/))' <<-'END'
		true
		f25000
		56
		f1
		app|f31415|31,415|0.00%
		all:100 main:100
		50,000 frames
	END
}

@test "--top keeps the whole total, and says what it left out" {
	old_run | page --top 1
	shows 'sayRows(); sayTexts("#rows tfoot .number, #rows .status + .note, #shares li")' <<-'END'
		app|parse|600|60.00%
		app|other|1,000||--top left out 2 rows.
	END
}

@test "hostile names stay text" {
	local markup='<img src=x onerror=alert(1)></script><!--<script>'
	for run in "$markup" other; do
		{
			sample 4 "$markup@/$markup" main@/app
			sample 3 '=1+2@/app' main@/app
			sample 2 'a|b"\@/app' main@/app
			sample 1 $'\e[31m\xff\xe2\x80\xaez@/app' main@/app
		} | parse-perf --run "$run" --bench "$markup"
	done | join-runs | check-runs --format html >page.html
	sed -n '/^<script id="data"/,/^<\/script>/p' page.html | sed '1d;$d' | holds '.gate.failed == false'
	shows 'sayTexts("tbody .main"); sayTexts("#choose-baseline option");
		say(all(".frame").filter(frame => frame.textContent.startsWith("<img")).length,
			document.title.startsWith("<img"), all("img").length, all("script").length)' <<-END
		$markup|=1+2|a|b"\\|\\x1b[31m\\xff\\xe2\\x80\\xaez
		$markup|other
		1 true 0 3
	END
}

@test "the page follows a dark theme, and fits a phone" {
	repeats | page
	shows 'say(getComputedStyle(document.body).backgroundColor);
		one("html").style.width = "360px"; say(one("body").scrollWidth)' \
		--blink-settings=preferredColorScheme=0 --window-size=500,800 <<-'END'
		rgb(16, 19, 24)
		360
	END
}

@test "a profile with no records gives a page with no rows" {
	old_run | filter-runs --symbol absent | page
	shows 'sayTexts("#rows .status"); say(one("#flame").hidden, one("#shares").hidden)' <<-'END'
		0 rows
		true true
	END
}
