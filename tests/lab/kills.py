"""Kills a program just before it renames or removes a file for the Nth time."""

import subprocess
from pathlib import Path

SOURCE = r"""
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int left;
static const char *folder;

/* The provider that it starts is left alone. */
__attribute__((constructor)) static void start(void) {
    left = atoi(getenv("KILL_AT"));
    folder = getenv("KILL_IN");
    unsetenv("LD_PRELOAD");
}

static void count(const char *path) {
    if (strstr(path, folder) && --left == 0) kill(getpid(), SIGKILL);
}

int rename(const char *from, const char *to) {
    count(from);
    return ((int (*)(const char *, const char *))dlsym(RTLD_NEXT, "rename"))(from, to);
}

int unlink(const char *path) {
    count(path);
    return ((int (*)(const char *))dlsym(RTLD_NEXT, "unlink"))(path);
}
"""


class Killer:
    def __init__(self, work: Path) -> None:
        self._library = work / "killer.so"
        command = ["cc", "-shared", "-fPIC", "-x", "c", "-", "-o", str(self._library), "-ldl"]
        subprocess.run(command, input=SOURCE, text=True, check=True)

    def at(self, step: int, folder: Path) -> dict[str, str]:
        """The variables that kill a program at that step, from 1, of those within the folder."""
        return {"LD_PRELOAD": str(self._library), "KILL_AT": str(step), "KILL_IN": str(folder)}
