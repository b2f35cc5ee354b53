# Tests are found by name. Each file is one test, so ctest runs them side by side.

# pw_test(NAME GL COMMAND...) runs with PICKWIRE_GL set to GL. Under "debug", an OpenGL error ends the test.
function(pw_test name gl)
  add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  # GCC 12's sanitizer can misjudge the bounds of a loaded library's thread-local data, and then crash at exit.
  set(environment PICKWIRE_GL=${gl} XDG_STATE_HOME=${PROJECT_BINARY_DIR}/test-state
                  ASAN_OPTIONS=intercept_tls_get_addr=0
                  LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp:print_suppressions=0)
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77 ENVIRONMENT "${environment}")
endfunction()

file(GLOB_RECURSE lua_tests CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     *_test.lua ${PROJECT_SOURCE_DIR}/scripts/examples/*_test.lua)
foreach(file IN LISTS lua_tests)
  pw_test(${file} debug pickwire test ${file})
  # Again within the least limits that OpenGL 3.3 promises, and by the path that a graphics card takes.
  if(file MATCHES "^tests/lua/(looks|picking)/")
    pw_test(${file}:minimum debug,minimum,hardware pickwire test ${file})
  endif()
endforeach()

file(GLOB unit_tests CONFIGURE_DEPENDS unit/*_test.c)
foreach(file IN LISTS unit_tests)
  get_filename_component(program ${file} NAME_WE)
  add_executable(${program} ${file})
  target_link_libraries(${program} PRIVATE pw_lua)
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  pw_test(tests/unit/${program}.c debug ${program})
endforeach()

if(PICKWIRE_SANITIZE)
  target_sources(pickwire PRIVATE keep_libraries.c)
  target_sources(engines_test PRIVATE keep_libraries.c)
endif()

if(PICKWIRE_FUZZ)
  add_subdirectory(fuzz)
endif()
