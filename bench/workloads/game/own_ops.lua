local function instant(caster, target)
  local push_back, weight = push_back, weight
  for _ = 1, 100000 do push_back(weight(target) * 0.5, target) end
end

return {instant = instant}
