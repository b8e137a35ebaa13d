include(GNUInstallDirs)

set(doc_dir ${CMAKE_INSTALL_DATADIR}/doc/daybook)
set(maintainer "Daybook maintainers <maintainers@daybook.example>")

install(TARGETS daybook daybook-cli)
install(FILES daybook.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES app.daybook.Daybook.metainfo.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/metainfo)
install(FILES ../resources/icons/daybook.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES copyright ../README.md DESTINATION ${doc_dir})
install(DIRECTORY ../docs DESTINATION ${doc_dir})

# Debian wants these at gzip's best, with no time stamp.
function(install_compressed source name destination)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${name}.gz)
    execute_process(COMMAND gzip -9nc ${source} OUTPUT_FILE ${output} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
                    COMMAND_ERROR_IS_FATAL ANY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
    install(FILES ${output} DESTINATION ${destination})
endfunction()

install_compressed(daybook.1 daybook.1 ${CMAKE_INSTALL_MANDIR}/man1)
install_compressed(daybook-cli.1 daybook-cli.1 ${CMAKE_INSTALL_MANDIR}/man1)
install_compressed(changelog changelog ${doc_dir})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME daybook)
set(CPACK_PACKAGE_CONTACT ${maintainer})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "design and backfill time-batched dbt models")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Daybook opens a dbt project unchanged, edits its models beside a live preview\n\
of the compiled SQL, shows a calendar of what the warehouse really holds, and\n\
fills the days that you click. daybook-cli runs the same engine from a shell.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Loaded at run time, so not found among the linked libraries.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, tzdata")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, odbc-postgresql, odbc-mariadb, fonts-inter, fonts-jetbrains-mono, fonts-noto-cjk")
include(CPack)
