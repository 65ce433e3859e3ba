# make          builds into build/
# make demo     installs what is missing, builds, and runs the Laplace example
# make test     installs what is missing, builds, and runs all tests
# make bench    the same for the benchmarks
# make install  builds, and installs under PREFIX
# make package  builds a tarball and a .deb in build/packages/

JOBS ?= $(shell nproc)
PREFIX ?= /usr/local
MAKEFLAGS += --no-print-directory

.PHONY: all setup demo test bench install package clean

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
	@scripts/install-packages libopenmpi-dev openmpi-bin gdb ninja-build autoconf
	@ctest --test-dir build --parallel $(JOBS) --output-on-failure --label-regex unit
	@tests/run

bench: setup
	@bench/run.sh

install: all
	@cmake --install build --prefix "$(PREFIX)"
	@scripts/install-nvrtc "$(PREFIX)" || echo "Going on without NVRTC: run gwinfo --install-nvrtc."

package: all
	@cpack --config build/CPackConfig.cmake

clean:
	rm -rf build
