"""The loopback gateway between every client and the emulator."""
