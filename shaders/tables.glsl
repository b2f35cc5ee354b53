// A mesh's named data, in either stage: tables that have a row for each vertex or face. gpu/table.h has their layout.

uint pw_table_word(usampler2DArray table, uint index) {
    return texelFetch(table, ivec3(index & 1023U, index >> 10 & 1023U, index >> 20), 0).x;
}

float pw_table_value(usampler2DArray table, uint index) { return uintBitsToFloat(pw_table_word(table, index)); }

#ifdef INPUTS
// The data that a script's shader declares with `in`. render/shader_inputs.h says how it gets there.
uniform usampler2DArray pw_inputs[MAX_SHADER_INPUTS];
uniform vec4 pw_input_kinds[MAX_SHADER_INPUTS];
#define INPUT_WIDTH(number) uint(pw_input_kinds[number].x) // 0 if the mesh lacks it.
#define INPUT_IS_BY_FACE(number) (pw_input_kinds[number].y > 0.0)
#define INPUT_IS_WHOLE(number) (pw_input_kinds[number].z > 0.0)
#define NO_ROW 0xffffffffU

void pw_load_inputs();

// GLSL 3.30 indexes samplers by constants only. Every call has a constant number, so the compiler keeps one case.
#define INPUT_CASE(n) if (number == n) return pw_table_value(pw_inputs[n], index);
float pw_input_value(int number, uint index) {
    INPUT_CASE(0) INPUT_CASE(1) INPUT_CASE(2) INPUT_CASE(3) INPUT_CASE(4) INPUT_CASE(5) INPUT_CASE(6) INPUT_CASE(7)
    return 0.0;
}

vec4 pw_input_row(int number, uint row) {
    uint width = row == NO_ROW ? 0U : INPUT_WIDTH(number);
    vec4 values = vec4(0);
    for (uint k = 0U; k < 4U; k++)
        if (k < width) values[k] = pw_input_value(number, row * width + k);
    return values;
}
#endif
