// Prints a token for Zoë, if bad requests are refused: mono Minting.exe KEY_FILE HOST:PORT WORLD

using System;
using System.IO;
using Borough;

static class Minting
{
    static bool IsRefused(TokenRequest request, string key, string reason)
    {
        try
        {
            request.Mint(key);
            return false;
        }
        catch (ArgumentException error)
        {
            return error.Message.Contains(reason);
        }
    }

    static int Main(string[] args)
    {
        string key = File.ReadAllText(args[0]);
        if (!IsRefused(new TokenRequest { Account = "4\0" + "2" }, key, "null character") ||
            !IsRefused(new TokenRequest { Account = "42", Data = new byte[513] }, key, "512") ||
            !IsRefused(new TokenRequest { Account = "42", LifetimeSeconds = uint.MaxValue }, key, "lifetime") ||
            !IsRefused(new TokenRequest { Account = "42" }, "hello", "cannot use the key"))
        {
            Console.Error.WriteLine("a bad request was not refused for its reason");
            return 1;
        }
        var request = new TokenRequest { Account = "42", Name = "Zoë", Servers = new[] { args[1] }, World = args[2] };
        Console.WriteLine(request.Mint(key));
        return 0;
    }
}
