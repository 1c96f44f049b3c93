-- Compares in place of math.min and math.max, which would be calls.
local base, penetration, crit_chance = 40.0, 15, 25

local function scaled(level)
  return base * (1.0 + 0.08 * (level < 18 and level or 18)) + (level > 10 and 25.0 or 0.0)
end

local function falloff(metres)
  if metres <= 5 then return 1.0 end
  local share = 1.0 - (metres - 5) * 0.04
  return share > 0.3 and share or 0.3
end

local function through_armour(amount, armour)
  local left = armour - penetration
  if left < 0 then left = 0 end
  return amount * 100.0 / (100 + left)
end

local function resisted(amount, resistance)
  if resistance < -0.5 then resistance = -0.5 elseif resistance > 0.75 then resistance = 0.75 end
  return amount * (1.0 - resistance)
end

return function()
  local dice, total = 1, 0.0
  for _ = 1, 8000 do
    dice = dice * 16807 % 2147483647
    local blow = scaled(dice % 23) * falloff(dice % 31)
    if dice % 100 < crit_chance then blow = blow * 1.75 end
    local dealt = resisted(through_armour(blow, dice % 89), dice % 17 * 0.1 - 0.7)
    if dealt > 150.0 then dealt = 150.0 elseif dealt < 1.0 then dealt = 1.0 end
    total = total + dealt
  end
  deal_damage(total, 7)
  return total
end
