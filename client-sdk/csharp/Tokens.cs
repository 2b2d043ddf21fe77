// Connect tokens, for a game's back end. A client must never have the key.

using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Borough
{
    public enum TokenKind { Player, Spectator, Replica }

    // Only the account is required.
    public sealed class TokenRequest
    {
        public string Account = "", Name = "", World = "";
        public TokenKind Kind;
        public string[] Servers = new string[0];
        public byte[] Data = new byte[0];
        public uint LifetimeSeconds = 300;

        // `key` is the contents of a key file. Throws ArgumentException with the reason.
        public string Mint(string key)
        {
            if (LifetimeSeconds == 0) throw new ArgumentException("a token's lifetime must be from a second to ten years");
            using (var pins = new Pins())
            {
                var request = new Native.TokenRequest
                {
                    Account = pins.Text("account", Account),
                    Name = pins.Text("name", Name),
                    World = pins.Text("world", World),
                    Servers = pins.Pin(Array.ConvertAll(Servers, address => pins.Text("address", address))),
                    ServerCount = (IntPtr)Servers.Length,
                    Data = pins.Pin(Data),
                    DataLength = (IntPtr)Data.Length,
                    Kind = (int)Kind,
                    LifetimeSeconds = LifetimeSeconds,
                };
                var text = new byte[Native.MaxTokenBytes];
                int minted = Native.borough_mint_token(pins.Text("key", key), ref request,
                                                       Native.Size<Native.TokenRequest>(), text, (IntPtr)text.Length);
                string answer = Encoding.UTF8.GetString(text, 0, Array.IndexOf(text, (byte)0));
                if (minted == 0) throw new ArgumentException(answer);
                return answer;
            }
        }

        sealed class Pins : IDisposable
        {
            readonly List<GCHandle> handles = new List<GCHandle>();

            public IntPtr Pin(Array items)
            {
                GCHandle handle = GCHandle.Alloc(items, GCHandleType.Pinned);
                handles.Add(handle);
                return handle.AddrOfPinnedObject();
            }

            // C would end the text at a null, and so mint for another account.
            public IntPtr Text(string what, string text)
            {
                if (text != null && text.IndexOf('\0') >= 0)
                    throw new ArgumentException($"the {what} holds a null character");
                return Pin(Native.Utf8(text));
            }

            public void Dispose() => handles.ForEach(handle => handle.Free());
        }
    }
}
