# Defines the target `libclang`, version 19 or later, and LIBCLANG_OWN_HEADERS, the folder of its
# stddef.h. -DLLVM_ROOT=DIR names its installation.
file(GLOB llvm_roots /usr/lib/llvm-19 /usr/lib/llvm-[2-9][0-9] /usr/lib64/llvm19
     /usr/lib64/llvm[2-9][0-9])
find_path(LIBCLANG_INCLUDE clang-c/Index.h HINTS ${LLVM_ROOT} ${llvm_roots} PATH_SUFFIXES include)
if(NOT LIBCLANG_INCLUDE)
    message(FATAL_ERROR "libclang 19 or later is needed (Debian: libclang-19-dev)")
endif()
get_filename_component(llvm_root ${LIBCLANG_INCLUDE} DIRECTORY)
find_library(LIBCLANG_LIBRARY clang HINTS ${llvm_root} PATH_SUFFIXES lib lib64 REQUIRED)

file(STRINGS ${LIBCLANG_INCLUDE}/clang-c/Index.h has_19 REGEX "clang_Cursor_getBinaryOpcode")
if(NOT has_19)
    message(FATAL_ERROR "${LIBCLANG_INCLUDE} is of a libclang before 19; set LLVM_ROOT")
endif()

file(GLOB resources ${llvm_root}/lib*/clang/19*/include ${llvm_root}/lib*/clang/[2-9][0-9]*/include)
find_path(LIBCLANG_OWN_HEADERS __stddef_max_align_t.h HINTS ${resources} NO_DEFAULT_PATH)
if(NOT LIBCLANG_OWN_HEADERS)
    message(FATAL_ERROR "${llvm_root} has no lib/clang/VERSION/include; set LIBCLANG_OWN_HEADERS")
endif()

add_library(libclang UNKNOWN IMPORTED)
set_target_properties(libclang PROPERTIES IMPORTED_LOCATION ${LIBCLANG_LIBRARY}
                      INTERFACE_INCLUDE_DIRECTORIES ${LIBCLANG_INCLUDE})
