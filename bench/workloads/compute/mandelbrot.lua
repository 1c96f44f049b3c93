return function()
  local total = 0.0
  for py = 0, 49 do
    local ci = py * 0.04 - 1.0
    for px = 0, 49 do
      local cr = px * 0.04 - 1.5
      local zr, zi, count = 0.0, 0.0, 100
      for n = 0, 99 do
        local zr2, zi2 = zr * zr, zi * zi
        if zr2 + zi2 > 4.0 then count = n break end
        zi = zr * 2.0 * zi + ci
        zr = zr2 - zi2 + cr
      end
      total = total + count
    end
  end
  return total
end
