-- Writes the first inputs for the fuzzers of .npy files and tables, into their folders under arg[1].
local pw = require "pickwire"

pw.files.mkdir(arg[1] .. "/npy")
for _, type in ipairs { "u8", "i16", "i64", "f32" } do
  local path = ("%s/npy/%s.npy"):format(arg[1], type)
  pw.write_array(path, pw.array({ { { 1, 2 }, { 3, 4 } } }, { type = type }))
  local bent = pw.read(path):gsub("False", "True "):gsub("<i2", ">f2"):gsub("<i8", ">u8")
  pw.write(path .. "-bent", bent)
end

pw.files.mkdir(arg[1] .. "/csv")
for i, text in ipairs {
  't,name,x\n0,"a, ""b""\nc",1.5\n1,\'=d,NA\n2,#e\n',
  "sep=;\r\nTitle;;\r\nt;x;x\r\ns;[m];m/s\r\n0;1.234,5;\u{2212}2\r\n;;\r\n1;1\u{A0}234;(0,5)\r\nThe end\r\n",
  "# t x [m] y\n----\n 0  1.5D+00 -inf\n% note\n 1  17000000000000000001 .5\n",
  "\xFF\xFEx\0\t\0y\0\n\0001\0\t\0\xB0\0\n\0",
  'name,2020,2021\n\xB5,"1,234","007"\n',
} do
  pw.write(("%s/csv/%d.csv"):format(arg[1], i), text)
end
