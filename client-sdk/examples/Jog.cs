// Joins a server, runs five metres, throws a grenade and says what it sees: mono Jog.exe [HOST:PORT [TOKEN]]

using System;
using System.Threading;
using Borough;

static class Jog
{
    static int Main(string[] args)
    {
        var options = new Options { Name = "Zoë", Token = args.Length > 1 ? args[1] : "" };
        options.Log = (level, text) => Console.Error.WriteLine(text);
        using (var client = new Client(args.Length > 0 ? args[0] : "127.0.0.1:7777", options))
        {
            float metres = 0;
            for (; client.Update() != State.Closed; Thread.Sleep(16))
            {
                if (client.Self == null) continue;
                Entity self = client.Self.Value;
                metres += 0.016f * (float)Math.Sqrt(self.VX * self.VX + self.VY * self.VY);
                client.SetInput(new Input
                {
                    Direction = (float)client.Status.DrawnTick / client.Status.TickRate,
                    Pace = Pace.Run,
                    Buttons = metres > 5 ? Buttons.Fire : Buttons.None,
                    Weapon = (uint)Array.IndexOf(client.Weapons(), "grenade"),
                });
                if (!Array.Exists(client.Acts(), act => act.By == self.Id && act.Name == "attack")) continue;
                Describe(client, self);
                return 0;
            }
            return 1;
        }
    }

    static void Describe(Client client, Entity self)
    {
        string name = self.Find("player.name").Value.Text;
        Console.WriteLine($"{name} has {self.Find("health.points").Value.Numbers[0]} health");
        Console.WriteLine($"{client.Entities().Length} entities are in view");
        Feature[] areas = client.Features(Layer.Areas);
        Console.WriteLine($"the map is {client.Map.HighX - client.Map.LowX:0} m wide, with {areas.Length} areas");
        foreach (Prefab prefab in client.Prefabs())
            if (prefab.IsBox) Console.WriteLine($"a {prefab.Name} is {prefab.Length:0.0} m long");
    }
}
