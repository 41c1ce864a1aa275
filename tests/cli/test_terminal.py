import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from ..helpers import ROOT, SAMPLES, Command, python


class Processes(Command):
    def start(self, *args):
        process = subprocess.Popen(
            [sys.executable, "-m", "centroidsim", *map(str, args)],
            cwd=ROOT,
            env={**os.environ, "PYTHONUNBUFFERED": ""},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
        )
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def setUp(self):
        if os.name != "posix":
            self.skipTest("these use POSIX pipes and signals")

    def test_each_line_is_answered_at_once_and_ctrl_c_is_quiet(self):
        pool = ThreadPoolExecutor(1)
        self.addCleanup(pool.shutdown)
        process = self.start("predict", self.fitted(), "-", "--format", "json")
        for line, expected in (b"3,1", "a"), (b'"9', None), (b"\xff,1", None), (b"9,5", "b"):
            process.stdin.write(line + b"\n")
            process.stdin.flush()
            answer = pool.submit(process.stdout.readline).result(timeout=60)
            self.assertEqual(json.loads(answer[1:])["prediction"], expected)
        process.send_signal(signal.SIGINT)
        self.assertEqual((process.wait(60), process.stderr.read()), (130, b""))

    def test_a_closed_pipe_is_quiet(self):
        process = self.start("matrix", SAMPLES / "penguins.csv")
        process.stdout.readline()
        process.stdout.close()
        self.assertNotIn(b"rror", process.stderr.read())
        self.assertEqual(process.wait(60), 0)

    def test_an_ascii_terminal(self):
        path = self.file("1,\u732b\n2,dog\n")
        done = python("-m", "centroidsim", "centroids", path, env={"PYTHONIOENCODING": "ascii"})
        self.assertIn("\\u732b", done.stdout)
