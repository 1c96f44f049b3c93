-- One coroutine serves cast after cast: it yields nothing when it is free, and is resumed with the next target.
local wait, play_sfx, spawn_fx, deal_damage = coroutine.yield, play_sfx, spawn_fx, deal_damage
return function(target)
  while true do
    play_sfx("sfx/fireball_cast.ogg")
    spawn_fx("fx/fireball.bam")
    wait(0.4)
    deal_damage(50.0, target)
    target = wait()
  end
end
