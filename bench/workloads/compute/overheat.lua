-- The cast's state is in locals, which its functions share as upvalues: quicker than fields of a table.
local deal_damage = deal_damage

return function()
  local power, ramp, max_charge, heat_rate, cooling, max_heat = 6.0, 0.04, 3.0, 1.3, 0.015, 100.0
  local cost, regeneration, max_mana = 0.9, 1.5, 200.0
  local charge, heat, mana, dealt, vents = 1.0, 0.0, 200.0, 0.0, 0

  local function fire()
    local now = charge + ramp
    if now > max_charge then now = max_charge end
    local hotter = heat + heat_rate * now
    charge = now
    heat = hotter
    mana = mana - cost * now
    dealt = dealt + power * now * (1.0 + hotter / max_heat)
  end

  local function vent()
    deal_damage(dealt + heat, 7)
    dealt, heat, charge, vents = 0.0, heat * 0.25, 1.0, vents + 1
  end

  for _ = 1, 20000 do
    mana = mana + regeneration
    if mana > max_mana then mana = max_mana end
    heat = heat - heat * cooling
    if heat < max_heat and mana >= cost * charge then fire() else vent() end
  end
  return vents + mana + heat
end
