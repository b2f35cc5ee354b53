# Installing and packaging. The program finds share/pickwire from where it lies, so any prefix works and can be moved.
include(GNUInstallDirs)

# The build folder has the same share/pickwire as an installed copy.
set(resources ${PROJECT_BINARY_DIR}/share/pickwire)
file(MAKE_DIRECTORY ${resources})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/scripts/examples ${resources}/examples SYMBOLIC)

# The editor's stubs take their types from the Lua library itself, all but its init.lua, which they stand in for.
install(DIRECTORY scripts/stubs DESTINATION share/pickwire COMPONENT stubs MESSAGE_NEVER)
install(DIRECTORY scripts/pickwire DESTINATION share/pickwire/stubs COMPONENT stubs MESSAGE_NEVER
        REGEX "/scripts/pickwire/(init\\.lua|starter)$" EXCLUDE)
file(GLOB_RECURSE stub_sources CONFIGURE_DEPENDS scripts/stubs/* scripts/pickwire/*)
add_custom_command(
  OUTPUT stubs.stamp
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${resources}/stubs
  COMMAND ${CMAKE_COMMAND} --install . --component stubs --prefix ${PROJECT_BINARY_DIR} > stubs.stamp
  DEPENDS ${stub_sources}
  COMMENT "Copying the editor's stubs")
add_custom_target(stubs ALL DEPENDS stubs.stamp)

install(TARGETS pickwire RUNTIME DESTINATION bin)
install(DIRECTORY scripts/examples DESTINATION share/pickwire)
install(FILES docs/pickwire.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR} PATTERN pickwire.1 EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Pickwire project")
set(CPACK_PACKAGE_DESCRIPTION "Scenes are Lua scripts that bind picks to actions and reload on save.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are loaded at run time, so the scan of the program misses them.
string(REGEX MATCH "^[0-9]+" assimp_major ${ASSIMP_VERSION})
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libegl1, libgl1, libgl1-mesa-dri, libassimp${assimp_major}")
include(CPack)
