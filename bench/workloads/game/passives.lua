local stat, add_stat, is_enemy, deal_damage, heal = stat, add_stat, is_enemy, deal_damage, heal
local before_damage, after_damage = {}, {}

local function equip(owner)
  local blows = 0
  local function armour(amount) return amount * 100 / (100 + stat(owner, "armour")) end
  local function mana_shield(amount)
    add_stat("mana", amount * -0.2, owner)
    return amount * 0.8
  end
  local function thorns(amount, source)
    if is_enemy(source, owner) then deal_damage(amount * 0.25, source, "thorns") end
  end
  local function second_wind()
    blows = blows + 1
    if blows % 3 == 0 then heal(15, owner) end
  end
  before_damage[owner] = {armour, mana_shield}
  after_damage[owner] = {thorns, second_wind}
end

local function incoming_damage(unit, amount)
  local handlers = before_damage[unit]
  for i = 1, #handlers do amount = handlers[i](amount) end
  return amount
end

local function damaged(unit, amount, source)
  local handlers = after_damage[unit]
  for i = 1, #handlers do handlers[i](amount, source) end
end

return {equip = equip, incoming_damage = incoming_damage, damaged = damaged}
