include(cmake/dependencies.cmake)
include(cmake/embed.cmake)

# pw_layer(FOLDER LIBRARY...) makes one static library of a folder, less any os/ in it. A layer links only to layers above it here.
function(pw_layer folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.c)
  list(FILTER sources EXCLUDE REGEX "/engine/${folder}/os/")
  get_filename_component(name ${folder} NAME)
  add_library(pw_${name} STATIC ${sources})
  target_include_directories(pw_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(pw_${name} PUBLIC ${ARGN})
endfunction()

pw_layer(base m)
target_compile_options(pw_base PRIVATE -U_DEFAULT_SOURCE) # Plain C11, without POSIX.
pw_layer(platform/os pw_base PkgConfig::UV)
pw_layer(geometry pw_os PkgConfig::CGLM meshoptimizer::meshoptimizer)
pw_layer(text pw_os PkgConfig::STB PkgConfig::UTF8PROC)
pw_layer(formats pw_geometry pw_text PkgConfig::STB PkgConfig::IMAGES PkgConfig::ZIP PkgConfig::COMPRESSION PkgConfig::EXPAT PkgConfig::JANSSON)
# Assimp and LASzip are not linked: only the child process that imports a model loads them.
string(REGEX MATCH "^[0-9]+" assimp_major ${ASSIMP_VERSION})
target_include_directories(pw_formats SYSTEM PRIVATE ${ASSIMP_INCLUDE_DIRS})
target_compile_definitions(pw_formats PRIVATE PW_ASSIMP_LIBRARY="libassimp${CMAKE_SHARED_LIBRARY_SUFFIX}.${assimp_major}"
                                              PW_LASZIP_LIBRARY="liblaszip${CMAKE_SHARED_LIBRARY_SUFFIX}.8")
pw_layer(scene pw_geometry pw_text pw_formats)
pw_layer(gpu pw_os glad)
pw_layer(render pw_scene pw_gpu)
pw_layer(pick pw_render)
pw_layer(platform pw_os glad PkgConfig::GLFW PkgConfig::KEYMAP)
target_compile_definitions(pw_platform PRIVATE GLFW_INCLUDE_NONE)
pw_layer(engine pw_pick pw_platform)
pw_layer(lua pw_engine lua)

file(GLOB_RECURSE assets CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     ${PROJECT_SOURCE_DIR}/scripts/pickwire/* ${PROJECT_SOURCE_DIR}/shaders/*)
list(TRANSFORM assets REPLACE "(.+)" "\\1=${PROJECT_SOURCE_DIR}/\\1")
pw_embed(${PROJECT_BINARY_DIR}/embedded_files.c ${assets} fonts/sans.ttf=${FONT_SANS} fonts/mono.ttf=${FONT_MONO})
target_sources(pw_base PRIVATE ${PROJECT_BINARY_DIR}/embedded_files.c)

add_executable(pickwire app/main.c app/heap.c)
target_link_libraries(pickwire PRIVATE pw_lua)
# The sanitizers must see every allocation. The C library goes first, or mimalloc would replace malloc for the driver too.
if(NOT PICKWIRE_SANITIZE AND NOT CMAKE_C_FLAGS MATCHES sanitize)
  target_compile_definitions(pickwire PRIVATE PW_USE_MIMALLOC)
  target_link_libraries(pickwire PRIVATE c mimalloc)
  set_source_files_properties(app/heap.c PROPERTIES COMPILE_OPTIONS -fno-plt)
endif()
