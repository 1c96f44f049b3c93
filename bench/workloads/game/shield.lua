local min = math.min
local handlers_of = {}

local function equip(unit)
  local left = 1e15
  local function absorb(amount)
    local absorbed = min(left, amount * 0.5)
    left = left - absorbed
    return amount - absorbed
  end
  handlers_of[unit] = {absorb}
end

local function incoming_damage(unit, amount)
  local handlers = handlers_of[unit]
  for i = 1, #handlers do amount = handlers[i](amount) end
  return amount
end

return {equip = equip, incoming_damage = incoming_damage}
