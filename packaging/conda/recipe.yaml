# For rattler-build, with conda-forge as the channel. docs/install.md has the command.
package:
  name: gangway
  version: 0.1.0

source:
  path: ../..

build:
  number: 0
  skip: not (linux and x86_64)
  script: build.sh
  dynamic_linking:
    rpaths:
      - lib/
      - opt/gangway/lib/

requirements:
  build:
    # The oldest gfortran writes module files that all later ones read.
    - gcc_linux-64 12.*
    - gxx_linux-64 12.*
    - gfortran_linux-64 12.*
    - sysroot_linux-64 2.34.*
    - cmake >=3.20
    - make
    - pkg-config
  host:
    - clangdev 19.*
    - elfutils
    - glib
    - isl
    - jansson
    - zlib
    # Named by the pkg-config files of those above.
    - bzip2
    - expat
    - xz
    - zstd
  run:
    - gcc 12.*
    - gxx 12.*
    - gfortran 12.*
    - sysroot_linux-64 >=2.34 # programs link against a runtime that was built for it
    - libclang13 19.* # of the same release as the headers that are installed
    - cuda-nvrtc 12.9.*
    - libnvjitlink 12.9.*

tests:
  - script:
      - gwinfo --has-nvrtc
      - gwc -acc $PREFIX/opt/gangway/share/doc/gangway/examples/pi/pi.c -o pi && ./pi
      - gwfortran -acc $PREFIX/opt/gangway/share/doc/gangway/examples/pi/pi.f90 -o pi && ./pi

about:
  summary: OpenACC compiler and runtime for C, C++ and Fortran
  license: Apache-2.0 AND Apache-2.0 WITH LLVM-exception
  license_file: LICENSE
