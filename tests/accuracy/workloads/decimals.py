"""Compression, big decimals, XML and floating point through extension modules."""
import decimal
import math
import xml.parsers.expat
import zlib

total = 0
for i in range(1, 50000):
    text = f"<a n='{decimal.Decimal(i) / 7}'/>".encode()
    xml.parsers.expat.ParserCreate().Parse(text, True)
    for j in range(6):
        total += zlib.adler32(text, j) * math.sin(i + j) + math.exp(-j)
print(total)
