#pragma once

#include <spellvm/ability.hpp>

// Deals 5 damage a frame for 2 seconds.
class FreezeRay : public spellvm::Ability {
 public:
  explicit FreezeRay(spellvm::World& world) : Ability(world, "freeze_ray") {}

 private:
  void activate() override {
    loop_sfx("sfx/freeze_ray.ogg");
    spawn_fx("fx/freeze_ray.bam");
    add_task([this](const spellvm::Frame& frame) {
      deal_damage(5);
      return frame.elapsed < 2;
    });
  }
};
