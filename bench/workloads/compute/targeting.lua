-- Filters, ranks and sorts in one pass over lists that it keeps, so it makes no garbage and calls no comparator.
local sqrt = math.sqrt
local enemies_near, health, max_health, position, deal_damage = enemies_near, health, max_health, position, deal_damage
local kept_near, kept_wounded, kept_ranks = {}, {}, {}

return function()
  local near, wounded, ranks = kept_near, kept_wounded, kept_ranks
  local radius, bolts, damage, struck = 25.0, 5, 12.0, 0
  for volley = 0, 249 do
    local cx, cy, cz = volley % 21 - 10.0, volley % 13 - 6.0, 0.0
    local count = 0
    for i = 1, enemies_near(cx, cy, cz, radius, near) do
      local enemy = near[i]
      local left = health(enemy)
      if left < max_health(enemy) * 0.7 then
        local x, y, z = position(enemy)
        x, y, z = x - cx, y - cy, z - cz
        local rank = sqrt(x * x + y * y + z * z) + left * 0.02
        local place = 1
        for j = count, 1, -1 do
          local other = ranks[j]
          if other <= rank then place = j + 1 break end
          ranks[j + 1] = other
          wounded[j + 1] = wounded[j]
        end
        ranks[place], wounded[place] = rank, enemy
        count = count + 1
      end
    end
    if count > bolts then count = bolts end
    local amount = damage
    for i = 1, count do
      deal_damage(amount, wounded[i])
      amount = amount * 0.75
    end
    struck = struck + count
  end
  return struck
end
