# tests/fuzz/run builds the targets with clang. This keeps them compiling, lets them be linted, and
# gives those that have findings a program that replays them.
add_library(fuzz_targets OBJECT directive.c mutator.c options.c rounds.c)
target_link_libraries(fuzz_targets PRIVATE gangway_compiler)
foreach(target fortran module)
    add_executable(replay_${target} ${target}.c replay.c)
    target_link_libraries(replay_${target} PRIVATE ${components})
    target_link_options(replay_${target} PRIVATE LINKER:--as-needed)
endforeach()
