# Links the commands and manual pages of the staged /opt/gangway into /usr.
set(stage ${CPACK_TEMPORARY_DIRECTORY})
foreach(folder bin share/man/man1)
    file(MAKE_DIRECTORY ${stage}/usr/${folder})
    file(GLOB names RELATIVE ${stage}/opt/gangway/${folder} ${stage}/opt/gangway/${folder}/*)
    foreach(name IN LISTS names)
        file(CREATE_LINK /opt/gangway/${folder}/${name} ${stage}/usr/${folder}/${name} SYMBOLIC)
    endforeach()
endforeach()
