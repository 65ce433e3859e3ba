# Builds the compiler into bin/, the runtime into lib/ and its headers into include/. Sources are
# found by pattern, so adding a file needs no change here.
cmake_minimum_required(VERSION 3.20)
project(Gangway VERSION 0.1.0 LANGUAGES C)

option(GANGWAY_WERROR "Treat warnings as errors" OFF)

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_C_COMPILER_LAUNCHER)
    set(CMAKE_C_COMPILER_LAUNCHER ${CCACHE})
endif()

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/components)

if(NOT CMAKE_BUILD_TYPE)
    add_compile_options(-O2 -g1)
endif()
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes
                    -Wmissing-prototypes -Wformat=2 -Wundef $<$<BOOL:${GANGWAY_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(OpenMP REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.68)
pkg_check_modules(ISL REQUIRED IMPORTED_TARGET isl)
list(FILTER ISL_INCLUDE_DIRS INCLUDE REGEX "^/") # some builds name a folder of their own source
set_target_properties(PkgConfig::ISL PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${ISL_INCLUDE_DIRS}")
pkg_check_modules(LIBELF REQUIRED IMPORTED_TARGET libelf)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)
include(cmake/libclang.cmake)

# ---- The runtime ----

file(GLOB_RECURSE runtime_sources CONFIGURE_DEPENDS runtime/*.c)
list(FILTER runtime_sources EXCLUDE REGEX "/runtime/(check/library|heap|mpi|start)/[^/]*$")
if(runtime_sources)
    add_library(gangway_runtime OBJECT ${runtime_sources})
    set_target_properties(gangway_runtime PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_include_directories(gangway_runtime PUBLIC runtime runtime/include)
    target_compile_options(gangway_runtime PRIVATE -fno-semantic-interposition)
    target_link_libraries(gangway_runtime PUBLIC OpenMP::OpenMP_C Threads::Threads
                          ${CMAKE_DL_LIBS} m)

    # The runtime stays loaded once its threads exist, even if the library that needed it goes.
    set(exports ${PROJECT_SOURCE_DIR}/cmake/runtime.map)
    add_library(gangway SHARED)
    target_link_libraries(gangway PRIVATE gangway_runtime)
    target_link_options(gangway PRIVATE LINKER:--version-script=${exports} LINKER:--no-undefined
                        LINKER:-z,nodelete)
    set_target_properties(gangway PROPERTIES SOVERSION 1 LINK_DEPENDS ${exports}
                          LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

    add_library(gangway_static STATIC $<TARGET_OBJECTS:gangway_runtime>)
    set_target_properties(gangway_static PROPERTIES OUTPUT_NAME gangway
                          ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

    # What stands between a program and MPI. The next library holds the same code.
    file(GLOB mpi_sources CONFIGURE_DEPENDS runtime/mpi/*.c)
    add_library(gangway_mpi_wrappers OBJECT ${mpi_sources} runtime/heap/interpose.c)
    set_target_properties(gangway_mpi_wrappers PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_include_directories(gangway_mpi_wrappers PRIVATE runtime runtime/include)
    target_compile_options(gangway_mpi_wrappers PRIVATE -fvisibility=hidden)
    add_library(gangway_mpi SHARED $<TARGET_OBJECTS:gangway_mpi_wrappers>)
    target_link_libraries(gangway_mpi PRIVATE gangway Threads::Threads ${CMAKE_DL_LIBS})
    target_link_options(gangway_mpi PRIVATE LINKER:--no-undefined LINKER:-z,nodelete)
    set_target_properties(gangway_mpi PROPERTIES SOVERSION 1 INSTALL_RPATH $ORIGIN
                          LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
    add_library(gangway_mpi_stub SHARED runtime/start/mpi.c)
    target_link_options(gangway_mpi_stub PRIVATE LINKER:-soname,libgangway_mpi.so.1)
    set_target_properties(gangway_mpi_stub PROPERTIES NO_SONAME ON PREFIX ""
                          LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
    install(TARGETS gangway_mpi gangway_mpi_stub DESTINATION lib)

    # What -gpu=managed, pinned and deepcopy add: a library that replaces malloc, and an object.
    file(GLOB heap_sources CONFIGURE_DEPENDS runtime/heap/*.c)
    list(FILTER heap_sources EXCLUDE REGEX "/interpose\\.c$")
    add_library(gangway_heap SHARED ${heap_sources} $<TARGET_OBJECTS:gangway_mpi_wrappers>)
    target_include_directories(gangway_heap PRIVATE runtime runtime/include)
    target_compile_options(gangway_heap PRIVATE -fvisibility=hidden -fno-builtin-malloc
                           -U_FORTIFY_SOURCE)
    target_link_libraries(gangway_heap PRIVATE gangway Threads::Threads ${CMAKE_DL_LIBS})
    target_link_options(gangway_heap PRIVATE LINKER:--no-undefined LINKER:-z,nodelete,-z,now)
    set_target_properties(gangway_heap PROPERTIES SOVERSION 1 INSTALL_RPATH $ORIGIN
                          LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

    # What -acc=check adds: the hooks of host code. Its allocator's wrappers must end in jumps.
    pkg_check_modules(LIBDW REQUIRED IMPORTED_TARGET libdw)
    file(GLOB check_sources CONFIGURE_DEPENDS runtime/check/library/*.c)
    add_library(gangway_check SHARED ${check_sources} runtime/heap/interpose.c)
    target_include_directories(gangway_check PRIVATE runtime runtime/include)
    target_compile_options(gangway_check PRIVATE -fvisibility=hidden -O2 -U_FORTIFY_SOURCE)
    target_link_libraries(gangway_check PRIVATE gangway PkgConfig::LIBDW Threads::Threads atomic
                          ${CMAKE_DL_LIBS})
    target_link_options(gangway_check PRIVATE LINKER:--no-undefined LINKER:-z,nodelete,-z,now)
    set_target_properties(gangway_check PROPERTIES SOVERSION 1 INSTALL_RPATH $ORIGIN
                          LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
    install(TARGETS gangway_check DESTINATION lib)

    foreach(mode managed pinned openmp lapack) # the last two: -mp=gpu, -cudalib=nvlamath
        set(object ${PROJECT_BINARY_DIR}/lib/gangway_${mode}.o)
        add_library(gangway_${mode}_object OBJECT runtime/start/${mode}.c)
        set_target_properties(gangway_${mode}_object PROPERTIES POSITION_INDEPENDENT_CODE ON)
        target_include_directories(gangway_${mode}_object PRIVATE runtime runtime/include)
        add_custom_command(OUTPUT ${object} VERBATIM
                           DEPENDS gangway_${mode}_object $<TARGET_OBJECTS:gangway_${mode}_object>
                           COMMAND ${CMAKE_COMMAND} -E copy
                                   $<TARGET_OBJECTS:gangway_${mode}_object> ${object})
        add_custom_target(gangway_${mode}_start ALL DEPENDS ${object})
        install(FILES ${object} DESTINATION lib)
    endforeach()
    install(TARGETS gangway gangway_static gangway_heap DESTINATION lib)

    # Build files ask for these libraries, whose calls are in libgangway. They are empty archives.
    foreach(name nvhpcwrapnvtx nvToolsExt)
        file(WRITE ${PROJECT_BINARY_DIR}/lib/nvtx/lib${name}.a "!<arch>\n")
    endforeach()
    install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/nvtx DESTINATION lib)
endif()

file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/runtime/include
     runtime/include/*)
foreach(header IN LISTS headers)
    set(source ${PROJECT_SOURCE_DIR}/runtime/include/${header})
    set(copy ${PROJECT_BINARY_DIR}/include/${header})
    add_custom_command(OUTPUT ${copy} DEPENDS ${source} COMMENT "Copying ${header}" VERBATIM
                       COMMAND ${CMAKE_COMMAND} -E copy ${source} ${copy})
    list(APPEND header_copies ${copy})
endforeach()
add_custom_target(gangway_headers ALL DEPENDS ${header_copies})
install(DIRECTORY runtime/include/ DESTINATION include)

# The Fortran modules hold interfaces alone, so there is no object to link.
find_program(GFORTRAN gfortran REQUIRED)
set(module_source ${PROJECT_SOURCE_DIR}/runtime/fortran/openacc.f90
                  ${PROJECT_SOURCE_DIR}/runtime/fortran/nvtx.f90)
set(modules openacc.mod openacc_kinds.mod accel_lib.mod nvtx.mod)
list(TRANSFORM modules PREPEND ${PROJECT_BINARY_DIR}/include/)
add_custom_command(OUTPUT ${modules} COMMENT "Making the Fortran modules" VERBATIM
                   DEPENDS ${module_source} runtime/include/openacc_lib.h
                   COMMAND ${CMAKE_COMMAND} -E make_directory ${PROJECT_BINARY_DIR}/include
                   COMMAND ${GFORTRAN} -fsyntax-only -Wall -Wno-c-binding-type
                           $<$<BOOL:${GANGWAY_WERROR}>:-Werror>
                           -I ${PROJECT_SOURCE_DIR}/runtime/include
                           -J ${PROJECT_BINARY_DIR}/include ${module_source}
                   COMMAND ${CMAKE_COMMAND} -E touch ${modules} COMMAND_EXPAND_LISTS)
add_custom_target(gangway_modules ALL DEPENDS ${modules})
install(FILES ${modules} DESTINATION include)

set(library_source cublas.F90 cublas_v2.F90 cufft.F90 cutensorex.f90 nvlamath.f90)
set(library_modules cublas cublas_v2 cufft cutensorex nvlamath gangway_blas gangway_cublas_handles
                    gangway_cublas_legacy gangway_lapack_entries)
list(TRANSFORM library_source PREPEND ${PROJECT_SOURCE_DIR}/runtime/fortran/)
list(TRANSFORM library_modules REPLACE ".+" ${PROJECT_BINARY_DIR}/include/\\0.mod)
add_custom_command(OUTPUT ${library_modules} COMMENT "Making the modules of libraries" VERBATIM
                   DEPENDS ${library_source} runtime/fortran/cublas_routines.inc
                   COMMAND ${CMAKE_COMMAND} -E make_directory ${PROJECT_BINARY_DIR}/include
                   COMMAND ${GFORTRAN} -fsyntax-only -Wall -ffree-line-length-none
                           $<$<BOOL:${GANGWAY_WERROR}>:-Werror>
                           -J ${PROJECT_BINARY_DIR}/include ${library_source}
                   COMMAND ${CMAKE_COMMAND} -E touch ${library_modules} COMMAND_EXPAND_LISTS)
add_custom_target(gangway_library_modules ALL DEPENDS ${library_modules})
install(FILES ${library_modules} DESTINATION include)

# ---- The compiler: gangway_NAME is src/NAME, and stands on the components before it ----

add_library(gangway_compiler INTERFACE)
target_include_directories(gangway_compiler INTERFACE src runtime/include)
target_compile_definitions(gangway_compiler INTERFACE GANGWAY_VERSION="${PROJECT_VERSION}")
target_link_libraries(gangway_compiler INTERFACE PkgConfig::GLIB m)

set(analysis_needs PkgConfig::ISL)
set(front_needs libclang PkgConfig::ZLIB)
set(driver_needs PkgConfig::LIBELF PkgConfig::ZLIB ${CMAKE_DL_LIBS})
set(components gangway_compiler)
foreach(component support ir analysis passes back front driver)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${component}/*.c)
    list(FILTER sources EXCLUDE REGEX "/src/driver/main\\.c$")
    if(sources)
        add_library(gangway_${component} STATIC ${sources})
        target_link_libraries(gangway_${component} PUBLIC ${components} ${${component}_needs})
        list(PREPEND components gangway_${component})
    endif()
endforeach()

function(add_command name)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE ${components})
    target_link_options(${name} PRIVATE LINKER:--as-needed)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    add_dependencies(${name} gangway_headers gangway_modules)
    install(TARGETS ${name} DESTINATION bin)
endfunction()

if(EXISTS ${PROJECT_SOURCE_DIR}/src/driver/main.c)
    add_command(gwc src/driver/main.c)
    foreach(name gwc++ gwfortran)
        set(link $<TARGET_FILE_DIR:gwc>/${name})
        add_custom_command(TARGET gwc POST_BUILD VERBATIM
                           COMMAND ${CMAKE_COMMAND} -E create_symlink gwc ${link})
        install(FILES ${link} DESTINATION bin)
    endforeach()
endif()

file(GLOB tools CONFIGURE_DEPENDS tools/*.c)
foreach(tool IN LISTS tools)
    get_filename_component(name ${tool} NAME_WE)
    add_command(${name} ${tool})
endforeach()

pkg_check_modules(PROFILER REQUIRED IMPORTED_TARGET jansson libdw)
file(GLOB profiler_sources CONFIGURE_DEPENDS tools/gwprof/*.c)
set(page ${PROJECT_SOURCE_DIR}/tools/gwprof/page.html)
add_command(gwprof ${profiler_sources})
target_include_directories(gwprof PRIVATE tools runtime)
target_link_libraries(gwprof PRIVATE PkgConfig::PROFILER stdc++) # stdc++ reads C++ symbols
set_source_files_properties(tools/gwprof/page.c PROPERTIES OBJECT_DEPENDS ${page}
                            COMPILE_DEFINITIONS PAGE_TEMPLATE="${page}")

include(cmake/install.cmake)
include(cmake/packages.cmake)

# ---- Tests ----

include(CTest)
if(BUILD_TESTING)
    pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
    file(GLOB unit_tests CONFIGURE_DEPENDS tests/unit/*_test.c)
    foreach(source IN LISTS unit_tests)
        get_filename_component(name ${source} NAME_WE)
        add_executable(${name} ${source})
        set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                              ${PROJECT_BINARY_DIR}/unit)
        if(name MATCHES "^runtime_")
            target_link_libraries(${name} PRIVATE gangway_runtime PkgConfig::CMOCKA)
        else()
            target_link_libraries(${name} PRIVATE ${components} PkgConfig::CMOCKA)
        endif()
        add_test(NAME ${name} COMMAND ${name})
        set_tests_properties(${name} PROPERTIES LABELS unit TIMEOUT 300)
    endforeach()
    add_subdirectory(tests/random random)
    add_subdirectory(tests/fuzz fuzz_targets)
    add_test(NAME programs COMMAND ${PROJECT_SOURCE_DIR}/tests/run)
    set_tests_properties(programs PROPERTIES LABELS programs TIMEOUT 3600 RUN_SERIAL ON
                         ENVIRONMENT GANGWAY_BUILD=${PROJECT_BINARY_DIR})
endif()
