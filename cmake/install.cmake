# The parts of the tree beside the programs and libraries, laid out alike in the build folder and
# when installed. Everything finds the rest by relative paths, so either tree can be moved.

# gangway_link(LINK TARGET): a symbolic link in both trees.
function(gangway_link link target)
    get_filename_component(folder ${link} DIRECTORY)
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
    file(CREATE_LINK ${target} ${PROJECT_BINARY_DIR}/${link} SYMBOLIC)
    install(FILES ${PROJECT_BINARY_DIR}/${link} DESTINATION ${folder})
endfunction()

# gangway_file(SOURCE PATH FILES|PROGRAMS): a file in both trees, with the version filled in.
function(gangway_file source path kind)
    get_filename_component(folder ${path} DIRECTORY)
    configure_file(${source} ${PROJECT_BINARY_DIR}/${path} @ONLY)
    install(${kind} ${PROJECT_BINARY_DIR}/${path} DESTINATION ${folder})
endfunction()

# The compiler searches a copy of include/, since in a prefix such as /usr that folder has others'
# headers too, which must keep their place in gcc's order.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/gangway)
file(CREATE_LINK ../../include ${PROJECT_BINARY_DIR}/lib/gangway/include SYMBOLIC)
install(DIRECTORY ${PROJECT_BINARY_DIR}/include/ DESTINATION lib/gangway/include)

# libclang finds its own headers only where its distributor put them, and they may be in a package
# that users lack. Those for other processors are left out, and omp.h must be gcc's.
file(GLOB clang_headers ${LIBCLANG_OWN_HEADERS}/*.h)
list(FILTER clang_headers EXCLUDE REGEX
     "/(altivec|arm|hexagon|la?sx|omp|opencl|riscv|velintrin|wasm)[^/]*$")
file(COPY ${clang_headers} DESTINATION ${PROJECT_BINARY_DIR}/lib/gangway/clang)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/gangway/clang DESTINATION lib/gangway)

foreach(name nvc pgcc)
    gangway_link(libexec/gangway/compat/${name} ../../../bin/gwc)
endforeach()
foreach(name nvc++ pgc++)
    gangway_link(libexec/gangway/compat/${name} ../../../bin/gwc++)
endforeach()
foreach(name nvfortran pgfortran pgf77 pgf90 pgf95)
    gangway_link(libexec/gangway/compat/${name} ../../../bin/gwfortran)
endforeach()
gangway_file(scripts/install-nvrtc libexec/gangway/install-nvrtc PROGRAMS)

foreach(name gwc gwinfo gwprof)
    gangway_file(docs/man/${name}.1 share/man/man1/${name}.1 FILES)
endforeach()
foreach(name gwc++ gwfortran)
    gangway_link(share/man/man1/${name}.1 gwc.1)
endforeach()
foreach(name gangway gangway-compat)
    gangway_file(packaging/modulefile share/gangway/modulefiles/${name}/${PROJECT_VERSION} FILES)
endforeach()

install(FILES README.md LICENSE DESTINATION share/doc/gangway)
install(DIRECTORY docs examples DESTINATION share/doc/gangway PATTERN man EXCLUDE)
