#!/bin/bash
# Record the workloads that call estimates are judged on.
#
# usage: record.sh OUTDIR [NAME...]
#
# For each NAME (by default, all of split.tsv) this writes
#   OUTDIR/NAME.txt.zst        perf script text: 4 kHz over eight executions
#   OUTDIR/NAME.callgrind.zst  exact calls over one execution
#
# split.tsv says what each is for: the estimator was chosen on "tuning" and
# judged on "held-out"; its interval was then widened and judged on "confirm".
#
# CALL_GRAPH=fp records frame-pointer stacks instead of DWARF ones.
#
# Debian packages: linux-perf valgrind zstd gcc g++ gfortran git grep
# guile-3.0 libarchive-tools libxml2-utils lua5.4 perl php-cli php-xml python3
# ruby sqlite3 tcl libcairo2-dev libexpat1-dev libgsl-dev libjansson-dev
# liblapack-dev libmpfr-dev libpcre2-dev zlib1g-dev binutils gawk xmlstarlet
set -euo pipefail
export LC_ALL=C

here=$(cd "$(dirname "$0")" && pwd)
src=$here/workloads

# rows COUNT: print an XML document of that many lines.
rows() {
	awk -v count="$1" 'BEGIN {
		print "<all>"
		for (i = 0; i < count; i++)
			printf "<row id=\"%d\"><v>item %d</v></row>\n", i, i * 7919 % 10007
		print "</all>"
	}'
}

# prepare NAME: make its inputs in the current directory and set cmd.
prepare() {
	cmd=("./$1")
	case $1 in
	bignum) cc -O2 -o "$1" "$src/$1.c" -lmpfr -lgmp ;;
	callbacks) cc -O2 -o "$1" "$src/$1.c" -lexpat -lpcre2-8 ;;
	draw) cc -O2 -o "$1" "$src/$1.c" -lcairo -lm ;;
	integrate) cc -O2 -o "$1" "$src/$1.c" -lgsl -lgslcblas -lm ;;
	json) cc -O2 -o "$1" "$src/$1.c" -ljansson -lz ;;
	threads) cc -O2 -pthread -o "$1" "$src/$1.c" -lz -lm ;;
	words) c++ -O2 -o "$1" "$src/$1.cc" ;;
	solve) gfortran -O2 -o "$1" "$src/$1.f90" -llapack -lblas ;;
	decimals) cmd=(/usr/bin/python3 "$src/decimals.py") ;;
	guile) cmd=(guile-3.0 --no-auto-compile "$src/powers.scm") ;;
	lua) cmd=(lua5.4 "$src/orbit.lua") ;;
	perl) cmd=(perl "$src/text.pl") ;;
	php) cmd=(php -d pcre.jit=0 "$src/page.php") ;;
	ruby) cmd=(ruby --disable-gems "$src/records.rb") ;;
	sqlite) cmd=(sqlite3 :memory: ".read '$src/query.sql'") ;;
	tcl) cmd=(tclsh "$src/lists.tcl") ;;
	xmllint)
		rows 100000 >rows.xml
		cmd=(xmllint --xpath '//row[@id mod 3 = 0]/v' rows.xml)
		;;
	grep)
		rows 1000000 >rows.xml
		cmd=(grep -nP 'item \d*[1-5]<' rows.xml)
		;;
	bsdtar)
		mkdir files
		rows 80000 | split -l 10 -a 4 - files/
		tar -cf files.tar files
		cmd=(bsdtar -czf - --format pax @files.tar @files.tar @files.tar)
		;;
	git)
		git init -q .
		rows 200000 | split -l 20 -a 4 - part-
		git add .
		cmd=(git grep --threads 1 --cached -nP 'item \d*7<')
		;;
	import)
		seq 120000 | sed 's/.*/&,name &,&.5/' >rows.csv
		cmd=(sqlite3 -json :memory: 'CREATE TABLE t(a, b, c)'
			'.import --csv rows.csv t' 'SELECT *, exp(1.0 / c) FROM t')
		;;
	xmlstarlet)
		rows 50000 >rows.xml
		cmd=(xmlstarlet sel -t -m //row -s D:T:- v -v '@id * 2' -n rows.xml)
		;;
	nm) cmd=(nm -C "$(c++ -print-file-name=libstdc++.a)" --quiet) ;;
	objdump) cmd=(objdump -d "$(cc -print-file-name=libm.so.6)") ;;
	precise)
		cmd=(gawk -M -v PREC=200
			'BEGIN { for (i = 1; i < 300000; i++) s += sqrt(i) / i; print s }')
		;;
	*)
		echo "record.sh: no workload named '$1'" >&2
		exit 2
		;;
	esac
}

# record NAME: sample cmd, then count its calls.
record() {
	# shellcheck disable=SC2016 # the inner shell expands "$@"
	perf record -q -e cpu-clock -F 4000 --call-graph "${CALL_GRAPH:-dwarf}" \
		--no-buildid-cache -o "$scratch/perf.data" -- \
		bash -ec 'for _ in {1..8}; do "$@"; done >output' bash "${cmd[@]}"
	perf script --no-inline -i "$scratch/perf.data" |
		zstd -qf -o "$out/$1.txt.zst"
	valgrind -q --tool=callgrind --compress-strings=no --compress-pos=no \
		--callgrind-out-file="$scratch/callgrind" "${cmd[@]}" >output
	zstd -qf -o "$out/$1.callgrind.zst" "$scratch/callgrind"
}

if (($# == 0)); then
	echo "usage: record.sh OUTDIR [NAME...]" >&2
	exit 2
fi
mkdir -p "$1"
out=$(cd "$1" && pwd)
shift
names=("$@")
if ((${#names[@]} == 0)); then
	mapfile -t names < <(tail -n +2 "$here/split.tsv" | cut -f 1)
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
for name in "${names[@]}"; do
	echo "recording $name" >&2
	cd "$(mktemp -d -p "$scratch")"
	prepare "$name"
	record "$name"
done
