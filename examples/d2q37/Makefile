# make            builds d2q37, with explicit data
# make stages     builds stage0 to stage3, the steps of the port under -gpu=managed
# make d2q37-mpi  builds it for MPI
# make serial     builds it with no OpenACC

GWC ?= $(or $(abspath $(wildcard ../../build/bin/gwc)),gwc)
MPICC ?= mpicc
ACC ?= -acc
CFLAGS ?= -O3 -march=native

shared = main.c flows.c kernels.c lattice.h flows.h ranks.h
build = $(CFLAGS) $(filter %.c,$^) -lm -o $@

.PHONY: stages clean

d2q37: $(shared) one_rank.c
	$(GWC) $(ACC) $(build)

stages: stage0 stage1 stage2 stage3

stage%: $(shared) one_rank.c
	$(GWC) $(ACC) -gpu=managed -DSTAGE=$* $(build)

d2q37-mpi: $(shared) mpi_ranks.c
	OMPI_CC=$(GWC) MPICH_CC=$(GWC) $(MPICC) $(ACC) $(build)

serial: $(shared) one_rank.c
	$(GWC) $(build)

clean:
	rm -f d2q37 stage[0-3] d2q37-mpi serial
