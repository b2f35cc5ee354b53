-- pw.read_table and pw.write_table.
local pw = require "pickwire"
local t = require "pickwire.test"

local path = t.folder() .. "/table.csv"

---The table as {{name, values...}, ...}, with "NaN" for NaN; and its notes.
local function dump(columns, names, notes)
  local all = {}
  for i, name in ipairs(names) do
    all[i] = { name }
    for row, value in ipairs(columns[name]) do
      all[i][row + 1] = value ~= value and "NaN" or value
    end
  end
  return all, notes
end

local function read(text, options)
  t.write(path, text)
  return dump(pw.read_table(path, options))
end

local function check(cases, want)
  for name, text in pairs(cases) do
    local ok, got = pcall(read, text)
    t.equal(got, want, ok and name or name .. " raised")
  end
end

local function refuses(text, ...)
  t.raises(function() read(text) end, "table.csv: ", ...)
end

local function utf16(text, order)
  local units = { (order .. "I2"):pack(0xFEFF) }
  for _, code in utf8.codes(text) do
    units[#units + 1] = (order .. "I2"):pack(code)
  end
  return table.concat(units)
end

t.case("numbers come as Arrays, and text as lists", function()
  t.write(path, "id,name,T\n1,pump,2.5\n2,fan,\n")
  local columns, names = pw.read_table(path)
  t.equal({ names, columns.id.type, columns.id.shape, columns.T[1] }, { { "id", "name", "T" }, "f64", { 2 }, 2.5 })
  t.equal({ type(columns.name), columns.name }, { "table", { "pump", "fan" } })
  t.ok(columns.T[2] ~= columns.T[2])
end)

t.case(
  "numbers as spreadsheets and solvers lay them out",
  function()
    check({
      plain = "t,x,y\n0,1.5,-2\n1,1234.25,0.003\n",
      ["no last line end"] = "t,x,y\n0,1.5,-2\n1,1234.25,0.003",
      Windows = "\u{FEFF}t,x,y\r\n0,1.5,-2\r\n1,1234.25,0.003\r\n\26",
      ["old Mac"] = "t,x,y\r0,1.5,-2\r1,1234.25,0.003\r",
      padded = " t , x , y \n\n 0 , 1.5 , -2 \n,,\n  \n 1 , +1234.25 , 3e-3 \n\n",
      ["all quoted"] = '#TYPE Row\n"t","x","y"\n"0","1.5","-2"\n"1","1234.25","0.003"\n',
      German = "t;x;y\n0;1,5;-2\n1;1.234,25;0,003\n",
      French = "t;x;y\n0;1,5;\u{2212}2\n1;1\u{202F}234,25;3,0E-03\n",
      Swiss = "t;x;y\n0;1.5;-2\n1;1'234.25;0.003\n",
      accounts = 't,x,y\n0,1.5,(2.00)\n1,"1,234.25",0.003\n',
      ["quoted decimal commas"] = 't,x,y\n0,"1,5",-2\n1,"1234,25","0,003"\n',
      hint = "sep=|\nt|x|y\n0|1.5|-2\n1|1234.25|0.003\n",
      tabs = "t\tx\ty\t\n0\t1,5\t-2\t\n1\t1234,25\t0,003\t\n",
      ["tab at the rows' ends"] = "t\tx\ty\n0\t1.5\t-2\t\n1\t1234.25\t0.003\t\n",
      ["UTF-16"] = utf16("t\tx\ty\r\n0\t1.5\t-2\r\n1\t1234.25\t0.003\r\n", "<"),
      ["UTF-16, big end first"] = utf16("t,x,y\n0,1.5,-2\n1,1234.25,0.003\n", ">"),
      titles = "Run 5, final\nMesh: fine; 3 levels\n\nt,x,y\n0,1.5,-2\n1,1234.25,0.003\n\nEnd of report\n",
      ["padded titles"] = "Results;;\nRate;100;\n;;\nt;x;y\n0;1,5;-2\n1;1234,25;0,003\n;;\nChecked;;\n",
      units = "t,x,y\ns,mm,m/s\n0,1.5,-2\n1,1234.25,0.003\n",
      ["no units"] = "t,x,y\n-,-,-\n0,1.5,-2\n1,1234.25,0.003\n",
      Fortran = " LOAD CASE ONE OF TWO\n  t   x   y\n ----------\n  0  1.5D+00  -2.\n  1  1.23425D+03  .003\n",
      OpenFOAM = "# Probe 0 (0 0 0)\n# t   \tx   \ty\n0   \t1.5   \t-2\n# restart\n1   \t1234.25   \t0.003\n",
      NumPy = "# t x y\n0.0e+00 1.5e+00 -2.0e+00\n1.0e+00 1.23425e+03 3.0e-03\n",
      COMSOL = "% Model,a.mph\n% Nodes,2\n% t,x,y\n0,1.5,-2\n1,1234.25,0.003\n",
      CloudCompare = "//t,x,y\n0,1.5,-2\n1,1234.25,0.003\n",
      ["tight comment"] = "#t,x,y\n0,1.5,-2\n#9,9,9\n1,1234.25,0.003\n",
      ["comment under the header"] = "t,x,y\n# one, two, three\n0,1.5,-2\n1,1234.25,0.003\n",
      ["blanks and decimal commas"] = "t x y\n0 1,5 -2\n1 1234,25 0,003\n",
      ["two files joined"] = "t,x,y\n0,1.5,-2\nt,x,y\n1,1234.25,0.003\n",
    }, { { "t", 0, 1 }, { "x", 1.5, 1234.25 }, { "y", -2, 0.003 } })
  end
)

t.case("text beside numbers", function()
  check({
    commas = 'part,T °C\n"a, ""b""",1.5\n#ff0000,2\n"two\nlines",3\n',
    semicolons = 'part;T °C\n"a, ""b""";1,5\n#ff0000;2\n"two\nlines";3\n',
    ["Windows-1252"] = 'part\tT \xB0C\na, "b"\t1.5\n#ff0000\t2\n"two\nlines"\t3\n',
    settings = 'Rate,100\npart,T °C\n"a, ""b""",1.5\n#ff0000,2\n"two\nlines",3\n',
  }, { { "part", 'a, "b"', "#ff0000", "two\nlines" }, { "T °C", 1.5, 2, 3 } })
  t.equal(read "Staff\nname,tags\nA B,x;y\nC,z;w\n", { { "name", "A B", "C" }, { "tags", "x;y", "z;w" } })
  t.equal(read "at,v\n12 High St,4\n3 Low St,5\n", { { "at", "12 High St", "3 Low St" }, { "v", 4, 5 } })
  t.equal(read "a,b\noops,1\n2,3\n4,5\n6,7\n", { { "a", "oops", "2", "4", "6" }, { "b", 1, 3, 5, 7 } })
  t.equal(read("who,v\nBob,absent\nAl,ill\nJo,1\nDi,2\nEd,3\n")[2], { "v", "absent", "ill", "1", "2", "3" })
  t.equal(read "Run 5, final\nwho,v\nJo,1\n", { { "who", "Jo" }, { "v", 1 } })
  t.equal(read("\xE8\xEC\xFF,x\na,1\n", { encoding = "windows-1251" })[1], { "имя", "a" })
end)

t.case("one column", function()
  check({ "x\n1.5\n2\n", "My own data\nx\n1.5\n2\n", "x\n1,5\n2\n", "x\n1,5\n2,0\n" }, { { "x", 1.5, 2 } })
  t.equal(read "name\nA B\nC\n", { { "name", "A B", "C" } })
end)

t.case("the lines around the table are returned", function()
  local _, notes = read "Run 5;;\n# fine mesh\nt;x\n[s];[m]\n0;1\n\nThe end\n"
  t.equal(notes, { "Run 5", "# fine mesh", "[s];[m]", "The end" })
end)

t.case("names", function()
  t.equal(read "1,2\n3,4\n", { { "column1", 1, 3 }, { "column2", 2, 4 } })
  t.equal(read ",x,x,x_2\n0,1,2,3\n", { { "column1", 0 }, { "x", 1 }, { "x_2", 2 }, { "x_2_2", 3 } })
  t.equal(read "name,2020,2021\na,1.5,2\n", { { "name", "a" }, { "2020", 1.5 }, { "2021", 2 } })
  t.equal(read "x,0.1,0.2\n1,2,3\n", { { "x", 1 }, { "0.1", 2 }, { "0.2", 3 } })
  t.equal(read "x [m] T (K)\n1 2\n", { { "x [m]", 1 }, { "T (K)", 2 } })
  t.equal(read "Time step   Heat flux\n1 2\n", { { "Time step", 1 }, { "Heat flux", 2 } })
  t.equal(read "x,y\n", { { "x" }, { "y" } })
  t.equal(read("0,1\n5,6\n", { header = true }), { { "0", 5 }, { "1", 6 } })
  t.equal(read("a,1.5\nb,2\n", { header = false }), { { "column1", "a", "b" }, { "column2", 1.5, 2 } })
  t.equal(read("1:2\nx:y\n3:4\n", { skip = 1, separator = ":" }), { { "x", 3 }, { "y", 4 } })
end)

t.case("what is missing is NaN", function()
  local got = read "a,b,c\n1,NA,inf\n#N/A,2\n,-nan,-Infinity\n4,#DIV/0!,5\n"
  t.equal(got[1], { "a", 1, "NaN", "NaN", 4 })
  t.equal({ got[2], got[3] }, { { "b", "NaN", 2, "NaN", "NaN" }, { "c", math.huge, "NaN", -math.huge, 5 } })
  t.equal(read("code,n\nNA,1\nNA,2\n")[1], { "code", "NA", "NA" })
end)

t.case("no digit of a name or a time is lost", function()
  local got = read 'ns,huge,zip,code\n1700000000000000001,123456789012345678901,"01234",07\n-5,1,"99999",3D4\n'
  t.equal(got[1], { "ns", 1700000000000000001, -5 })
  t.equal({ got[2], got[3] }, { { "huge", "123456789012345678901", "1" }, { "zip", "01234", "99999" } })
  t.equal(got[4], { "code", "07", "3D4" })
  t.equal(read("zip,n\n01234,1\n", { text = { "zip" } }), { { "zip", "01234" }, { "n", 1 } })
  t.raises(function() read("zip,n\n01234,1\n", { text = { "zap" } }) end, "no column 'zap'")
end)

t.case("1.234 and 1,234 are read as the rest of the file shows, or refused", function()
  t.equal(read "a;b\n1.234;5,5\n", { { "a", 1234 }, { "b", 5.5 } })
  t.equal(read "a;b\n1.234;5\n", { { "a", 1.234 }, { "b", 5 } })
  t.equal(read "a;b\n1,234;5\n", { { "a", 1.234 }, { "b", 5 } })
  t.equal(read 'a,b\n"1,234",5.5\n', { { "a", 1234 }, { "b", 5.5 } })
  t.equal(read "a\tb\n1,234\t1\n0,500\t2\n", { { "a", 1.234, 0.5 }, { "b", 1, 2 } })
  refuses("a\tb\n7\t1\n1,234\t5\n", "line 3", "1,234", "decimal =")
  t.equal(read("a\tb\n1,234\t5\n", { decimal = "." })[1], { "a", 1234 })
  t.equal(read("a\tb\n1,234\t5\n", { decimal = "," })[1], { "a", 1.234 })
end)

t.case("what cannot be read is refused, with its line", function()
  refuses("a,b\n1,2\n3,4,5\n6,7\n8,9\n", "line 3", "3 cells", "2 columns")
  refuses("a b c\n1 2 3\n4 5\n6 7 8\n", "line 3", "2 cells")
  refuses('a,b\n1,2\n3,"four\n5,6\n', "line 3", "quote is not closed")
  refuses("a,1.5\nb,2\n", "line 1", "header = true or false")
  refuses("a,b\n1,\0\n", "line 2", "zero byte")
  refuses("\n\n", "no table")
  refuses("PK\3\4", "save the sheet as CSV")
  refuses(("a,"):rep(16384) .. "a\n" .. ("1,"):rep(16384) .. "1\n", "more than 16384 columns")
  refuses(("a,"):rep(9999) .. "a\n" .. ("1,2\n"):rep(10000), "far shorter")
  t.raises(function() read("a\n1\n", { encoding = "klingon" }) end, "'klingon' is not known")
  t.raises(function() pw.read_table(path .. ".gone") end, "table.csv.gone", "no such file")
end)

t.case("a file cut at any byte gives an error, or rows that it really has", function()
  local text = 'n,name,x\n10,"a, b",1.5\n20,c,2.5\n30,"d",3.5\n'
  local whole = read(text)
  for size = #"n,name,x\n", #text do
    local ok, got = pcall(read, text:sub(1, size))
    local is_in_last_cell = text:sub(1, size):find '[c"],[%d.]*$' or text:sub(size, size) == "\n"
    t.equal(ok, is_in_last_cell and true or false, text:sub(1, size))
    if ok then t.equal(got[2], { table.unpack(whole[2], 1, #got[2]) }) end
    if not ok then t.contains(got, "cut off") end
  end
end)

t.case("a long file with comments in it has every row in its place", function()
  math.randomseed(3)
  local lines, x = { "i,x" }, {}
  for i = 1, 30000 do
    x[i] = math.random() * 10.0 ^ math.random(-30, 30)
    lines[#lines + 1] = ("%d,%.17g"):format(i, x[i])
    lines[#lines + 1] = math.random(500) == 1 and "# note" or nil
  end
  t.write(path, table.concat(lines, "\r\n"))
  local columns = pw.read_table(path)
  t.ok(columns.x == pw.array(x))
  t.equal({ columns.i[30000], columns.i:sum() }, { 30000, 30000 * 30001 / 2 })
  lines[25000] = "1,2,3"
  refuses(table.concat(lines, "\r\n"), "line 25000")
end)

t.case("what is written", function()
  local columns = {
    n = pw.array({ 1, -2 }, { type = "i16" }),
    f = pw.array({ 0.1, 0 / 0 }, { type = "f32" }),
    U = { pw.vec3(1, 2, 3), { 4, 5, 6 } },
    mixed = { -1.5, true },
    ["a,b"] = { 'say "hi"', "" },
  }
  pw.write_table(path, columns, { "n", "f", "U", "mixed", "a,b" })
  t.equal(t.read(path), 'n,f,U_1,U_2,U_3,mixed,"a,b"\n1,0.1,1,2,3,-1.5,"say ""hi"""\n-2,,4,5,6,true,\n')
  pw.write_table(path .. ".tsv", { y = { 1 }, x = { "é" } })
  t.equal(t.read(path .. ".tsv"), "\u{FEFF}x\ty\né\t1\n")
end)

t.case("text never becomes a formula", function()
  pw.write_table(path, { ["=name"] = { "=1+1", "+cmd", "-2+3", "@SUM(A1)", "\t=1", " =1", "'=1", "a;=1" } })
  t.equal(t.read(path), "'=name\n'=1+1\n'+cmd\n'-2+3\n'@SUM(A1)\n\"'\t=1\"\n\"' =1\"\n''=1\n\"a;=1\"\n")
end)

t.case("whatever is written is read back", function()
  math.randomseed(4)
  local pieces = { "a", "b c", ",", ";", '"', "\n", "\t", "=", "'", "-", "#", " ", "12", "é", "NA", "|", "0.5" }
  local numbers = { 0, -1, 0.1, 1.234, 1e300, -1e-300, 2 ^ 53, 2 ^ 70, 1234.5, math.huge, 0 / 0 }
  for _ = 1, 200 do
    local columns, names, rows = {}, {}, math.random(0, 5)
    for i = 1, math.random(4) do
      local column, is_text = {}, math.random(2) == 1
      for row = 1, rows do
        local text = pieces[math.random(#pieces)] .. pieces[math.random(#pieces)]
        column[row] = is_text and (row == 1 and "x" or "") .. text or numbers[math.random(#numbers)]
      end
      names[i] = "n" .. pieces[math.random(#pieces)] .. i
      columns[names[i]] = column
    end
    pw.write_table(path, columns, names)
    local ok, got = pcall(function() return dump(pw.read_table(path)) end)
    t.equal(got, dump(columns, names), ok and t.read(path) or got)
  end
end)

t.case("a table that cannot be written leaves the file as it was", function()
  t.write(path, "old")
  t.raises(function() pw.write_table(path, { a = { 1, 2 }, b = { 1 } }) end, "'b' has 1 rows, but 'a' has 2")
  t.raises(function() pw.write_table(path, { a = { 1 } }, { "c" }) end, "the column 'c' must be an Array or a list")
  t.raises(function() pw.write_table(path, { a = { 1, print } }) end, "a[2] must be a number or text")
  t.equal(t.read(path), "old")
end)
