# Tests are found by name. Each file is one test, so ctest runs them side by side.

# pw_test(FILE COMMAND...) names the test after the file.
function(pw_test file)
  file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${file})
  add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77 ENVIRONMENT
    "XDG_STATE_HOME=${PROJECT_BINARY_DIR}/test-state;LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp:print_suppressions=0")
endfunction()

file(GLOB_RECURSE lua_tests CONFIGURE_DEPENDS *_test.lua ${PROJECT_SOURCE_DIR}/scripts/examples/*_test.lua)
foreach(file IN LISTS lua_tests)
  pw_test(${file} pickwire test ${file})
endforeach()

file(GLOB unit_tests CONFIGURE_DEPENDS unit/*_test.c)
foreach(file IN LISTS unit_tests)
  get_filename_component(program ${file} NAME_WE)
  add_executable(${program} ${file})
  target_link_libraries(${program} PRIVATE pw_scene)
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  pw_test(${file} ${program})
endforeach()
