# What the examples share. Each gives `all`, which reads $(DATA), and `recordings`, which fills
# build/recording/.
#
#   make          the reports, in build/
#   make record   record on this machine; from then on, make reads these recordings
#   make clean    remove build/, and so go back to the recordings kept in data/

SHELL = bash
.SHELLFLAGS = -e -o pipefail -c
.DEFAULT_GOAL = all
.DELETE_ON_ERROR:
.PHONY: all record recordings empty-recording clean

# Text would take the width of whichever terminal make ran in.
unexport COLUMNS

CFLAGS = -O2 -g
DATA = $(if $(wildcard build/data),build/data,data)

# Recordings made at the same time would disturb each other.
ifneq ($(filter record,$(MAKECMDGOALS)),)
.NOTPARALLEL:
DATA = build/data
endif

# $(call sample,NAME,COMMAND) records NAME.txt.zst. cpu-clock:u needs neither hardware counters nor
# root, and -N keeps perf from copying the programs to ~/.debug.
PERF_FLAGS = -F 2000
define sample
perf record -q -N -e cpu-clock:u $(PERF_FLAGS) -o build/perf.data -- $(2) >/dev/null; \
perf script -i build/perf.data --no-inline --show-lost-events | zstd -19 >build/recording/$(1).txt.zst; \
rm build/perf.data
endef

# Only a whole set replaces the last one, so that old and new recordings never mix.
record: empty-recording recordings
	rm -rf build/data
	mv build/recording build/data

empty-recording:
	rm -rf build/recording
	mkdir -p build/recording

build:
	mkdir -p $@

clean:
	rm -rf build
