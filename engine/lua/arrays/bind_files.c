// pw.read_array, pw.write_array, pw.read_table and pw.write_table.
#include "formats/npy.h"
#include "formats/table/table.h"
#include "lua/arrays/array.h"
#include "lua/objects/boxes.h"
#include "lua/paths.h"

#include <strings.h>

// A file that is being read. A script that is loading is run again when the file changes.
typedef struct Input {
    PwSource source;
    PwProgress progress;
    PwFailure failure;
} Input;

// Nothing may raise from here until close_input.
static bool open_input(lua_State *L, Input *input, const char *path) {
    pw_lua_depend(L, path);
    *input = (Input){.source = {.path = path, .progress = &input->progress, .failure = &input->failure}};
    return pw_source_open(&input->source);
}

static void close_input(lua_State *L, Input *input) {
    pw_source_close(&input->source);
    if (input->failure.failed) pw_lua_raise(L, "%s", input->failure.error.message);
}

// pw.read_array(path) -> Array
static int l_read_array(lua_State *L) {
    Input input;
    PwShape shape = {0};
    PwNumbers *numbers = open_input(L, &input, pw_lua_check_path(L, 1)) ? pw_npy_read(&input.source, &shape) : NULL;
    close_input(L, &input);
    pw_lua_give_shaped(L, numbers, shape);
    return 1;
}

// pw.write_array(path, Array or list)
static int l_write_array(lua_State *L) {
    lua_settop(L, 2);
    const char *path = pw_lua_check_path(L, 1);
    const PwLuaArray *array = pw_lua_check_array(L, 2, "what is written", false);
    PwError err;
    if (!pw_npy_write(path, array->type, &array->shape, pw_lua_array_at(array, 0), &err))
        pw_lua_raise(L, "%s", err.message);
    pw_lua_wrote(L, path);
    return 0;
}

typedef struct OwnedTable {
    PwShared shared;
    PwTable table;
} OwnedTable;

static void destroy_table(void *owned) { pw_table_free(&((OwnedTable *)owned)->table); }

// It is freed when the running C function returns or raises.
static PwTable *new_table(lua_State *L) {
    void **owner = pw_lua_new_owner(L);
    OwnedTable *owned = *owner = pw_shared_new(sizeof *owned, destroy_table);
    return &owned->table;
}

// Leaves on the stack what keeps the names alive.
static const char **check_names(lua_State *L, int index, const char *what) {
    if (!lua_istable(L, index)) pw_lua_raise_type(L, index, what, "a list of names");
    size_t count = lua_rawlen(L, index);
    if (count > PW_MAX_TABLE_COLUMNS) pw_lua_raise(L, "a table has at most %d columns", PW_MAX_TABLE_COLUMNS);
    luaL_checkstack(L, (int)count + LUA_MINSTACK, NULL);
    const char **names = (const char **)lua_newuserdatauv(L, (count + 1) * sizeof *names, 0);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, index, (lua_Integer)i + 1);
        names[i] = pw_lua_check_string(L, -1, "a column's name", NULL);
    }
    names[count] = NULL;
    return names;
}

static char check_character(lua_State *L, int index, const char *what, const char *const choices[]) {
    return lua_isnil(L, index) ? '\0' : *choices[pw_lua_check_choice(L, index, what, choices)];
}

static PwTableOptions check_table_options(lua_State *L, int index) {
    static const char *const keys[] = {"separator", "decimal", "header", "skip", "encoding", "text", NULL};
    static const char *const separators[] = {",", ";", "\t", "|", ":", " ", NULL}, *const marks[] = {".", ",", NULL};
    int first = pw_lua_unpack_options(L, index, "the options of pw.read_table", keys);
    PwTableOptions options = {.separator = check_character(L, first, "separator", separators),
                              .decimal = check_character(L, first + 1, "decimal mark", marks)};
    if (!lua_isnil(L, first + 2))
        options.header = pw_lua_check_boolean(L, first + 2, "header") ? PW_HEADER_YES : PW_HEADER_NO;
    if (!lua_isnil(L, first + 3)) options.skip = (size_t)pw_lua_check_integer(L, first + 3, "skip", 0, INT32_MAX);
    if (!lua_isnil(L, first + 4)) options.encoding = pw_lua_check_string(L, first + 4, "encoding", NULL);
    if (!lua_isnil(L, first + 5)) options.text = check_names(L, first + 5, "text");
    return options;
}

static void push_column(lua_State *L, PwColumn *column, size_t rows) {
    PwNumbers *numbers = column->numbers;
    column->numbers = NULL;
    if (numbers) {
        pw_lua_give_array(L, numbers);
        return;
    }
    lua_createtable(L, (int)PW_MIN(rows, INT32_MAX), 0);
    for (size_t row = 0; row < rows; row++) {
        lua_pushlstring(L, column->cells[row].text, column->cells[row].length);
        lua_rawseti(L, -2, (lua_Integer)row + 1);
    }
}

// pw.read_table(path[, options]) -> columns by name, names, the lines around the table
static int l_read_table(lua_State *L) {
    lua_settop(L, 2);
    const char *path = pw_lua_check_path(L, 1);
    PwTableOptions options = check_table_options(L, 2);
    PwTable *table = new_table(L);
    Input input;
    if (open_input(L, &input, path)) pw_table_read(table, &input.source, &options);
    close_input(L, &input);
    lua_newtable(L);
    lua_newtable(L);
    for (size_t i = 0; i < table->columns.count; i++) {
        push_column(L, &table->columns.items[i], table->row_count);
        lua_setfield(L, -3, table->columns.items[i].name);
        lua_pushstring(L, table->columns.items[i].name);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_newtable(L);
    for (size_t i = 0; i < table->notes.count; i++) {
        lua_pushstring(L, table->notes.items[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 3;
}

// The value on top of the stack. Text is borrowed from the list that holds it.
static PwTableCell check_cell(lua_State *L, const char *name, size_t row) {
    PwTableCell cell = {0};
    if (lua_isinteger(L, -1)) return (PwTableCell){.kind = PW_CELL_WHOLE, .whole = lua_tointeger(L, -1)};
    switch (lua_type(L, -1)) {
    case LUA_TNUMBER: return (PwTableCell){.kind = PW_CELL_REAL, .real = lua_tonumber(L, -1)};
    case LUA_TNIL: return cell;
    case LUA_TBOOLEAN: cell.text = lua_toboolean(L, -1) ? "true" : "false"; break;
    case LUA_TSTRING: cell.text = pw_lua_check_string(L, -1, "a cell's text", NULL); break;
    default: {
        const char *what = lua_pushfstring(L, "%s[%I]", name, (lua_Integer)row + 1);
        pw_lua_raise_type(L, -2, what, "a number or text");
    }
    }
    cell.length = strlen(cell.text);
    return cell;
}

// Whether the value is an Array, or a list of vectors or other rows of numbers.
static bool holds_only_numbers(lua_State *L, int index) {
    if (!lua_istable(L, index)) return true;
    int first = lua_rawgeti(L, index, 1);
    lua_pop(L, 1);
    return first == LUA_TTABLE || first == LUA_TUSERDATA;
}

// Fills the column from the value at `index`, and returns how many rows that has.
static size_t check_column(lua_State *L, int index, PwColumn *column) {
    size_t rows;
    if (!pw_lua_is_list(L, index, &rows))
        pw_lua_raise_type(L, index, lua_pushfstring(L, "the column '%s'", column->name), "an Array or a list");
    if (holds_only_numbers(L, index)) {
        column->numbers = pw_lua_check_numbers(L, index, column->name);
        return rows;
    }
    column->cells = pw_try_alloc(rows, sizeof *column->cells);
    if (!column->cells) pw_lua_raise(L, "not enough memory to write the table");
    for (size_t row = 0; row < rows; row++, lua_pop(L, 1)) {
        lua_rawgeti(L, index, (lua_Integer)row + 1);
        column->cells[row] = check_cell(L, column->name, row);
    }
    return rows;
}

// Puts a list of the table's keys at `names`, in alphabetical order.
static void list_keys(lua_State *L, int table, int names) {
    lua_newtable(L);
    for (lua_pushnil(L); lua_next(L, table);) {
        pw_lua_check_string(L, -2, "a column's name", NULL);
        lua_copy(L, -2, -1);
        lua_rawseti(L, -3, (lua_Integer)lua_rawlen(L, -3) + 1);
    }
    lua_replace(L, names);
}

static int compare_names(const void *a, const void *b) { return strcmp(*(char *const *)a, *(char *const *)b); }

// pw.write_table(path, columns[, names])
static int l_write_table(lua_State *L) {
    enum { PATH = 1, COLUMNS, NAMES };
    lua_settop(L, NAMES);
    const char *path = pw_lua_check_path(L, PATH), *ending = strrchr(path, '.');
    if (!lua_istable(L, COLUMNS)) pw_lua_raise_type(L, COLUMNS, "the columns", "a table of them by name");
    bool takes_all = lua_isnil(L, NAMES);
    if (takes_all) list_keys(L, COLUMNS, NAMES);
    const char **names = check_names(L, NAMES, "the third argument");
    if (!names[0]) pw_lua_raise(L, "a table needs at least one column");
    if (takes_all) qsort((void *)names, lua_rawlen(L, NAMES), sizeof *names, compare_names);
    // The columns are fetched first, since from then on no Lua code may run while their text is borrowed.
    PwTable *table = new_table(L);
    int first = lua_gettop(L) + 1;
    for (size_t i = 0; names[i]; i++) {
        luaL_checkstack(L, LUA_MINSTACK, NULL);
        lua_getfield(L, COLUMNS, names[i]);
    }
    for (int i = 0; names[i]; i++) {
        pw_array_push(&table->columns, (PwColumn){.name = pw_text_copy(names[i], strlen(names[i]))});
        size_t rows = check_column(L, first + i, &table->columns.items[i]);
        if (i && rows != table->row_count)
            pw_lua_raise(L, "the column '%s' has %zu rows, but '%s' has %zu", names[i], rows, names[0],
                         table->row_count);
        table->row_count = rows;
    }
    PwError err;
    if (!pw_table_write(table, path, ending && strcasecmp(ending, ".tsv") == 0 ? '\t' : ',', &err))
        pw_lua_raise(L, "%s", err.message);
    pw_lua_wrote(L, path);
    return 0;
}

void pw_open_array_files(lua_State *L) {
    static const luaL_Reg functions[] = {{"read_array", l_read_array},
                                         {"write_array", l_write_array},
                                         {"read_table", l_read_table},
                                         {"write_table", l_write_table},
                                         {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
