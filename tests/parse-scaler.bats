#!/usr/bin/env bats

load common

FOLDER=$ROOT/examples/data/scalerdata_1
THREAD=copy/threadTiming_140250124951616.bin

fresh_copy() {
	rm -rf copy && cp -r "$FOLDER" copy && chmod -R u+w copy
}

# poke FILE OFFSET BYTES: overwrites them in a fresh copy of the folder.
poke() {
	fresh_copy
	printf %b "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

@test "every call is given with its thread, caller, callee and cycles" {
	same "$(tail -n +2 "$DATA/scaler/calls.expected.tsv" | sort)" \
		"$(parse-scaler "$FOLDER" | export-runs -f jsonl |
			jq -r '[.thread, .stack[0].module, .module, .symbol, .values.calls, .values.cycles] | @tsv' | sort)"
}

@test "a library's calls of itself count for the function but not for the module" {
	parse-scaler "$FOLDER/" >calls.prs
	summarize -f json -m calls calls.prs |
		holds '.cells[] | select(.symbol == "crc32_z") | [.run, .value] == ["scalerdata_1", 180000]'
	summarize -f json -m calls,cycles --by module calls.prs |
		holds '[.cells[] | select(.module | test("libz")).value] == [180000, 8928351]'
}

@test "a missing file is named" {
	for file in fileName.txt symbolInfo.txt realFileId.bin threadTiming_; do
		fresh_copy && rm "copy/$file"*
		refuses "$file" parse-scaler copy
	done
	refuses "expected the folder that Scaler wrote" parse-scaler "$FOLDER/symbolInfo.txt"
}

@test "another version's layout is refused" {
	poke "$THREAD" 16 '\0' && refuses "lacks its magic byte" parse-scaler copy
	poke "$THREAD" 24 '\060' && refuses "expected elements of 40 bytes, found 48" parse-scaler copy
	# Version 0.2.1 has the count, here 7,000, in second place.
	poke "$THREAD" 56 '\130\033' && refuses "Scaler 0.2.1 or earlier" parse-scaler copy
	poke copy/symbolInfo.txt 0 'name' && refuses "symbolInfo.txt:1: expected funcName," parse-scaler copy
}

@test "files that are cut, or that disagree, are refused" {
	fresh_copy && truncate -s -1 "$THREAD" && refuses "$THREAD: the file is cut short" parse-scaler copy
	fresh_copy && echo >>copy/realFileId.bin && refuses "after the last element" parse-scaler copy
	fresh_copy && sed -i 2d copy/symbolInfo.txt &&
		refuses "it has 51 elements, but symbolInfo.txt has 50 rows" parse-scaler copy
	poke copy/realFileId.bin 24 '\011' && refuses "'free' is in file 9" parse-scaler copy
}

@test "a callee outside every file has no module, and a path may hold a comma" {
	poke copy/realFileId.bin 24 '\377\377\377\377\377\377\377\377'
	sed -i 's|/opt/app/app|/opt/a,b|; s/$/\r/' copy/fileName.txt
	parse-scaler copy | export-runs -f jsonl | jq -s . |
		holds '.[0] | [.symbol, .module, .stack[0].module] == ["free", null, "/opt/a,b"]'
}

@test "a list of files that is cut inside its last name is refused" {
	fresh_copy && truncate -s -4 copy/fileName.txt
	refuses "the file is cut short in '" parse-scaler copy
}

@test "a FIFO in place of a file is refused, not waited for" {
	for file in copy/{fileName.txt,symbolInfo.txt,realFileId.bin} "$THREAD"; do
		fresh_copy && rm "$file" && mkfifo "$file"
		refuses "$file: is not a regular file" timeout 20 parse-scaler copy
	done
	refuses "is not a regular file" timeout 20 join-runs copy </dev/null
}
