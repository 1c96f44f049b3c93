local wait, position, facing, terrain = coroutine.yield, position, facing, terrain
local summon, mark, order, release = summon, mark, order, release

local function worker(caster, target)
  while true do
    local x, y, z = position(caster)
    local fx, fy, fz = facing(caster)
    x, y, z = x + fx * 2, y + fy * 2, z + fz * 2
    local pet = summon(terrain(x, y, z) == "water" and "serpent" or "wolf", x, y, z)
    local prey = mark("prey", target)
    order(pet, "attack", position(target))
    wait(18)
    order(pet, "come_back", x, y, z)
    wait(6)
    release(prey)
    release(pet)
    caster, target = wait()
  end
end

return {worker = worker}
