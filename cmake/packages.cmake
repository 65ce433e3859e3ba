# What CPack makes: a tarball that unpacks anywhere, and a .deb for /opt/gangway.
set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_NAME gangway)
set(CPACK_PACKAGE_CONTACT "The Gangway project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "OpenACC compiler and runtime for C, C++ and Fortran")
set(CPACK_PACKAGE_DESCRIPTION "Gangway builds programs whose OpenACC regions run on an NVIDIA GPU, or on
all CPU cores. To compile for GPUs, run gwinfo --install-nvrtc once.")
set(CPACK_PACKAGE_FILE_NAME gangway-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/packaging/cpack_settings.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gcc (>= 4:12), g++ (>= 4:12), gfortran (>= 4:12)")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS python3-pip)
include(CPack)
