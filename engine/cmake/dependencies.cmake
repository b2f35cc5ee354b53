# The system libraries that the engine stands on, each as a target.
find_package(PkgConfig REQUIRED)
# Each minor version of Lua has another C API and another language, so a later one will not do.
pkg_search_module(LUA REQUIRED IMPORTED_TARGET lua5.4 lua-5.4 lua54 lua<5.5)
if(LUA_FOUND AND LUA_VERSION VERSION_LESS 5.4)
  message(FATAL_ERROR "Pickwire needs Lua 5.4, and pkg-config has found Lua ${LUA_VERSION}.")
endif()
pkg_check_modules(GLFW REQUIRED IMPORTED_TARGET glfw3>=3.3)
pkg_check_modules(KEYMAP REQUIRED IMPORTED_TARGET xkbcommon xkbcommon-x11 xcb xcb-xkb wayland-client)
pkg_check_modules(CGLM REQUIRED IMPORTED_TARGET cglm)
pkg_check_modules(UV REQUIRED IMPORTED_TARGET libuv)
pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
pkg_check_modules(IMAGES REQUIRED IMPORTED_TARGET libpng libjpeg libwebp libwebpdemux libexif)
pkg_check_modules(ZIP REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(COMPRESSION REQUIRED IMPORTED_TARGET zlib liblz4 liblzma liblzf)
pkg_check_modules(EXPAT REQUIRED IMPORTED_TARGET expat)
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(ASSIMP REQUIRED assimp>=5)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson>=2.14)
find_package(meshoptimizer REQUIRED)
find_package(mimalloc REQUIRED)
find_program(GLAD glad REQUIRED)
find_file(FONT_SANS DejaVuSans.ttf PATHS /usr/share/fonts PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF REQUIRED)
find_file(FONT_MONO DejaVuSansMono.ttf PATHS /usr/share/fonts PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-mono-fonts TTF REQUIRED)

# --reproducible makes glad use the specifications it ships with instead of downloading them. --debug adds the hook
# through which gpu/counts.c counts calls.
set(glad_dir ${PROJECT_BINARY_DIR}/glad)
add_custom_command(
  OUTPUT ${glad_dir}/src/gl.c ${glad_dir}/src/egl.c
  COMMAND ${GLAD} --quiet --reproducible --api gl:core=3.3 --out-path ${glad_dir} --extensions
          GL_KHR_debug,GL_ARB_sample_shading,GL_ARB_gpu_shader5 c --debug
  COMMAND ${GLAD} --quiet --reproducible --api egl=1.5 --out-path ${glad_dir} --extensions
          EGL_EXT_platform_base,EGL_MESA_platform_surfaceless,EGL_EXT_platform_device,EGL_EXT_device_enumeration
          c --loader
  COMMENT "Generating the OpenGL and EGL loaders")
add_library(glad STATIC ${glad_dir}/src/gl.c ${glad_dir}/src/egl.c)
target_include_directories(glad SYSTEM PUBLIC ${glad_dir}/include)
target_compile_options(glad PRIVATE -w -O1)
target_link_libraries(glad PUBLIC ${CMAKE_DL_LIBS})

# Linked statically, Lua is faster and starts sooner. Its functions are then exported, for modules written in C.
add_library(lua INTERFACE)
list(GET LUA_LIBRARIES 0 lua_name)
find_library(LUA_ARCHIVE lib${lua_name}.a HINTS ${LUA_LIBRARY_DIRS})
if(LUA_ARCHIVE)
  target_include_directories(lua SYSTEM INTERFACE ${LUA_INCLUDE_DIRS})
  target_link_libraries(lua INTERFACE ${LUA_ARCHIVE} m ${CMAKE_DL_LIBS})
  target_link_options(lua INTERFACE "LINKER:--export-dynamic-symbol=lua*")
else()
  target_link_libraries(lua INTERFACE PkgConfig::LUA)
endif()
