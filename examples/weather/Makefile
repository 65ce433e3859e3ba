# make                      builds weather, with OpenACC
# make weather-concurrent   builds it with do concurrent, and no data directives
# make serial               builds it with neither

GWFORTRAN ?= $(or $(abspath $(wildcard ../../build/bin/gwfortran)),gwfortran)
ACC ?= -acc
STDPAR ?= -stdpar
FFLAGS ?= -O3 -march=native

shared = ../support/console.f90 atmosphere.f90

# The programs have modules of the same names.
.NOTPARALLEL:
.PHONY: clean

weather: $(shared) dynamics_openacc.f90 weather.f90
	$(GWFORTRAN) $(ACC) $(FFLAGS) $^ -o $@

weather-concurrent: $(shared) dynamics_concurrent.f90 weather.f90
	$(GWFORTRAN) $(STDPAR) $(FFLAGS) $^ -o $@

serial: $(shared) dynamics_openacc.f90 weather.f90
	$(GWFORTRAN) $(FFLAGS) $^ -o $@

clean:
	rm -f weather weather-concurrent serial *.mod
