-- Ages, compacts and sums the stacks in one pass, with no table.insert or table.remove.
local deal_damage = deal_damage

return function()
  local decay, burst_at = 0.93, 75.0
  local strengths, turns_left, count, bursts = {}, {}, 0, 0
  for turn = 0, 1999 do
    count = count + 1
    strengths[count] = 5.0 + turn * 7 % 13
    turns_left[count] = 4 + turn * 5 % 17
    local kept, total = 0, 0.0
    for i = 1, count do
      local left = turns_left[i]
      if left > 0 then
        local strength = strengths[i] * decay
        kept = kept + 1
        turns_left[kept] = left - 1
        strengths[kept] = strength
        total = total + strength
      end
    end
    count = kept
    deal_damage(total, 7)
    if total > burst_at then
      local strongest = 0.0
      for i = 1, count do
        local strength = strengths[i]
        if strength > strongest then strongest = strength end
        strengths[i] = strength / 2.0
      end
      deal_damage(strongest * count, 7)
      bursts = bursts + 1
    end
  end
  return bursts
end
