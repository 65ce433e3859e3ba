# The generator of random programs, and the harness that is linked with them.
file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/harness\\.c$")
add_executable(generate ${sources})
target_link_libraries(generate PRIVATE gangway_support)
add_library(harness STATIC harness.c)
set_target_properties(harness PROPERTIES POSITION_INDEPENDENT_CODE ON
                      ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
