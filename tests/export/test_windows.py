"""The library, C and MicroPython get the same features and answers from the same samples."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

import centroidsim as cs

from ..boards import build_for_uno, output_of, run_c, simulate
from ..helpers import Case, as_text, motion, need_program, recordings_in

C_PUSHING = r"""
#include <stdio.h>
#include "model.h"
int main(void) {
    model_window w = {0};
    float sample[MODEL_CHANNELS];
    while (scanf("%f,%f,%f", sample, sample + 1, sample + 2) == 3) {
        float answer = model_push(&w, sample);
        if (answer == MODEL_WAITING) continue;
        printf("%.9g %d", answer, w.unusual);
        for (int at = 0; at < MODEL_FEATURES; at++) printf(" %.9g", w.row[at]);
        puts("");
    }
    return 0;
}
"""
PYTHON_PUSHING = """
import sys, model
for line in sys.stdin:
    answer = model.push(line.split(","))
    if not model.count:
        print(repr((answer, model.unusual, model.row)))
"""
# The free RAM is painted first, so that what the stack has used can be counted at the end.
UNO_PUSHING = r"""
#include <avr/interrupt.h>
#include <avr/sleep.h>
#include "model.h"
static const float samples[][3] PROGMEM = {%s};
static model_window w = {0};
static volatile uint16_t overflows;
extern char __bss_end;
ISR(TIMER1_OVF_vect) { overflows++; }
static void put(char letter) { while (!(UCSR0A & 1 << UDRE0)) {} UDR0 = letter; }
static void print(uint32_t number) { if (number > 9) print(number / 10); put('0' + number %% 10); }
int main(void) {
    for (char *at = &__bss_end; at < (char *)SP - 8; at++) *(volatile char *)at = 0x5a;
    UCSR0B = 1 << TXEN0, TIMSK1 = 1 << TOIE1;
    sei();
    uint32_t slowest = 0;
    for (unsigned at = 0; at < sizeof samples / sizeof *samples; at++) {
        float sample[3];
        memcpy_P(sample, samples[at], sizeof sample);
        overflows = 0, TCNT1 = 0, TCCR1B = 2;
        int answer = model_push(&w, sample);
        uint32_t cycles = 8 * (TCNT1 + ((uint32_t)overflows << 16));
        TCCR1B = 0;
        if (answer == MODEL_WAITING) slowest = cycles > slowest ? cycles : slowest;
        else put('<'), print(answer), put('|'), print(slowest), put('|'), print(cycles), put('\n');
    }
    char *at = &__bss_end;
    while (*at == 0x5a) at++;
    put('['), print(2048 - (at - &__bss_end)), put(']'), put('\n');
    cli();
    sleep_mode();
}
"""


def on_uno(model, samples):
    """The answers; the flash and the RAM; the cycles of a sample, and of one that ends a window."""
    table = ", ".join("{" + ", ".join(map(repr, sample)) + "}" for sample in samples)
    with TemporaryDirectory() as folder:
        flash, _ = build_for_uno(folder, cs.export_c(model), UNO_PUSHING % table)
        said = simulate(folder)
    answers, usual, last = zip(*(map(int, x) for x in re.findall(r"<(\d+)\|(\d+)\|(\d+)", said)))
    ram = int(re.search(r"\[(\d+)\]", said)[1])
    return (
        [model.classes_[n] for n in answers],
        flash - 12 * len(samples),
        ram,
        max(usual),
        max(last),
    )


class Pushing(Case):
    def fitted(self, size, **settings):
        paths = recordings_in(self.folder(), count=500)
        return cs.fit_csv(paths, label_by_file=True, window=size, **settings).model

    def windows(self, size):
        return [
            motion(kind, size, 70 + n)
            for n, kind in enumerate(["wave", "idle", "shake", "spin"] * 2)
        ]

    def models(self):
        """Sliding windows; windows that are shorter than their lags and parts; amounts;
        a monitor."""
        yield 50, self.fitted(50, max_bytes=2048)
        takes = [motion(kind, 7, n) for n, kind in enumerate(["idle", "wave", "shake"] * 10)]
        for last, labels in (
            (cs.NearestCentroid(), list("abc" * 10)),
            (cs.KNeighborsRegressor(3), [0.5, 1.5, 2.5] * 10),
            (cs.NoveltyDetector(), None),
        ):
            yield (
                7,
                cs.make_pipeline(cs.WindowFeatures(), cs.StandardScaler(), last).fit(takes, labels),
            )

    def check(self, model, windows, found):
        answers = model.answers(windows)
        self.assertClose([answer for answer, _, _ in found], answers.predictions, 1e-4)
        self.assertEqual(
            [bool(flag) for _, flag, _ in found], answers.unusual or [False] * len(found)
        )
        self.assertClose([row for _, _, row in found], model[0].transform(windows), 2e-3, 2e-4)

    def test_in_c_and_c_plus_plus(self):
        need_program("gcc")
        for size, model in self.models():
            windows = self.windows(size)
            for compiler in "gcc", "g++":
                lines = run_c(
                    cs.export_c(model), C_PUSHING, "".join(map(as_text, windows)), compiler
                )
                rows = [list(map(float, line.split())) for line in lines.splitlines()]
                name = (lambda n: model.classes_[int(n)]) if hasattr(model, "classes_") else float
                self.check(model, windows, [(name(row[0]), row[1], row[2:]) for row in rows])

    def test_on_micropython_in_the_stated_heap(self):
        micropython = need_program("micropython32")
        for size, model in self.models():
            folder, windows = self.folder(), self.windows(size)
            Path(folder, "model.py").write_text(cs.export_python(model))
            command = micropython, "-X", f"heapsize={cs.heap_bytes(model)}", "-c", PYTHON_PUSHING
            lines = output_of(*command, folder=folder, stdin="".join(map(as_text, windows)))
            self.check(model, windows, list(map(eval, lines.splitlines())))

    def test_a_gap_spoils_only_its_own_window(self):
        model, samples = self.fitted(20), motion("wave", 40, 9)
        samples[3][1] = float("nan")
        exec(cs.export_python(model), module := {})
        self.assertEqual(list(map(module["push"], samples))[19::20], [None, "wave"])
        need_program("gcc")
        lines = run_c(cs.export_c(model), C_PUSHING, as_text(samples)).splitlines()
        self.assertEqual([line.split()[:2] for line in lines], [["-1", "1"], ["2", "0"]])

    def test_on_an_uno(self):
        need_program("avr-gcc")
        model, windows = self.fitted(128, max_bytes=2048), self.windows(128)
        answers, flash, ram, cycles, _ = on_uno(model, [x for window in windows for x in window])
        self.assertEqual(answers, model.predict(windows))
        self.assertLessEqual(flash, 12 * 1024)
        self.assertLessEqual(ram, 768)
        self.assertLessEqual(cycles, 5 * 16_000)
