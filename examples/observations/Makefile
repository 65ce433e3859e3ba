# make          builds observations, with OpenACC
# make serial   builds it with none

GWFORTRAN ?= $(or $(abspath $(wildcard ../../build/bin/gwfortran)),gwfortran)
ACC ?= -acc
FFLAGS ?= -O3 -march=native

sources = ../support/console.f90 boxes.f90 search.f90 observations.F90

# The programs have modules of the same names.
.NOTPARALLEL:
.PHONY: clean

observations: $(sources)
	$(GWFORTRAN) $(ACC) -gpu=deepcopy,pinned $(FFLAGS) $^ -o $@

serial: $(sources)
	$(GWFORTRAN) $(FFLAGS) $^ -o $@

clean:
	rm -f observations serial *.mod
