# pw_embed(OUTPUT NAME=PATH...) writes a C file that holds the files, for base/embedded.h.
# The assembler reads them with .incbin, so a changed script costs milliseconds to rebuild.
function(pw_embed output)
  set(index 0)
  foreach(entry IN LISTS ARGN)
    string(REGEX MATCH "^([^=]+)=(.+)$" _ "${entry}")
    set(symbol pw_embedded_${index})
    string(APPEND blobs
      "__asm__(\".pushsection .rodata\\n${symbol}: .incbin \\\"${CMAKE_MATCH_2}\\\"\\n${symbol}_end: .byte 0\\n.popsection\");\n"
      "extern const char ${symbol}[], ${symbol}_end[];\n")
    string(APPEND rows "    {\"${CMAKE_MATCH_1}\", ${symbol}, ${symbol}_end},\n")
    list(APPEND paths "${CMAKE_MATCH_2}")
    math(EXPR index "${index} + 1")
  endforeach()
  file(CONFIGURE OUTPUT ${output} @ONLY
       CONTENT "#include \"base/embedded.h\"\n@blobs@const PwEmbedded pw_embedded_files[] = {\n@rows@    {0},\n};\n")
  set_source_files_properties(${output} PROPERTIES OBJECT_DEPENDS "${paths}" COMPILE_OPTIONS -fno-lto)
endfunction()
