"""Builds and runs the image: with Docker if it has an engine, and otherwise with buildah."""

import json
import os
import shutil
import ssl
import subprocess
import uuid

import psutil

from tests.support.servers import ROOT


def output(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def as_flags(variables):
    return [f"--env={name}={value}" for name, value in variables.items()]


class Docker:
    def __init__(self):
        self.name = f"geoapp-test-{uuid.uuid4().hex}"
        output("docker", "build", "--tag", self.name, ROOT)
        self.config = json.loads(output("docker", "image", "inspect", self.name))[0]["Config"]

    def serve(self, port, variables):
        """The command that serves the image on this port of this machine."""
        flags = ["--rm", "--name", self.name, "--publish", f"127.0.0.1:{port}:5006"]
        return ["docker", "run", *flags, *as_flags(variables), self.name]

    def beside(self, port, variables):
        """What to put before a command to run it where the server runs."""
        return ["docker", "exec", *as_flags(variables), self.name]

    def stop(self, server):
        output("docker", "stop", self.name)

    def remove(self):
        output("docker", "rmi", self.name)


class Buildah:
    """Needs no daemon and no image registry. The image shares this machine's network."""

    def __init__(self, folder):
        self.buildah = ["buildah", "--storage-driver=vfs"]
        self.buildah += [f"--root={folder}/images", f"--runroot={folder}/state"]
        self._make_base(folder / "debian")
        flags = ["--isolation=chroot", "--format=docker", "--pull-never", "--build-arg=BASE=base"]
        if certificates := ssl.get_default_verify_paths().cafile:  # pip trusts what we trust.
            flags.append(f"--volume={certificates}:/etc/ssl/certs/ca-certificates.crt:ro")
        self._run("build", *flags, "--tag=geoapp", ROOT)
        self.config = json.loads(self._run("inspect", "--type=image", "geoapp"))["Docker"]["config"]
        self.container = self._run("from", "--pull-never", "geoapp")

    def _run(self, *arguments):
        return output(*self.buildah, *arguments)

    def _make_base(self, folder):
        packages = "--include=python3,python3-venv,ca-certificates"
        output("debootstrap", "--variant=minbase", packages, "trixie", folder)
        shutil.rmtree(folder / "var/cache/apt/archives")
        container = self._run("from", "scratch")
        self._run("add", container, folder, "/")
        self._run("config", "--env=PATH=/usr/local/bin:/usr/sbin:/usr/bin", container)
        self._run("commit", "--format=docker", "--rm", container, "base")
        shutil.rmtree(folder)

    def serve(self, port, variables):
        return [*self.beside(port, variables), *self.config["Entrypoint"], *self.config["Cmd"]]

    def beside(self, port, variables):
        flags = as_flags({"PORT": port, "GEOAPP_ADDRESS": "127.0.0.1"} | variables)
        return [*self.buildah, "run", "--isolation=chroot", *flags, self.container, "--"]

    def stop(self, server):
        family = psutil.Process(server.process.pid).children(recursive=True)
        next(process for process in family if process.name() == "geoapp").terminate()

    def remove(self):
        self._run("rm", "--all")
        self._run("rmi", "--all", "--force")


def build(folder):
    if (
        shutil.which("docker")
        and subprocess.run(["docker", "info"], capture_output=True).returncode == 0
    ):
        return Docker()
    usable = shutil.which("buildah") and shutil.which("debootstrap") and os.geteuid() == 0
    assert usable, "Start a Docker engine, or install buildah and debootstrap and run this as root."
    return Buildah(folder)
