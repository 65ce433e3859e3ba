# tests/fuzz/run builds the targets with clang. This keeps them compiling, and lets them be linted.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(fuzz_targets OBJECT ${sources})
target_link_libraries(fuzz_targets PRIVATE gangway_compiler PkgConfig::ZLIB)
