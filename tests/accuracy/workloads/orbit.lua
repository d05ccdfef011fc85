-- Trigonometry, string building and garbage collection.
local parts, sum = {}, 0
for i = 1, 1000000 do
	sum = sum + math.sin(i) * math.exp(-i % 3)
	if i % 4 == 0 then
		parts[i % 1000 + 1] = { ("%d:%s"):format(i, ("x"):rep(i % 50)) }
	end
end
print(sum, #parts)
