# make [GENERATION=80] [NVCC=PATH]     builds the example
# make run                             also runs it

GENERATION ?= 90
GWC ?= $(or $(abspath $(wildcard ../../build/bin/gwc)),gwc)
NVCC ?= nvcc

.PHONY: run clean

# nvcc's objects need the C++ library.
interoperation: main.o clamp.o
	$(GWC) $^ -cudalib=cublas -lstdc++ $(LDFLAGS) -o $@

main.o: main.c clamp.h
	$(GWC) -acc -gpu=cc$(GENERATION) -cuda -O2 -Wall -c $< -o $@

clamp.o: clamp.cu clamp.h
	$(NVCC) -arch=sm_$(GENERATION) -O2 -c $< -o $@

run: interoperation
	./interoperation

clean:
	rm -f interoperation main.o clamp.o
