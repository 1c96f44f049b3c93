using System.Linq;
using SpellVM;

// What an ability bar, a buff bar or an AI asks about the spells of examples/c/bars.c.
class QuestionTests : Test {
  Request bomb = new Request("bomb", Hero, Ogre);

  public QuestionTests() {
    World.LoadPack(CompileFiles("examples/c/spells", "bomb", "focus", "hush"));
  }

  public void ASpellDescribesItself() {
    SpellInfo spell = World.Spell("bomb");
    Expect.Equal($"{spell.Owner} {spell.Recast} {spell.Meta["icon"]} {spell.Tags[1]}",
                 "Target Stack ui/bomb.png debuff");
    Expect.Items(spell.Params.Select(each => $"{each.Name}={each.Default} {each.Description}"),
                 "fuse=4 ", "level=1 Its rank.");
    Expect.Items(spell.Values.Select(each => each.Name), "hit", "remaining");
    Expect.Items(World.Spells().Select(each => each.Name), "bomb", "focus", "hush");
    Expect.True(World.Spell("bmob") == null && World.HasSpell("bomb"));
    Expect.Equal(World.ParamType("bomb", "fuse"), SpellType.Number);
  }

  public void APreviewHearsTheParamsAndOtherSpells() {
    Cast("focus");
    bomb.Params = new[] { new Field("level", 2) };
    Expect.Equal(World.PreviewValue(bomb, "hit")?.AsNumber(), 115);
    Expect.True(World.PreviewValue(bomb, "hti") == null);
    Expect.True(World.PreviewCooldown(bomb, out int charges) == 10 && charges == 2);
    bomb.Unmodified = true;
    Expect.Equal(World.PreviewValue(bomb, "hit")?.AsNumber(), 95);
  }

  public void ARefusalSaysWhy() {
    Expect.Equal(World.Explain(bomb).Status, Status.Ok);
    Expect.Equal(World.Explain(new Request("bomb", Hero, Hero)).Place.Line, 11);
    Cast("hush", Hero);
    Expect.Equal(World.TryCast(bomb, out ulong cast), Status.RefusedBlocked);
    Refusal asked = World.Explain(bomb), heard = Notices.Last().Refusal;
    Expect.Items(new[] { asked.Why, asked.BlockedBy, heard.Why }, "Silenced", "hush", "Silenced");
  }

  public void ARequestThatIgnoresTheCooldownSpendsNoCharge() {
    World.Cast(bomb);
    bomb.IgnoreCooldown = true;
    World.Cast(bomb);
    World.Tick(1);
    Recharge recharge = World.GetRecharge(Hero, "bomb");
    Expect.Items(new[] { recharge.Left, recharge.Length, recharge.ChargesSpent }, 9, 10, 1);
    World.SetCooldown(Hero, "bomb", 3);
    Expect.Equal(World.GetCooldown(Hero, "bomb"), 3);
  }

  public void AnEntitysCastsGoByItsTimeRate() {
    ulong cast = World.Cast(bomb);
    Cast("hush");
    World.SetTimeRate(Ogre, 0.5);
    World.Tick(2);
    Expect.Items(World.CastsOf(Ogre).Select(info => World.GetValue(info.Cast, "remaining")?.AsNumber()), 3, null);
    CastInfo debuff = World.CastsOf(Ogre, "debuff").Single();
    Expect.True(debuff.Rate == 0.5 && debuff.Elapsed == 1 && debuff.WaitEnds[0] == 8 * Library.FlicksPerSecond);
    World.QueueSetTimeRate(Ogre, 0);
    World.Tick(1);
    Expect.Equal(World.CastInfo(cast).WaitEnds[0], null);
    Expect.Equal(World.GetVar(cast, "fuse").AsNumber(), 4);
  }
}
