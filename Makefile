# make          builds into build/
# make demo     installs what is missing, builds, and runs the Laplace example
# make test     installs what is missing, builds, and runs all tests
# make bench    the same for the benchmarks

JOBS ?= $(shell nproc)
MAKEFLAGS += --no-print-directory

.PHONY: all setup demo test bench clean

all: build/CMakeFiles/cmake.check_cache
	@cmake --build build --parallel $(JOBS)

build/CMakeFiles/cmake.check_cache:
	cmake -S . -B build -DCMAKE_RULE_MESSAGES=OFF -DCMAKE_TARGET_MESSAGES=OFF || { rm -f $@; false; }

setup:
	@scripts/install-packages
	@$(MAKE) all
	@scripts/install-nvrtc || echo "Going on without NVRTC: programs are built for the CPU only."

demo: setup
	@scripts/demo

test: setup
	@ctest --test-dir build --parallel $(JOBS) --output-on-failure --label-regex unit
	@tests/run

bench: setup
	@bench/run.sh

clean:
	rm -rf build
