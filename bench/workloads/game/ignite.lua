-- One coroutine strikes the blow and then burns. If newer flames have replaced its own, it ends when it next wakes.
local wait, position, spawn_fx, release = coroutine.yield, position, spawn_fx, release
local deal_damage, add_stat = deal_damage, add_stat
local on_struck, flames_on = {}, {}

local function equip(owner)
  on_struck[owner] = {function(amount) add_stat("rage", amount * 0.1, owner) end}
  flames_on[owner] = false
end

local function worker(caster, target)
  while true do
    deal_damage(40, target)
    local handlers = on_struck[caster]
    for i = 1, #handlers do handlers[i](40, target) end

    local old = flames_on[target]
    if old then release(old) end
    local flames = spawn_fx("fx/flames.bam", position(target))
    flames_on[target] = flames
    for _ = 1, 2 do
      wait(15)
      if flames_on[target] ~= flames then break end
      deal_damage(5, target, "fire")
    end
    if flames_on[target] == flames then
      release(flames)
      flames_on[target] = false
    end
    caster, target = wait()
  end
end

return {equip = equip, worker = worker}
