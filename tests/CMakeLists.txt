# Tests are found by name. Each file is one test, so ctest runs them side by side.

# pw_test(NAME LABEL COMMAND...) runs in the environment of that label. Under "debug", an OpenGL error ends the test.
set(software PICKWIRE_GL=debug)
set(hardware PICKWIRE_GL=debug,hardware)         # The path that a graphics card takes...
set(minimum PICKWIRE_GL=debug,hardware,minimum)  # ...within the least limits that OpenGL 3.3 promises...
file(GLOB lavapipe /usr/share/vulkan/icd.d/lvp_icd*.json)
set(zink ${hardware} GALLIUM_DRIVER=zink LIBGL_ALWAYS_SOFTWARE=1 VK_ICD_FILENAMES=${lavapipe}) # ...and on a second driver.
function(pw_test name label)
  if(NOT label STREQUAL "software")
    string(APPEND name :${label})
  endif()
  add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  # GCC 12's sanitizer can misjudge the bounds of a loaded library's thread-local data, and then crash at exit.
  set(environment ${${label}} XDG_STATE_HOME=${PROJECT_BINARY_DIR}/test-state/${label}
                  ASAN_OPTIONS=intercept_tls_get_addr=0
                  LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp:print_suppressions=0)
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77 LABELS ${label} ENVIRONMENT "${environment}")
endfunction()

file(GLOB_RECURSE lua_tests CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     *_test.lua ${PROJECT_SOURCE_DIR}/scripts/examples/*_test.lua)
foreach(file IN LISTS lua_tests)
  set(labels software hardware)
  if(file MATCHES "^tests/lua/(fields|looks|picking)/")
    list(APPEND labels minimum)
  endif()
  # These are the tests that draw, less those that need a window.
  if(lavapipe AND file MATCHES "^tests/lua/(looks|picking|views|costs|fields|clouds|tools)/|^scripts/|monkey")
    list(APPEND labels zink)
  endif()
  foreach(label IN LISTS labels)
    pw_test(${file} ${label} pickwire test ${file})
  endforeach()
endforeach()

file(GLOB unit_tests CONFIGURE_DEPENDS unit/*_test.c)
foreach(file IN LISTS unit_tests)
  get_filename_component(program ${file} NAME_WE)
  add_executable(${program} ${file})
  target_link_libraries(${program} PRIVATE pw_lua)
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  pw_test(tests/unit/${program}.c software ${program})
  if(program STREQUAL "engines_test")
    pw_test(tests/unit/${program}.c hardware ${program})
  endif()
endforeach()

if(PICKWIRE_SANITIZE)
  target_sources(pickwire PRIVATE keep_libraries.c)
  target_sources(engines_test PRIVATE keep_libraries.c)
endif()

if(PICKWIRE_FUZZ)
  add_subdirectory(fuzz)
endif()
