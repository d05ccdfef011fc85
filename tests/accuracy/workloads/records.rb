# An interpreter in a shared library, calling extensions and their libraries.
require 'yaml'
require 'zlib'

rows = (1..3000).map { |i| { 'id' => i, 'name' => "row#{i}", 'x' => Math.log(i) } }
sum = YAML.safe_load(rows.to_yaml).sum { |row| Zlib.crc32(row['name']) }
200_000.times { |i| sum += Math.sin(i) }
puts sum
