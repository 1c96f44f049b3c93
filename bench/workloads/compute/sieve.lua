local N = 100000
local list = {}
for i = 1, N do list[i] = true end

return function()
  local flags, last, count = list, N - 1, 0
  for i = 1, N do flags[i] = true end
  for i = 2, last do
    if flags[i] then
      count = count + 1
      for j = i * i, last, i do flags[j] = false end
    end
  end
  return count
end
